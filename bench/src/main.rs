//! Playout's speed, measured beside its peers in one run.

mod all;
mod chart;
mod expectimax;
mod game;
mod ggp;
#[cfg(feature = "cuda")]
mod gpu;
mod interruption;
mod libego;
mod merge;
mod network;
mod pachi;
mod playouts;
mod queue;
mod race;
mod release;
mod report;
mod review;
mod rust_peer;
mod search;
mod sgf;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Playout's speed, measured beside its peers in one run.
#[derive(Parser)]
#[command(after_help = "Example:\n  cargo run --release -p bench -- all --quick")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Every experiment behind the docs' tables and plots, and the three reports' results beside ours
    #[command(
        after_help = "Examples:\n  bench all --quick\n  bench all --docs docs --peer gnugo=/usr/games/gnugo"
    )]
    All(all::All),
    /// Go playouts per CPU-second on every backend and peer, and the gain from threads
    #[command(after_help = "Example:\n  bench playouts --size 9 --peer libego=PATH")]
    Playouts(playouts::Playouts),
    /// Pattern playouts beside Pachi's, and the share of their rate that a tree search keeps
    #[command(after_help = "Example:\n  bench search --peer pachi=PATH")]
    Search(search::Search),
    /// Playouts and the playout search beside another build of go-engine
    #[command(after_help = "Example:\n  bench release --ours target/release/go-engine --base PATH")]
    Release(release::Release),
    /// A network's evaluations per CPU-second beside KataGo's, its loading time and its memory
    #[command(after_help = "Example:\n  bench network --peer katago=DIR")]
    Network(network::Networks),
    /// How many of the largest mistakes that KataGo finds in some games a review finds too
    #[command(after_help = "Example:\n  bench review games/*.sgf --peer katago=DIR")]
    Review(review::Review),
    /// Reading SGF beside sgf-parse, and how the time grows with the file
    #[command(after_help = "Example:\n  bench sgf --megabytes 5")]
    Sgf(sgf::Sgf),
    /// How soon a GTP command is answered during lz-analyze
    #[command(after_help = "Example:\n  bench interruption --rounds 50")]
    Interruption(interruption::Interruption),
    /// The 2048 search beside nneonneo's, and on more threads
    #[command(name = "2048", subcommand)]
    Expectimax(expectimax::Command),
    /// General game playing beside ggplib, and what grounding takes
    #[command(subcommand)]
    Ggp(ggp::Command),
    /// What merging searches costs, and what it buys
    #[command(subcommand)]
    Merge(merge::Command),
    /// A model: how busy the queue keeps a stand-in for a GPU
    #[command(after_help = "Example:\n  bench queue --threads 16")]
    Queue(queue::Queue),
    /// Check that the GPU gives the CPU's answers, then time and play it against the CPU
    #[cfg(feature = "cuda")]
    #[command(
        after_help = "Example:\n  cargo run --release -p bench --features cuda -- gpu --network b6c96.bin.gz"
    )]
    Gpu(gpu::Gpu),
}

/// The path in `NAME=PATH`, if that names the `wanted` peer.
fn peer_path(wanted: &str, text: &str) -> Result<PathBuf, String> {
    match text.split_once('=') {
        Some((name, path)) if name == wanted => Ok(path.into()),
        _ => Err(format!("a peer is {wanted}=PATH")),
    }
}

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    if cfg!(debug_assertions) {
        log("warning: this is not a release build, so the figures mean little");
    }
    let outcome = match command {
        Command::All(all) => all.run(),
        Command::Playouts(playouts) => playouts.run(),
        Command::Search(search) => search.run(),
        Command::Release(release) => release.run(),
        Command::Network(networks) => networks.run(),
        Command::Review(review) => review.run(),
        Command::Sgf(sgf) => sgf.run(),
        Command::Interruption(interruption) => interruption.run(),
        Command::Expectimax(command) => command.run(),
        Command::Ggp(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Queue(queue) => queue.run(),
        #[cfg(feature = "cuda")]
        Command::Gpu(gpu) => gpu.run(),
    };
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match outcome {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            log(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Unlike `eprintln!`, it does not panic when stderr is closed.
fn log(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
