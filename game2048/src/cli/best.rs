//! The `best` command.

use std::io::{self, BufRead, BufReader, IsTerminal};

use anyhow::{Context, bail};
use encoding_rs_io::DecodeReaderBytes;
use game2048::WideBoards;

use crate::answer::Answer;
use crate::board_argument::BoardArgument;
use crate::evaluator::Evaluator;
use crate::log;
use crate::options::Options;

pub(crate) fn run(argument: &BoardArgument, options: &Options) -> anyhow::Result<()> {
    let board = argument.board()?;
    let evaluator = Evaluator::load(options)?;
    let solver = evaluator.solver(options.settings())?;
    let answer = |board| Answer::new(board, &solver, &evaluator).print(options.json);
    if let Some(board) = board {
        return Ok(answer(board)?);
    }
    if io::stdin().is_terminal() {
        log("Type boards, and end with Ctrl-D.");
    }
    solver.run(|| {
        let mut is_whole = true;
        for board in WideBoards::new(input()) {
            match board.context("cannot read stdin")? {
                Ok(board) => answer(board)?,
                Err(error) => {
                    is_whole = false;
                    log(format_args!("error: {error}"));
                }
            }
        }
        if !is_whole {
            bail!("some of the input could not be read");
        }
        Ok(())
    })
}

/// Stdin as UTF-8. Windows tools may write UTF-16, which begins with a mark that says so.
pub(crate) fn input() -> impl BufRead {
    BufReader::new(DecodeReaderBytes::new(io::stdin()))
}
