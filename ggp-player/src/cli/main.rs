//! The `ggp-player` program.

mod check;
mod cluster;
mod matches;
mod options;
mod perft;
mod playouts;
mod serve;
mod sheet;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use options::Options;

/// A general game player, for games whose rules are written in GDL.
#[derive(Parser)]
#[command(
    version,
    mut_args = allow_negative,
    mut_subcommands = |command| command.mut_args(allow_negative),
    after_help = "Examples:
  ggp-player match gdl/games/four-in-a-row.kif --players uct,random --games 10
  ggp-player playouts gdl/games/hex.kif --seconds 1
  ggp-player serve --port 9147"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Answer a game manager over HTTP, until it is stopped
    #[command(
        after_help = "Example:\n  ggp-player serve --port 9147 &\n  curl -d '(INFO)' localhost:9147"
    )]
    Serve(serve::Serve),
    /// Search for whichever players use the same --cluster, until it is stopped
    #[command(after_help = "Example:
  ggp-player worker --cluster redis://localhost &
  ggp-player serve --cluster redis://localhost")]
    Worker,
    /// Validate a rule sheet
    #[command(after_help = "Example:\n  ggp-player check gdl/games/hex.kif")]
    Check(check::Check),
    /// Count the sequences of joint moves of one length
    #[command(after_help = "Example:\n  ggp-player perft gdl/games/tic-tac-toe.kif --depth 9")]
    Perft(perft::Perft),
    /// Play random games for --seconds (1 by default) or --count, and print the totals
    #[command(after_help = "Example:\n  ggp-player playouts gdl/games/hex.kif --seconds 1 --json")]
    Playouts(playouts::Playouts),
    /// Play matches on this machine, rotating the roles
    #[command(
        after_help = "Example:\n  ggp-player match gdl/games/pond.kif --players uct,uct,random --games 6"
    )]
    Match(matches::Match),
}

/// Lets `-1` reach the value parser, which says why it is wrong. clap would call it an unknown
/// option.
fn allow_negative(option: clap::Arg) -> clap::Arg {
    let takes_value = option.get_action().takes_values();
    option.allow_negative_numbers(takes_value)
}

fn main() -> ExitCode {
    let Arguments { command, options } = Arguments::parse();
    let searches = matches!(command, Command::Serve(_) | Command::Worker | Command::Match(_));
    let outcome = match command {
        _ if !searches && options.cluster.is_set() => Err(anyhow::anyhow!(
            "--cluster, --merge, --share and --weight go with serve, worker and match"
        )),
        Command::Serve(serve) => serve.run(&options),
        Command::Worker => options.cluster.work(&options.settings()),
        Command::Check(check) => check.run(&options),
        Command::Perft(perft) => perft.run(&options),
        Command::Playouts(playouts) => playouts.run(&options),
        Command::Match(contest) => contest.run(&options),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            log(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Unlike `eprintln!`, it does not panic when stderr is closed.
fn log(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

fn warn(warning: impl std::fmt::Display) {
    log(format_args!("warning: {warning}"));
}
