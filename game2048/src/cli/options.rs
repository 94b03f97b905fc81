//! The options that the commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use game2048::{Depth, FourOdds, Mode, Settings, Strategy};

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum EvaluatorChoice {
    /// `heuristic` with --depth, --exact or --strategy, unless there are --weights; otherwise `learned`
    #[default]
    Auto,
    /// nneonneo's formula
    Heuristic,
    /// An n-tuple network
    Learned,
}

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct Options {
    /// What values the boards at the end of a search
    #[arg(long, global = true, value_enum, default_value_t)]
    evaluator: EvaluatorChoice,
    /// A file that `train` made, in place of the built-in network
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) weights: Option<PathBuf>,
    /// The chance that a new tile is a 4 [default: 0.1]
    #[arg(long, global = true, value_name = "P", value_parser = four_odds)]
    pub(crate) four_odds: Option<FourOdds>,
    /// The search's budget: a spawned 2 costs 1, and a 4 costs 2 [default: chosen from the board]
    #[arg(long, global = true, value_name = "N", value_parser = depth)]
    depth: Option<Depth>,
    /// Deepen each search until this time is up, and no further than --depth
    #[arg(long, global = true, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Plain expectimax: every line goes to --depth spawns
    #[arg(long, global = true)]
    exact: bool,
    /// How threads share a search. It changes no value [default: auto]
    #[arg(long, global = true, value_parser = strategy())]
    strategy: Option<Strategy>,
    /// How many threads work [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// The most memory for the cache, which 0 turns off, or for training [default: 256]
    #[arg(long, global = true, value_name = "MIB", value_parser = value_parser!(u64).range(..=1 << 20))]
    memory: Option<u64>,
    /// Decides the spawns of the first game; each next game adds 1 [default: random]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Print one JSON object a line
    #[arg(long, global = true, help_heading = "Output")]
    pub(crate) json: bool,
}

impl Options {
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.depth = self.depth;
        settings.time = self.seconds;
        settings.mode = if self.exact { Mode::Exact } else { Mode::Budget };
        settings.strategy = self.strategy.unwrap_or_default();
        settings.four_odds = self.four_odds.unwrap_or_default();
        let threads = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        settings.threads = threads.unwrap_or(settings.threads);
        let bytes = |mebibytes: u64| usize::try_from(mebibytes << 20).unwrap_or(usize::MAX);
        settings.memory = self.memory.map_or(settings.memory, bytes);
        settings
    }

    /// Whether to use a network. A command line that tunes the heuristic's search keeps its meaning.
    pub(crate) fn is_learned(&self) -> anyhow::Result<bool> {
        let tunes_search = self.depth.is_some() || self.exact || self.strategy.is_some();
        match (self.evaluator, &self.weights) {
            (EvaluatorChoice::Heuristic, Some(_)) => {
                anyhow::bail!("--weights cannot be used with --evaluator heuristic")
            }
            (EvaluatorChoice::Auto, None) => Ok(!tunes_search),
            (choice, _) => Ok(choice != EvaluatorChoice::Heuristic),
        }
    }
}

fn four_odds(text: &str) -> Result<FourOdds, &'static str> {
    text.parse().ok().and_then(FourOdds::new).ok_or("a chance is a number from 0 to 1")
}

fn depth(text: &str) -> Result<Depth, String> {
    let depth = text.parse().ok().and_then(Depth::new);
    depth.ok_or_else(|| format!("a depth is a whole number from 0 to {}", Depth::MAX))
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("a time is a finite number of seconds, 0 or more")
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    let all = Strategy::ALL.iter().copied();
    PossibleValuesParser::new(all.clone().map(Strategy::name))
        .map(move |name| all.clone().find(|strategy| strategy.name() == name).unwrap_or_default())
}
