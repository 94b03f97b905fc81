//! Playout's speed, measured beside its peers in one run.

#[cfg(feature = "cuda")]
mod gpu;
mod libego;
mod playouts;
mod race;
mod report;
mod rust_peer;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use clap::{Parser, Subcommand};

/// Playout's speed, measured beside its peers in one run.
#[derive(Parser)]
#[command(after_help = "Example:\n  cargo run --release -p bench -- playouts --peer libego=PATH")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Go playouts per CPU-second on every backend and peer, and the gain from threads
    #[command(after_help = "Example:\n  bench playouts --size 9 --peer libego=PATH")]
    Playouts(playouts::Playouts),
    /// Check that both GPU kernels play the CPU's games, then time them beside it
    #[cfg(feature = "cuda")]
    #[command(after_help = "Example:\n  cargo run --release -p bench --features cuda -- gpu")]
    Gpu(gpu::Gpu),
}

/// Another program to measure, given as `NAME=PATH`.
#[derive(Clone)]
enum Peer {
    Libego(PathBuf),
}

impl FromStr for Peer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once('=') {
            Some(("libego", path)) => Ok(Self::Libego(path.into())),
            _ => Err("a peer is libego=PATH"),
        }
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    if cfg!(debug_assertions) {
        eprintln!("warning: this is not a release build, so the figures mean little");
    }
    let outcome = match command {
        Command::Playouts(playouts) => playouts.run(),
        #[cfg(feature = "cuda")]
        Command::Gpu(gpu) => gpu.run(),
    };
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match outcome {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
