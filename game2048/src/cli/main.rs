//! The `game2048` program.

mod answer;
mod best;
mod board_argument;
mod evaluator;
mod games;
mod hint;
mod human;
mod keys;
mod options;
mod play;
mod screen;
mod train;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use board_argument::BoardArgument;
use options::Options;

/// A 2048 player: parallel expectimax that gives the same answer on any number of cores.
#[derive(Parser)]
#[command(
    version,
    mut_args = allow_negative,
    mut_subcommands = |command| command.mut_args(allow_negative),
    after_help = "Examples:
  game2048 play
  game2048 play --human
  game2048 play --games 20 --seconds 0.001
  game2048 best '2 . . . / . . . . / . . 4 4 / 2 8 16 64'
  game2048 hint
  game2048 train --out mine.weights --minutes 30"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Play games. On a terminal, one game is shown live
    #[command(after_help = "Examples:
  game2048 play --seed 1
  game2048 play --human --board '2 . . . / . . . . / . . 4 4 / 2 8 16 64'
  game2048 play --games 100 --depth 3 --json")]
    Play(play::Play),
    /// Value the four moves of a board, or of each board on stdin
    #[command(after_help = "Examples:
  game2048 best '2 . . . / . . . . / . . 4 4 / 2 8 16 64'
  game2048 best 0x1000000000221346 --json
  game2048 best < boards.csv")]
    Best(BoardArgument),
    /// Follow a game played elsewhere: it names each move, and asks where the new tile fell
    #[command(after_help = "Example:\n  game2048 hint '2 . . . / . . . . / . 2 . . / . . . .'")]
    Hint(BoardArgument),
    /// Make a stronger network by self-play. Ctrl-C saves it, and the same command goes on from there
    #[command(after_help = "Example:
  game2048 train --out mine.weights --minutes 30
  game2048 play --weights mine.weights")]
    Train(train::Train),
}

/// Lets `-1` reach the value parser, which says why it is wrong. clap would call it an unknown
/// option.
fn allow_negative(option: clap::Arg) -> clap::Arg {
    let takes_value = option.get_action().takes_values();
    option.allow_negative_numbers(takes_value)
}

fn main() -> ExitCode {
    let Arguments { command, options } = Arguments::parse();
    let outcome = match command {
        Command::Play(play) => play.run(&options),
        Command::Best(board) => best::run(&board, &options),
        Command::Hint(board) => hint::run(&board, &options),
        Command::Train(train) => train.run(&options),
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
