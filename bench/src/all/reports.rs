//! Each of the three reports' results, beside ours.

use serde_json::{Value, json};

use super::markdown::{grid, lines, rough, text};
use super::results::Results;

struct Claim {
    subject: &'static str,
    theirs: &'static str,
    /// The experiment, and the fields that pick its row. Of several, the last is taken.
    source: (&'static str, fn(&Value) -> bool),
    ours: fn(&Value) -> String,
    basis: &'static str,
}

const CLAIMS: [Claim; 8] = [
    Claim {
        subject: "Go: 9x9 playouts of \"good moves\"",
        theirs: "128 in about 0.1 s, on a GPU of 2009",
        source: ("gpu", |row| row["size"] == 9 && row["name"] == "cuda-thread (liberty)"),
        ours: |row| format!("{} a second on an {}", rough(&row["rate"]), text(&row["gpu"])),
        basis: "measured",
    },
    Claim {
        subject: "Go: those playouts without a GPU",
        theirs: "",
        source: ("playouts", |row| row["size"] == 9 && text(&row["name"]).ends_with("(liberty)")),
        ours: |row| format!("{} a second on one core", rough(&row["rate"])),
        basis: "measured",
    },
    Claim {
        subject: "Go: against GNU Go",
        theirs: "Lost",
        source: ("go-strength", |row| row["run"] == super::plan::HEADLINE_MATCH),
        ours: |row| format!("Won {} of {} games", row["wins"], row["games"]),
        basis: "measured",
    },
    Claim {
        subject: "Cluster: two workers' playouts",
        theirs: "",
        source: ("merge-throughput", |row| row["workers"] == 2 && row["run"] == "Connect Four"),
        ours: |row| format!("{} times one's, in Connect Four", rough(&row["ratio"])),
        basis: "measured",
    },
    Claim {
        subject: "Cluster: eight workers' playouts",
        theirs: "A speed-up of 7.42, in one test",
        source: ("merge-throughput", |row| row["workers"] == 8 && row["run"] == "Connect Four"),
        ours: |row| format!("{} times one's", rough(&row["projected_ratio"])),
        basis: "modelled",
    },
    Claim {
        subject: "Cluster: one tree for all",
        theirs: "Too expensive",
        source: ("merge-cost", |_| true),
        ours: |row| format!("{} times as slow", rough(&row["slowdown"])),
        basis: "measured",
    },
    Claim {
        subject: "2048: all the cores here",
        theirs: "",
        source: ("2048-scaling", |row| row["kind"] == "measured" && row["name"] == "auto"),
        ours: |row| format!("{} times as fast on {}", rough(&row["speed_up"]), row["threads"]),
        basis: "measured",
    },
    Claim {
        subject: "2048: 128 cores",
        theirs: "10 times as fast",
        source: ("2048-scaling", |row| row["kind"] == "model" && row["name"] == "auto"),
        ours: |row| format!("{} times as fast", rough(&row["speed_up"])),
        basis: "modelled",
    },
];

pub(super) fn rows(results: &Results) -> impl Iterator<Item = Value> {
    CLAIMS.iter().map(|Claim { subject, theirs, source: (experiment, picks), ours, basis }| {
        let row = results.of(experiment).into_iter().rfind(|row| row["skipped"].is_null() && picks(row));
        let (ours, basis) = row.map_or(("not run".to_owned(), None), |row| (ours(&row), Some(basis)));
        json!({ "experiment": "reports", "subject": subject, "report": theirs, "ours": ours, "basis": basis })
    })
}

pub(super) fn table(results: &Results) -> String {
    let cells =
        |row: &Value| ["subject", "report", "ours", "basis"].map(|field| text(&row[field])).into();
    grid(&lines("What | The report | Playout | Ours is", &Vec::from_iter(rows(results)), cells))
}
