//! Playout's speed, measured beside its peers in one run.

mod libego;
mod playouts;
mod race;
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
    let Command::Playouts(playouts) = Arguments::parse().command;
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match playouts.run() {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
