//! Every experiment, and its commands.
//!
//! | In a command | Stands for |
//! | --- | --- |
//! | `FULL\|QUICK` | `FULL`, or `QUICK` in a quick run |
//! | `program:NAME` | A program of this workspace |
//! | `peer:NAME` | A `--peer` option for each path that was given, or nothing |
//! | `path:NAME` | That peer's path, without which the command is skipped |
//! | `engine:NAME+WORD+…` | A GTP engine's command line |
//! | `b6:`, `b10:` | The file of KataGo's smallest network, or of the next |
//! | `journal:` | The `--journal` option that was given, or nothing |
//! | `katago:KEY=VALUE` | KataGo's command line, with that network and that limit |
//! | `shared:PATH` | A file of the public data, or all those in a folder |
//! | `trained:` | The `--weights` option that was given |
//! | `svg:FILE` | An `--svg` option, if the docs are being written |
//! | `full-only:` | Nothing, but the command is skipped in a quick run |
//! | `cuda:` | Nothing, but the command is skipped in a build without that feature |
//! | `redis:` | Nothing, but the command is skipped without a server |

use serde_json::{Value, json};

use super::markdown::Table;
use super::setting::{Missing, Setting};
use super::{gpu_counts, tables};

pub(super) struct Experiment {
    pub(super) name: &'static str,
    work: Work,
    pub(super) tables: &'static [Table],
}

enum Work {
    /// Command lines, each with a label for its rows.
    Commands(&'static [(&'static str, &'static str)]),
    Function(fn(&Setting<'_>) -> anyhow::Result<Vec<Value>>),
}

impl Experiment {
    /// Runs the experiment, and returns at least one row.
    pub(super) fn run(&self, setting: &Setting<'_>) -> Vec<Value> {
        // Hours of other work must not be lost to one command that fails.
        let failed = |error| vec![json!({ "skipped": format!("{error:#}"), "failed": true })];
        let commands = match self.work {
            Work::Commands(commands) => commands,
            Work::Function(function) => return function(setting).unwrap_or_else(failed),
        };
        let mut all = Vec::new();
        for &(label, words) in commands {
            let mut rows = setting.rows(words).unwrap_or_else(failed);
            rows.iter_mut().filter(|_| !label.is_empty()).for_each(|row| row["run"] = label.into());
            all.append(&mut rows);
        }
        all
    }

    /// Why a run would lack a peer's figures, if it would.
    pub(super) fn absent_peer(&self, setting: &Setting<'_>) -> Option<Missing> {
        let Work::Commands(commands) = self.work else { return None };
        let words = commands.iter().flat_map(|(_, words)| words.split_whitespace());
        words
            .filter_map(|word| word.strip_prefix("peer:"))
            .find_map(|name| setting.peer(name).err())
    }
}

pub(super) const HEADLINE_MATCH: &str = "9x9, 0.25 s a move, against GNU Go";

macro_rules! go_match {
    ($ours:literal, $opponent:literal) => {
        concat!(
            "program:go-engine match --threads 1 ", $ours, " --opponent engine:", $opponent,
            " --referee engine:gnugo+--mode+gtp+--chinese-rules"
        )
    };
    ($ours:literal, gnugo $($more:literal)?) => {
        concat!(
            "program:go-engine match --threads 1 ", $ours,
            " --opponent engine:gnugo+--mode+gtp+--level+10+--chinese-rules+--capture-all-dead", $($more,)?
            " --referee engine:gnugo+--mode+gtp+--chinese-rules"
        )
    };
}

macro_rules! katago_match {
    ($ours:literal, $limit:literal) => {
        concat!(
            "program:go-engine match --threads 1 ",
            $ours,
            " --opponent katago:",
            $limit,
            " --referee engine:gnugo+--mode+gtp+--chinese-rules"
        )
    };
}

/// Our own count decides.
macro_rules! self_match {
    ($ours:literal, $theirs:literal) => {
        concat!(
            "program:go-engine match --threads 1 ",
            $ours,
            " --opponent engine:go-engine+--threads+1+",
            $theirs
        )
    };
}

/// A small board, since a CPU takes long over a GPU's counts of playouts.
macro_rules! leaves_match {
    ($ours:literal, $theirs:literal) => {
        concat!(
            "program:go-engine match --threads 1 --games 60|2 --size 7 --komi 9 ",
            $ours,
            " --opponent engine:go-engine+--threads+1+",
            $theirs
        )
    };
}

/// No one resigns, so that every game is counted.
macro_rules! japanese_match {
    ($ours:literal) => {
        concat!(
            "program:go-engine match --threads 1 --rules japanese --komi 6.5 --resign-below 0 ",
            $ours,
            " --opponent engine:gnugo+--mode+gtp+--level+10+--japanese-rules+--never-resign",
            " --referee engine:gnugo+--mode+gtp+--japanese-rules"
        )
    };
}

/// The count of games ends it, and not the time.
macro_rules! strength {
    ($options:literal) => {
        concat!("program:bench merge strength --minutes 600 journal: ", $options)
    };
}

/// Ten games of amateurs, on 19x19.
macro_rules! review {
    ($options:literal) => {
        concat!(
            "full-only: program:bench review peer:katago ", $options,
            " shared:sgf/fox-game.sgf shared:sgf/kgs-clock-and-chat.sgf shared:sgf/kgs-free-handicap.sgf shared:sgf/ogs-nested.sgf",
            " shared:go/finished/game-01.sgf shared:go/finished/game-18.sgf shared:go/finished/game-20.sgf",
            " shared:go/finished/game-22.sgf shared:go/finished/game-23.sgf shared:go/finished/game-26.sgf"
        )
    };
}

const fn commands(
    name: &'static str,
    commands: &'static [(&str, &str)],
    tables: &'static [Table],
) -> Experiment {
    Experiment { name, work: Work::Commands(commands), tables }
}

#[rustfmt::skip]
pub(super) const PLAN: &[Experiment] = &[
    commands("playouts", &[("", "program:bench playouts --rounds 15|1 peer:libego")], &[tables::PLAYOUTS, tables::THREADS]),
    commands("search", &[("", "program:bench search --rounds 21|1 peer:pachi")], &[tables::SEARCH]),
    commands("release", &[
        ("", "program:bench release --rounds 31|1 --ours program:go-engine --base path:go-engine-c679984"),
    ], &[tables::RELEASE]),
    commands("release-strength", &[
        ("9x9, 0.1 s a move, against release c679984",
            "program:go-engine match --threads 1 --games 200|2 --evaluator playouts --seconds 0.1 --opponent engine:go-engine-c679984+--threads+1+--seconds+0.1"),
    ], &[tables::RELEASE_STRENGTH]),
    commands("network", &[("", "program:bench network --rounds 9|1 peer:katago")], &[tables::NETWORK, tables::NETWORK_LOADING]),
    commands("gpu", &[("", "cuda: program:bench gpu --rounds 5|1")], &[tables::GPU, tables::GPU_SEARCH]),
    commands("queue", &[
        ("1 s", "program:bench queue --rounds 9|1"),
        ("0.25 s", "program:bench queue --rounds 9|1 --milliseconds 250"),
    ], &[tables::QUEUE]),
    commands("leaves", &[
        ("500 leaves of 32 playouts, against 500 of 1", leaves_match!("--playouts 16000 --playouts-per-leaf 32", "--playouts+500")),
        ("500 of 32, against 2,000 of 1", leaves_match!("--playouts 16000 --playouts-per-leaf 32", "--playouts+2000")),
        ("500 of 32, against 16,000 of 1", leaves_match!("--playouts 16000 --playouts-per-leaf 32", "--playouts+16000")),
        ("500 of 128, against 500 of 32", leaves_match!("--playouts 64000 --playouts-per-leaf 128", "--playouts+16000+--playouts-per-leaf+32")),
        ("16,000 of 1, with up to 512 in flight, against 16", leaves_match!("--playouts 16000 --batch 512", "--playouts+16000+--batch+16")),
    ], &[tables::LEAVES]),
    Experiment { name: "gpu-counts", work: Work::Function(gpu_counts::rows), tables: &[tables::GPU_COUNTS] },
    commands("go-strength", &[
        (HEADLINE_MATCH, go_match!("--games 100|2 --evaluator playouts --seconds 0.25", gnugo)),
        ("13x13, 1 s a move, against GNU Go", go_match!("full-only: --games 20 --size 13 --evaluator playouts --seconds 1", gnugo)),
        ("19x19, 20,000 playouts a move, against GNU Go", go_match!("full-only: --games 1 --size 19 --playouts 20000", gnugo)),
        ("9x9, 0.25 s a move, against GNU Go with `--monte-carlo`", go_match!("full-only: --games 20 --evaluator playouts --seconds 0.25", gnugo "+--monte-carlo")),
        ("9x9, the report's player on the CPU, against the same",
            go_match!("full-only: --games 20 --policy liberty --playouts-per-candidate 128", gnugo "+--monte-carlo")),
        ("9x9, 0.05 s a move, against our flat search with the same",
            go_match!("--games 100|2 --evaluator playouts --seconds 0.05", "go-engine+--search+flat+--seconds+0.05+--threads+1+--capture-dead")),
    ], &[tables::GO_STRENGTH]),
    commands("katago-time", &[
        ("9x9, 0.1 s a move", katago_match!("--games 200|2 --network b6: --seconds 0.1", "maxTime=0.1")),
        ("19x19, 0.2 s a move", katago_match!("full-only: --games 20 --size 19 --network b6: --seconds 0.2", "maxTime=0.2")),
    ], &[tables::KATAGO_TIME]),
    commands("katago-visits", &[
        ("9x9, 50 visits a move", katago_match!("--games 200|2 --network b6: --visits 50", "maxVisits=50")),
    ], &[tables::KATAGO_VISITS]),
    // Pachi takes a margin off a time limit, so it gets a count of playouts.
    commands("pachi", &[
        ("9x9, 0.25 s a move, against 3,500 playouts", go_match!("--games 100|2 --seconds 0.25", "pachi-player+-d0+-r+chinese+-t+=3500+threads=1,pondering=0")),
        ("19x19, 0.5 s a move, against 1,500 playouts", go_match!("full-only: --games 40 --size 19 --seconds 0.5", "pachi-player+-d0+-r+chinese+-t+=1500+threads=1,pondering=0")),
    ], &[tables::PACHI]),
    commands("built-in", &[
        ("7x7, 0.05 s a move, against our playout search", self_match!("full-only: --games 40 --size 7 --komi 9 --seconds 0.05", "--evaluator+playouts+--seconds+0.05")),
        ("9x9, the same", self_match!("--games 100|2 --seconds 0.05", "--evaluator+playouts+--seconds+0.05")),
        ("19x19, the same", self_match!("full-only: --games 20 --size 19 --seconds 0.05", "--evaluator+playouts+--seconds+0.05")),
        ("9x9, 0.05 s a move, against KataGo with b6", katago_match!("--games 60|2 --seconds 0.05", "maxTime=0.05")),
        ("19x19, the same", katago_match!("full-only: --games 20 --size 19 --seconds 0.05", "maxTime=0.05")),
    ], &[tables::BUILT_IN]),
    commands("levels", &[
        ("Level 3 against level 1", self_match!("--games 40|2 --level 3", "--level+1")),
        ("Level 4 against level 2", self_match!("--games 40|2 --level 4", "--level+2")),
        ("Level 5 against level 3", self_match!("--games 40|2 --level 5", "--level+3")),
        ("Level 6 against level 4", self_match!("--games 40|2 --level 6", "--level+4")),
        ("Level 7 against level 5", self_match!("--games 40|2 --level 7", "--level+5")),
        ("Level 8 against level 6", self_match!("--games 40|2 --level 8", "--level+6")),
        ("Level 9 against level 7", self_match!("--games 40|2 --level 9", "--level+7")),
        ("Level 10 against level 8", self_match!("--games 40|2 --level 10", "--level+8")),
        ("Level 3 against GNU Go", go_match!("full-only: --games 20 --level 3", gnugo)),
        ("Level 5 against GNU Go", go_match!("full-only: --games 20 --level 5", gnugo)),
        ("Level 7 against GNU Go", go_match!("full-only: --games 20 --level 7", gnugo)),
    ], &[tables::LEVELS]),
    commands("japanese", &[
        ("50,000 playouts a move", japanese_match!("--games 100|2 --playouts 50000")),
        ("b6, 100 visits a move", japanese_match!("--games 100|2 --network b6: --visits 100")),
    ], &[tables::JAPANESE]),
    commands("sgf", &[("", "program:bench sgf --rounds 7|1 --megabytes 5|1")], &[tables::SGF]),
    commands("review", &[
        ("Built in", review!("")),
        ("b10", review!("--seeds 1 --network b10:")),
    ], &[tables::REVIEW]),
    commands("interruption", &[("", "program:bench interruption --rounds 50|5")], &[tables::INTERRUPTION]),
    commands("merge-throughput", &[
        ("9x9 Go", "redis: program:bench merge throughput --rounds 5|1 --milliseconds 1000|400"),
        ("Connect Four", "redis: program:bench merge throughput --rounds 5|1 --milliseconds 1000|400 --gdl shared:gdl/games/connectFour.kif"),
        ("9x9 Go, with the network", "redis: program:bench merge throughput --rounds 5|1 --milliseconds 1000|400 --network"),
    ], &[tables::MERGE_THROUGHPUT]),
    commands("merge-cost", &[("", "redis: program:bench merge cost --rounds 15|1")], &[tables::MERGE_COST]),
    commands("merge-strength", &[
        ("9x9 Go", strength!("--games 72|6 --playouts 5000|50 --team root:2 --team root:8")),
        ("9x9 Go", strength!("--games 150|6 --playouts 5000|50 --team top:2 --team top:8 --team tree:2")),
        ("9x9 Go", strength!("--games 72|6 --playouts 5000|50 --team tree:8")),
        ("9x9 Go, with the network", strength!("--games 72|6 --playouts 50|4 --team leaves:8")),
        ("Connect Four", strength!("--games 72|6 --playouts 5000|50 --team root:8 --team top:8:mean --gdl shared:gdl/games/connectFour.kif")),
    ], &[tables::MERGE_STRENGTH]),
    commands("2048-speed", &[
        ("A game's first 300", "program:bench 2048 speed shared:2048/early.tsv --rounds 3|1 peer:nneonneo"),
        ("100 with tiles of 2048 to 16384", "program:bench 2048 speed shared:2048/late.tsv --rounds 3|1 peer:nneonneo"),
    ], &[tables::SPEED_2048]),
    commands("2048-strength", &[
        ("`--depth 3`, and the peer at depth 2", "program:bench 2048 strength --depth 3 --games 1000|20 peer:nneonneo-2"),
        ("`--depth 4`, and the peer at depth 3", "program:bench 2048 strength --depth 4 --games 300|2 peer:nneonneo-3"),
        ("`--seconds 0.00059`", "program:bench 2048 strength --microseconds 590 --games 300|2"),
    ], &[tables::STRENGTH_2048]),
    commands("2048-built-in", &[
        ("`--depth 0`, no search", "program:bench 2048 strength --learned --depth 0 --games 1000|20"),
        ("`--seconds 0.0005`", "program:bench 2048 strength --learned --microseconds 500|10 --games 200|2"),
    ], &[tables::BUILT_IN_2048]),
    commands("2048-trained", &[
        ("`--depth 0`, no search", "program:bench 2048 strength trained: --depth 0 --games 1000|20"),
        ("The default depth", "program:bench 2048 strength trained: --games 100|2"),
    ], &[tables::TRAINED_2048]),
    commands("2048-learning", &[
        ("", "program:bench 2048 learning --seconds 600|5 --games 40|2 peer:tdl2048"),
    ], &[tables::LEARNING_2048]),
    commands("2048-scaling", &[
        ("", "program:bench 2048 scaling --rounds 31|1 --moves 300|100 svg:2048-scaling.svg"),
    ], &[tables::SCALING_2048, tables::MODEL_2048]),
    commands("ggp-speed", &[
        ("", "program:bench ggp speed --rounds 11|1 peer:ggplib shared:gdl/games/connectFour.kif shared:gdl/games/breakthrough.kif shared:gdl/games/reversi.kif"),
    ], &[tables::GGP_SPEED, tables::GGP_UCT]),
    commands("ggp-grounding", &[("", "full-only: program:bench ggp grounding --repository path:ggp-repository")], &[tables::GGP_GROUNDING]),
    commands("ggp-large", &[
        ("", concat!(
            "program:bench ggp programs --rounds 3|1 --ours program:ggp-player --base path:ggp-player-c679984 ",
            "shared:gdl/hard/chess.kif shared:gdl/hard/amazons.kif shared:gdl/hard/merrills.kif",
        )),
        ("", concat!(
            "program:bench ggp programs --rounds 9|1 --ours program:ggp-player --base path:ggp-player-c679984 ",
            "shared:gdl/games/connectFour.kif shared:gdl/games/breakthrough.kif shared:gdl/games/reversi.kif",
        )),
    ], &[tables::GGP_LARGE]),
    commands("ggp-matches", &[
        ("", concat!(
            "full-only: program:bench ggp matches --ours program:ggp-player --opponent path:ggplib-player --manager path:ggp-base ",
            "shared:gdl/games/connectFour.kif shared:gdl/games/breakthrough.kif shared:gdl/games/nineBoardTicTacToe.kif ",
            "shared:gdl/games/tron_10x10.kif shared:gdl/games/dotsAndBoxes.kif",
        )),
    ], &[tables::GGP_MATCHES]),
];
