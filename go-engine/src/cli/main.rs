//! The `go-engine` program.

mod analyze;
mod archive;
mod backend;
mod cluster;
mod command_line;
mod evaluate;
mod interrupt;
mod match_report;
mod matches;
mod network;
mod options;
mod output;
mod play;
mod playouts;
mod progress;
mod records;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use go_engine::gtp::Server;

use options::Options;

/// A Go engine on a neural network or parallel playouts. Without a command it speaks GTP.
#[derive(Parser)]
#[command(
    version,
    mut_args = allow_negative,
    mut_subcommands = |command| command.mut_args(allow_negative),
    after_help = "Examples:
  go-engine play
  go-engine play --human black --level 3
  go-engine playouts --size 9 --count 1000000
  go-engine match --opponent 'gnugo --mode gtp --chinese-rules' --games 20 --size 9
  go-engine analyze game.sgf --svg game.svg
  go-engine gtp --network b6c96.bin.gz --seconds 2"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Speak GTP 2 on stdin and stdout
    #[command(after_help = "Example:\n  echo 'genmove black' | go-engine gtp --seconds 1")]
    Gtp {
        /// What `version` answers. Lizzie warns unless it is 0.15 or later [default: this program's]
        #[arg(long, value_name = "TEXT")]
        report_version: Option<String>,
    },
    /// Play a game in the terminal, against you or against itself
    #[command(
        after_help = "Examples:\n  go-engine play\n  go-engine play --human black --size 13 --level 3"
    )]
    Play(play::Play),
    /// Play out the empty board or the end of a record, and print the totals
    #[command(after_help = "Example:\n  go-engine playouts --size 9 --count 1000000 --json")]
    Playouts(playouts::Playouts),
    /// Play another GTP engine, alternating colours
    #[command(after_help = "Example:
  go-engine match --opponent 'gnugo --mode gtp --chinese-rules' --games 20 --size 9")]
    Match(matches::Match),
    /// Review games, or one position of each
    #[command(after_help = "Examples:
  go-engine analyze game.sgf --html review.html
  go-engine analyze *.sgf --player black --annotate reviewed/
  go-engine analyze game.sgf --move 30 --svg board.svg --seconds 5")]
    Analyze(analyze::Analyze),
    /// Print a network's own answer for a position, without a search
    #[command(after_help = "Example:\n  go-engine evaluate game.sgf --move 30 --json")]
    Evaluate(evaluate::Evaluate),
    /// Search for whichever engines use the same --cluster, until it is stopped
    #[command(after_help = "Example:
  go-engine worker --cluster redis://localhost &
  go-engine play --cluster redis://localhost --seconds 1")]
    Worker,
}

/// So that `-1` is refused as a value, with the reason, and not as an unknown option.
fn allow_negative(option: clap::Arg) -> clap::Arg {
    let takes_value = option.get_action().takes_values();
    option.allow_negative_numbers(takes_value)
}

fn main() -> ExitCode {
    let Arguments { command, options } = Arguments::parse();
    let outcome = match command.unwrap_or(Command::Gtp { report_version: None }) {
        Command::Gtp { report_version } => serve(&options, report_version.as_deref()),
        Command::Analyze(analyze) => analyze.run(&options),
        Command::Evaluate(evaluate) => evaluate.run(&options),
        Command::Play(play) => play.run(&options),
        Command::Playouts(playouts) => playouts.run(&options),
        Command::Match(contest) => contest.run(&options),
        Command::Worker => {
            options.lone_engine(NonZeroUsize::MIN).and_then(|engine| options.cluster.work(engine))
        }
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            log(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn serve(options: &Options, version: Option<&str>) -> anyhow::Result<()> {
    let version = version.unwrap_or(env!("CARGO_PKG_VERSION"));
    let mut server =
        Server::new(options.engine()?).with_version(version).with_pondering(options.ponder);
    if let Some(rules) = options.rules {
        server = server.with_rules(rules);
    }
    Ok(server.serve(io::BufReader::new(io::stdin()), io::stdout(), io::stderr())?)
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Unlike `eprintln!`, it does not panic when stderr is closed.
fn log(line: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
