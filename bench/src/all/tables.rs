//! The docs' tables: each one's columns, from its experiment's rows.

use serde_json::Value;

use super::markdown::{Cells, Table, lines, percent, range, rough, text, whole};

const fn measured(name: &'static str, cells: fn(&[Value]) -> Cells) -> Table {
    Table { name, basis: "Measured", cells }
}

/// A line for each `name` and a group of cells for each value of `across`, both in the rows' order.
fn crossed<'a>(
    corner: &str,
    rows: impl Iterator<Item = &'a Value>,
    across: &str,
    header: fn(&Value) -> Vec<String>,
    cells: fn(&Value) -> Vec<String>,
) -> Cells {
    let rows = Vec::from_iter(rows);
    let distinct = |field: &str| {
        let is_first = |(at, row): &(usize, &&Value)| {
            rows[..*at].iter().all(|earlier| earlier[field] != row[field])
        };
        Vec::from_iter(rows.iter().enumerate().filter(is_first).map(|(_, row)| &row[field]))
    };
    let (names, columns) = (distinct("name"), distinct(across));
    let group = |name: &Value, column: &Value| {
        let mut group = match rows.iter().find(|row| row["name"] == *name && row[across] == *column)
        {
            Some(row) if row["skipped"].is_null() => cells(row),
            Some(_) => vec!["skipped".to_owned()],
            None => Vec::new(),
        };
        group.resize(header(column).len(), String::new());
        group
    };
    let line = |first: String, rest: &dyn Fn(&Value) -> Vec<String>| {
        Vec::from_iter([first].into_iter().chain(columns.iter().flat_map(|column| rest(column))))
    };
    let body = names.iter().map(|name| line(text(name), &|column| group(name, column)));
    [line(corner.to_owned(), &header)].into_iter().chain(body).collect()
}

/// A ratio, and its quartiles.
fn spread(row: &Value, ratio: &str) -> String {
    match range(&row["quartiles"], rough) {
        quartiles
            if quartiles.is_empty() || row["name"] == row["base"] && !row["base"].is_null() =>
        {
            rough(&row[ratio])
        }
        quartiles => format!("{} ({quartiles})", rough(&row[ratio])),
    }
}

fn rate_and_ratio(row: &Value) -> Vec<String> {
    let ratio =
        if row["name"] == row["base"] { "1, the base".into() } else { spread(row, "ratio") };
    vec![rough(&row["rate"]), ratio]
}

fn ratios<'a>(rows: impl IntoIterator<Item = &'a Value>) -> Cells {
    lines("Entrant | Playouts a second | Ratio | To", rows, |row| {
        vec![text(&row["name"]), rough(&row["rate"]), spread(row, "ratio"), text(&row["base"])]
    })
}

fn by_size<'a>(rows: impl Iterator<Item = &'a Value>) -> Cells {
    let header = |size: &Value| vec![format!("{size}x{size}"), "Ratio".into()];
    crossed("Entrant", rows, "size", header, rate_and_ratio)
}

pub(super) const PLAYOUTS: Table =
    measured("playouts", |rows| by_size(rows.iter().filter(|row| row["per"] != "second")));

pub(super) const THREADS: Table =
    measured("threads", |rows| ratios(rows.iter().filter(|row| row["per"] == "second")));

pub(super) const SEARCH: Table = measured("search", |rows| ratios(rows));

pub(super) const NETWORK: Table = measured("network", |rows| {
    let header =
        "Network | Board | Entrant | Evaluations a CPU-second | Ratio | Of the multiply-add limit";
    lines(header, rows.iter().filter(|row| row["load_seconds"].is_null()), |row| {
        let mut cells =
            vec![text(&row["network"]), format!("{0}x{0}", row["size"]), text(&row["name"])];
        cells.extend(rate_and_ratio(row));
        cells.push(percent(&row["share"]));
        cells
    })
});

pub(super) const NETWORK_LOADING: Table = measured("network-loading", |rows| {
    let header = "Network | CPU-seconds to load | Weights, MiB | Peak memory, MiB";
    lines(header, rows.iter().filter(|row| !row["load_seconds"].is_null()), |row| {
        let figures = ["load_seconds", "weights_mib", "peak_mib"].map(|field| rough(&row[field]));
        [text(&row["network"])].into_iter().chain(figures).collect()
    })
});

/// The rows whose name starts with one of `prefixes`.
fn named<'a>(rows: &'a [Value], prefixes: &'a [&str]) -> impl Iterator<Item = &'a Value> {
    rows.iter().filter(|row| prefixes.iter().any(|prefix| text(&row["name"]).starts_with(prefix)))
}

pub(super) const GPU: Table = measured("gpu", |rows| by_size(named(rows, &["simd", "cuda"])));

pub(super) const GPU_SEARCH: Table =
    measured("gpu-search", |rows| by_size(named(rows, &["search", "network"])));

pub(super) const QUEUE: Table = Table {
    name: "queue",
    basis: "A model",
    cells: |rows| {
        lines(
            "Search | Move | Busy | Quartiles | Leaves a second | Playouts in a launch",
            rows,
            |row| {
                let (busy, quartiles) = (percent(&row["busy"]), range(&row["quartiles"], percent));
                let counts = ["leaves", "playouts_in_launch"].map(|field| rough(&row[field]));
                [text(&row["run"]), text(&row["move"]), busy, quartiles]
                    .into_iter()
                    .chain(counts)
                    .collect()
            },
        )
    },
};

pub(super) const GPU_COUNTS: Table = Table {
    name: "gpu-counts",
    basis: "Counted on a simulator",
    cells: |rows| {
        let header = "Kernel | Playouts | Thread instructions a playout | Warp instructions a playout | Active lanes of 32 | Registers | Stack bytes | Spilled bytes";
        lines(header, rows, |row| {
            let mut cells = vec![format!("{}, {}", text(&row["kernel"]), text(&row["policy"]))];
            cells.extend(
                ["playouts", "thread_instructions", "warp_instructions"]
                    .map(|field| whole(&row[field])),
            );
            cells.push(rough(&row["lanes"]));
            cells.extend(
                ["registers", "stack_bytes", "spill_bytes"].map(|field| whole(&row[field])),
            );
            cells
        })
    },
};

pub(super) const GO_STRENGTH: Table = measured("go-strength", matches);

const MATCH_HEADER: &str = "Match | Won | 95% interval | Forfeits";

fn match_cells(row: &Value) -> Vec<String> {
    let won = format!("{} of {}", row["wins"], row["games"]);
    vec![text(&row["run"]), won, range(&row["interval"], percent), text(&row["forfeits"])]
}

fn matches(rows: &[Value]) -> Cells {
    lines(MATCH_HEADER, rows, match_cells)
}

pub(super) const KATAGO_TIME: Table = measured("katago-time", |rows| timed_matches(rows, false));
pub(super) const KATAGO_VISITS: Table =
    measured("katago-visits", |rows| timed_matches(rows, false));
pub(super) const PACHI: Table = measured("pachi", |rows| timed_matches(rows, false));
pub(super) const BUILT_IN: Table = measured("built-in", |rows| timed_matches(rows, false));
pub(super) const RELEASE_STRENGTH: Table =
    measured("release-strength", |rows| timed_matches(rows, false));
pub(super) const LEAVES: Table = measured("leaves", |rows| timed_matches(rows, false));
pub(super) const LEVELS: Table = measured("levels", matches);
pub(super) const JAPANESE: Table = measured("japanese", |rows| timed_matches(rows, true));

fn timed_matches(rows: &[Value], shows_counts: bool) -> Cells {
    let counts = if shows_counts { " | Our count has the referee's winner" } else { "" };
    let header = format!("{MATCH_HEADER} | CPU seconds a move: ours | Theirs{counts}");
    lines(&header, rows, |row| {
        let mut cells = match_cells(row);
        cells.extend(["ours", "opponent"].map(|side| rough(&row["cpu_seconds_per_move"][side])));
        cells
            .extend(shows_counts.then(|| format!("{} of {}", row["same_winner"], row["refereed"])));
        cells
    })
}

pub(super) const SGF: Table = measured("sgf", |rows| {
    lines("File | MB a second | Ratio to `sgf-parse` | Time for ten times the file", rows, |row| {
        vec![text(&row["name"]), rough(&row["rate"]), rough(&row["ratio"]), rough(&row["growth"])]
    })
});

pub(super) const INTERRUPTION: Table = measured("interruption", |rows| {
    lines("Search | Median, ms | Longest, ms", rows, |row| {
        vec![text(&row["name"]), rough(&row["median_ms"]), rough(&row["longest_ms"])]
    })
});

pub(super) const REVIEW: Table = measured("review", |rows| {
    let header = "Network | Reviews | Among its ten costliest moves | In its first ten findings | Of five, two seeds share | Seconds for 250 moves";
    lines(header, rows, |row| {
        let found = |field: &str| format!("{} of {}", row[field], row["wanted"]);
        let shared =
            Vec::from_iter(row["shared_by_seeds"].as_array().into_iter().flatten().map(text));
        let reviews = format!("{} × {}", row["games"], row["seeds"]);
        vec![
            text(&row["run"]),
            reviews,
            found("in_moves"),
            found("in_findings"),
            shared.join(", "),
            rough(&row["seconds_for_250_moves"]),
        ]
    })
});

pub(super) const MERGE_THROUGHPUT: Table = Table {
    name: "merge-throughput",
    basis: "Measured, but for the projection",
    cells: |rows| {
        let header = "Game | Workers | Playouts a second | Times one, by the wall clock | Times one, **projected** | % of time spent merging | Exchanges a second";
        lines(header, rows, |row| {
            let workers = if row["workers"].is_null() {
                format!("{} that share nothing", row["separate_engines"])
            } else {
                text(&row["workers"])
            };
            let figures =
                ["rate", "ratio", "projected_ratio", "percent_merging", "exchanges_per_second"]
                    .map(|field| rough(&row[field]));
            [text(&row["run"]), workers].into_iter().chain(figures).collect()
        })
    },
};

pub(super) const MERGE_COST: Table = measured("merge-cost", |rows| {
    let header = "Workers | Bytes a snapshot | ms to read them and decide | Playouts a second, tree in memory | Tree on the server | Ratio";
    let fields = ["milliseconds", "local_tree_rate", "shared_tree_rate", "slowdown"];
    lines(header, rows, |row| {
        [text(&row["workers"]), text(&row["snapshot_bytes"])]
            .into_iter()
            .chain(fields.map(|field| rough(&row[field])))
            .collect()
    })
});

pub(super) const MERGE_STRENGTH: Table = measured("merge-strength", |rows| {
    lines(
        "Game | Sharing | Workers | Rule | Speed-up | 95% interval | Games each | Wins, against so many times the budget | CPU seconds a move: team | Opponents",
        rows,
        |row| {
            let matches = row["matches"].as_array().into_iter().flatten();
            let wins = matches.map(|one| {
                format!("{} against {}", one["wins"].as_f64().unwrap_or(0.0), one["factor"])
            });
            let mut cells =
                Vec::from(["run", "sharing", "workers", "rule"].map(|field| text(&row[field])));
            cells.extend([
                rough(&row["speed_up"]),
                range(&row["interval"], rough),
                text(&row["matches"][0]["games"]),
            ]);
            cells.push(Vec::from_iter(wins).join(", "));
            cells
                .extend(["ours", "opponent"].map(|side| rough(&row["cpu_seconds_per_move"][side])));
            cells
        },
    )
});

pub(super) const SPEED_2048: Table = measured("2048-speed", |rows| {
    lines("Boards | Ours, CPU ms a board | nneonneo's | Ratio | Same move", rows, |row| {
        let mut cells = vec![text(&row["run"]), rough(&row["milliseconds"])];
        cells.extend(match &row["peer_milliseconds"] {
            Value::Null => vec!["skipped".to_owned()],
            time => vec![
                rough(time),
                spread(row, "ratio"),
                format!("{} of {}", row["same_moves"], row["boards"]),
            ],
        });
        cells
    })
});

/// The headings of [`scores_2048`].
const SCORES_2048: &str =
    "Games | CPU µs a move | Mean score | 95% interval | Reached 8192 | 16384 | 32768 | 65536";

fn scores_2048(row: &Value) -> Vec<String> {
    let share = |tile: u32| {
        let mut reached = row["reached"].as_array().into_iter().flatten();
        reached
            .find(|pair| pair[0].as_u64() >= Some(tile.into()))
            .map_or("0".to_owned(), |pair| percent(&pair[1]))
    };
    let scores = [
        whole(&row["games"]),
        rough(&row["microseconds"]),
        whole(&row["mean"]),
        range(&row["interval"], whole),
    ];
    [scores, [8192, 16384, 32768, 65536].map(share)].concat()
}

pub(super) const STRENGTH_2048: Table = measured("2048-strength", |rows| {
    lines(&format!("Run | Player | {SCORES_2048}"), rows, |row| {
        [vec![text(&row["run"]), text(&row["name"])], scores_2048(row)].concat()
    })
});

const fn network_2048(name: &'static str) -> Table {
    measured(name, |rows| {
        lines(&format!("Run | {SCORES_2048}"), rows, |row| {
            [vec![text(&row["run"])], scores_2048(row)].concat()
        })
    })
}

pub(super) const BUILT_IN_2048: Table = network_2048("2048-built-in");
pub(super) const TRAINED_2048: Table = network_2048("2048-trained");

pub(super) const LEARNING_2048: Table = measured("2048-learning", |rows| {
    lines(&format!("Player | Training, CPU s | Moves learned | {SCORES_2048}"), rows, |row| {
        let training = ["training_seconds", "training_moves"].map(|field| whole(&row[field]));
        [&[text(&row["name"])][..], &training, &scores_2048(row)].concat()
    })
});

pub(super) const SCALING_2048: Table = measured("2048-scaling", |rows| {
    let rows = rows.iter().filter(|row| row["kind"] == "measured");
    crossed(
        "Threads",
        rows,
        "threads",
        |threads| vec![text(threads)],
        |row| vec![spread(row, "speed_up")],
    )
});

pub(super) const MODEL_2048: Table = Table {
    name: "2048-model",
    basis: "A model, not a measurement",
    cells: |rows| {
        let cells =
            |row: &Value| vec![format!("{} ({})", rough(&row["speed_up"]), rough(&row["work"]))];
        crossed(
            "Cores",
            rows.iter().filter(|row| row["kind"] == "model"),
            "threads",
            |cores| vec![text(cores)],
            cells,
        )
    },
};

pub(super) const GGP_SPEED: Table = measured("ggp-speed", |rows| {
    crossed("Entrant", rows.iter(), "game", |game| vec![text(game), "Ratio".into()], rate_and_ratio)
});

pub(super) const GGP_UCT: Table = measured("ggp-uct", |rows| {
    let shares = rows.iter().filter(|row| text(&row["base"]).starts_with("network"));
    lines("Game | The share of the network's rate that UCT keeps", shares, |row| {
        vec![text(&row["game"]), percent(&row["ratio"])]
    })
});

pub(super) const GGP_GROUNDING: Table = measured("ggp-grounding", |rows| {
    let mut games = Vec::from_iter(rows);
    games.sort_by(|one, other| {
        other["seconds"]
            .as_f64()
            .partial_cmp(&one["seconds"].as_f64())
            .unwrap_or(std::cmp::Ordering::Equal)
    });
    let (all, grounded) = (games.len(), games.iter().filter(|row| row["error"].is_null()).count());
    let header = format!(
        "The slowest of {all} games, of which {grounded} ground | Seconds | Facts | Moves | Gates"
    );
    lines(&header, games.into_iter().take(12), |row| {
        let sizes = ["facts", "moves", "gates"].map(|field| {
            if row["error"].is_null() { whole(&row[field]) } else { "past a limit".into() }
        });
        [text(&row["game"]), rough(&row["seconds"])].into_iter().chain(sizes).collect()
    })
});

/// The rates of the last release and of this build, for each row's `field`.
fn beside_release(title: &str, field: &str, rows: &[Value]) -> Cells {
    lines(&format!("{title} | Release c679984 | Now | Ratio"), rows, |row| {
        vec![text(&row[field]), rough(&row["base_rate"]), rough(&row["rate"]), spread(row, "ratio")]
    })
}

pub(super) const RELEASE: Table =
    measured("release", |rows| beside_release("Playouts a second", "work", rows));

pub(super) const GGP_LARGE: Table =
    measured("ggp-large", |rows| beside_release("Game", "game", rows));

pub(super) const GGP_MATCHES: Table = measured("ggp-matches", |rows| {
    let header = "Game | Won | Drawn | Lost | Points | 95% interval | CPU seconds: ours, theirs | Late or illegal: ours, theirs";
    lines(header, rows, |row| {
        let counts = ["game", "wins", "draws", "losses"].map(|field| text(&row[field]));
        let pairs = ["cpu_seconds", "errors"]
            .map(|field| format!("{}, {}", whole(&row[field][0]), whole(&row[field][1])));
        [&counts[..], &[percent(&row["points"]), range(&row["interval"], percent)], &pairs].concat()
    })
});
