//! The options that the commands share.

use std::num::NonZeroUsize;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use game2048::{Depth, Mode, Settings, Strategy};

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct Options {
    /// The search's budget: a spawned 2 costs 1, and a 4 costs 2 [default: chosen from the board]
    #[arg(long, global = true, value_name = "N", value_parser = depth)]
    depth: Option<Depth>,
    /// Deepen each search until this time is up, and no further than --depth
    #[arg(long, global = true, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Plain expectimax: every line goes to --depth spawns
    #[arg(long, global = true)]
    exact: bool,
    /// How threads share a search. It changes no value
    #[arg(long, global = true, value_parser = strategy(), default_value_t)]
    strategy: Strategy,
    /// How many threads search [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// The most memory for the cache; 0 turns it off. It changes no value
    #[arg(long, global = true, value_name = "MIB", value_parser = value_parser!(u64).range(..=1 << 20))]
    #[arg(default_value_t = Settings::default().memory as u64 >> 20)]
    memory: u64,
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
        settings.strategy = self.strategy;
        let threads = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        settings.threads = threads.unwrap_or(settings.threads);
        settings.memory = usize::try_from(self.memory << 20).unwrap_or(usize::MAX);
        settings
    }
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
