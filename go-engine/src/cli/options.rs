//! The options that every command takes.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use go_core::{Batch, Policy};
use go_engine::{Engine, Search, Settings};

use crate::backend::BackendOptions;

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct Options {
    /// How playouts are shared among moves
    #[arg(long, global = true, value_enum, default_value_t)]
    search: SearchName,
    /// How playouts choose their moves [default: uniform]
    #[arg(long, global = true, value_parser = policy())]
    pub(crate) policy: Option<Policy>,
    /// The most playouts for a move [default: 400000, unless another limit is set]
    #[arg(long, global = true, value_name = "N", value_parser = count())]
    playouts: Option<u64>,
    /// The most playouts for each legal move, in flat search
    #[arg(long, global = true, value_name = "N", value_parser = count())]
    playouts_per_candidate: Option<u64>,
    /// The most time for a move
    #[arg(long, global = true, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Resign when the best move wins less than this share of its playouts; 0 never resigns
    #[arg(long, global = true, value_name = "SHARE", value_parser = share)]
    #[arg(default_value_t = Settings::default().resign_below)]
    resign_below: f64,
    /// Makes a run repeatable [default: 0 for playouts, and random for games]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Print one JSON object a line
    #[arg(long, global = true, help_heading = "Output")]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) backend: BackendOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum SearchName {
    #[default]
    Flat,
}

impl Options {
    pub(crate) fn engine(&self) -> anyhow::Result<Engine> {
        let mut settings = Settings::default();
        settings.search = match self.search {
            SearchName::Flat => Search::Flat,
        };
        settings.policy = self.policy.unwrap_or(settings.policy);
        settings.playouts = self.playouts;
        settings.playouts_per_candidate = self.playouts_per_candidate;
        settings.time = self.seconds;
        settings.resign_below = self.resign_below;
        // 32 bits are easy to type again, and exact in any reader of JSON.
        settings.seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
        Ok(self.backend.choose()?.into_engine(settings))
    }

    pub(crate) fn limits_search(&self) -> bool {
        self.playouts.or(self.playouts_per_candidate).is_some() || self.seconds.is_some()
    }
}

fn policy() -> impl TypedValueParser<Value = Policy> {
    PossibleValuesParser::new(Policy::ALL.iter().map(|policy| policy.name()))
        .try_map(|name| name.parse::<Policy>())
}

pub(crate) fn count() -> RangedU64ValueParser {
    value_parser!(u64).range(1..=Batch::MAX_PLAYOUTS)
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("a time is a number of seconds above 0, up to 1e9")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("a share is from 0 to 1")
}
