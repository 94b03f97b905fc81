//! The options that every command takes.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum, value_parser};
use ggp_player::{Reasoner, Settings};

use crate::cluster::ClusterOptions;

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct Options {
    /// What runs the rules. auto is the network, and the interpreter until or unless that is ready
    #[arg(long, global = true, value_enum, default_value_t = ReasonerName::Auto)]
    reasoner: ReasonerName,
    /// The most playouts for a move, over all threads
    #[arg(long, global = true, value_name = "N", value_parser = count())]
    playouts: Option<u64>,
    /// The most time for a move [default: the manager's clock, or 0.1 in a match without --playouts], or for
    /// all of perft
    #[arg(long, global = true, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// The trees that are grown at once, and merged [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// The most memory for grounding, trees and interpreters together. When a tree is full, play goes on
    #[arg(long, global = true, value_name = "MIB", value_parser = value_parser!(u64).range(1..=1 << 20))]
    #[arg(default_value_t = Settings::default().memory as u64 >> 20)]
    memory: u64,
    /// The most time for grounding [default: 20]
    #[arg(long, global = true, value_name = "S", value_parser = seconds)]
    pub(crate) grounding_seconds: Option<Duration>,
    /// Makes a run with --playouts repeatable [default: 0 for playouts, and random for games]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Print one JSON object a line
    #[arg(long, global = true, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    pub(crate) cluster: ClusterOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum ReasonerName {
    Auto,
    Interpreter,
    Network,
}

impl Options {
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.reasoner = match self.reasoner {
            ReasonerName::Auto => Reasoner::Auto,
            ReasonerName::Interpreter => Reasoner::Interpreter,
            ReasonerName::Network => Reasoner::Network,
        };
        (settings.playouts, settings.time) = (self.playouts, self.seconds);
        let threads = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        settings.threads =
            threads.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        settings.memory = (self.memory << 20).try_into().unwrap_or(usize::MAX);
        settings.grounding_time = self.grounding_seconds.unwrap_or(settings.grounding_time);
        // 32 bits are easy to type again, and exact in any reader of JSON.
        settings.seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
        settings.shares_trees = self.cluster.share != Some(crate::cluster::Share::Root);
        settings.rule = self.cluster.merge.unwrap_or_default();
        settings.weight = self.cluster.weight.unwrap_or_default();
        settings
    }

    /// Writes a result to stdout, in one of its two forms.
    pub(crate) fn print(
        &self,
        json: impl std::fmt::Display,
        text: impl std::fmt::Display,
    ) -> anyhow::Result<()> {
        let mut out = io::stdout().lock();
        Ok(if self.json { writeln!(out, "{json}") } else { writeln!(out, "{text}") }?)
    }
}

pub(crate) fn count() -> RangedU64ValueParser {
    value_parser!(u64).range(1..=1 << 48)
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("a time is a number of seconds above 0, up to 1e9")
}
