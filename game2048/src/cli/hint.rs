//! The `hint` command.

use std::io::{self, BufRead, Read, Write};

use anyhow::{Context, anyhow, bail, ensure};
use game2048::{Direction, Spawn, WideBoard, WideBoards};

use crate::answer::Answer;
use crate::board_argument::BoardArgument;
use crate::evaluator::Evaluator;
use crate::options::Options;
use crate::{best, log, screen};

const LINE_LIMIT: u64 = 1 << 20;

const HELP: &str = "Name the new tile's cell, as b3 or as row and column, and add 4 if it is a 4.
If you slid another way, say so first: left b3 4, or l b3 4.
You can also type a whole board, undo or quit.";

/// What a person may say after a hint.
#[derive(Debug, PartialEq)]
enum Reply {
    Board(WideBoard),
    Slid(Direction),
    Undo,
    Quit,
}

pub(crate) fn run(argument: &BoardArgument, options: &Options) -> anyhow::Result<()> {
    let given = argument.board()?;
    let evaluator = Evaluator::load(options)?;
    let solver = evaluator.solver(options.settings())?;
    let mut input = best::input();
    let first = if given.is_some() { given } else { ask_for_board(&mut input)? };
    let mut boards = Vec::from_iter(first);
    if first.is_some() {
        log(HELP);
    }
    while let Some(&board) = boards.last() {
        let answer = Answer::new(board, &solver, &evaluator);
        if options.json {
            answer.print(true)?;
        } else {
            writeln!(io::stdout(), "{}", answer.best().map_or("game over", Direction::name))?;
        }
        let Some(best) = answer.best() else { break };
        if !options.json {
            log(answer.reasons());
        }
        match ask_for_spawn(&mut input, board, best)? {
            Reply::Board(next) => boards.push(next),
            Reply::Undo if boards.len() == 1 => log("There is nothing to undo."),
            Reply::Undo => drop(boards.pop()),
            Reply::Slid(_) | Reply::Quit => break,
        }
    }
    Ok(())
}

fn ask_for_board(input: &mut impl BufRead) -> anyhow::Result<Option<WideBoard>> {
    log("Type the board: 16 tiles on one line or on four, with . for an empty cell.");
    let mut was_refused = false;
    // Each attempt has a new reader, so that no rows are left over from a mistake.
    while let Some(board) = WideBoards::new(&mut *input).without_titles().next() {
        match board.context("cannot read stdin")? {
            Ok(board) => return Ok(Some(board)),
            Err(error) => log(format_args!("{}. Type the board again.", error.cause)),
        }
        was_refused = true;
    }
    ensure!(!was_refused, "the input ended without a board");
    Ok(None)
}

/// Asks where the new tile fell. A reply that only names a direction changes the slide, and it asks
/// again.
fn ask_for_spawn(
    input: &mut impl BufRead,
    board: WideBoard,
    mut direction: Direction,
) -> anyhow::Result<Reply> {
    loop {
        let name = |cell: usize| format!("{}{}", char::from(b'a' + cell as u8 % 4), cell / 4 + 1);
        let picture = screen::picture(board.slide(direction).unwrap_or(board), 1, name);
        let _ =
            write!(anstream::stderr(), "{picture}After {direction}, where did the new tile fall? ");
        let mut line = Vec::new();
        input.take(LINE_LIMIT + 1).read_until(b'\n', &mut line).context("cannot read stdin")?;
        if line.is_empty() {
            log("");
            return Ok(Reply::Quit);
        }
        let length = line.strip_suffix(b"\n").unwrap_or(&line).len();
        ensure!(length as u64 <= LINE_LIMIT, "the line is over the limit of 1 MiB");
        match read_reply(
            String::from_utf8_lossy(&line).trim_start_matches('\u{feff}'),
            board,
            direction,
        ) {
            Ok(Reply::Slid(other)) => direction = other,
            Ok(reply) => return Ok(reply),
            Err(error) => log(error),
        }
    }
}

fn read_reply(line: &str, board: WideBoard, direction: Direction) -> anyhow::Result<Reply> {
    let lower = line.to_lowercase();
    let is_gap = |symbol: char| symbol.is_whitespace() || symbol == ',';
    let words: Vec<_> = lower.split(is_gap).filter(|word| !word.is_empty()).collect();
    let is_named =
        |name: &str| words.first().is_some_and(|&word| word == name || word == &name[..1]);
    let named = Direction::ALL.into_iter().find(|direction| is_named(direction.name()));
    let (direction, words) = (named.unwrap_or(direction), &words[usize::from(named.is_some())..]);
    let slid = board.slide(direction).ok_or_else(|| anyhow!("Nothing can slide {direction}."))?;
    let digit = |word: &str| ["1", "2", "3", "4"].iter().position(|&digit| digit == word);
    let (row, column, tile) = match words {
        [] => return Ok(Reply::Slid(direction)),
        ["undo"] => return Ok(Reply::Undo),
        ["quit" | "q"] => return Ok(Reply::Quit),
        _ if words.len() > 3 || words.iter().any(|word| word.len() > 8) => {
            return Ok(Reply::Board(line.parse()?));
        }
        [cell, tile @ ..] if cell.starts_with(['a', 'b', 'c', 'd']) => {
            (digit(&cell[1..]), Some(usize::from(cell.as_bytes()[0] - b'a')), tile)
        }
        [row, column, tile @ ..] => (digit(row), digit(column), tile),
        _ => bail!(HELP),
    };
    let (Some(row), Some(column)) = (row, column) else { bail!(HELP) };
    let spawn = match tile {
        [] | ["2"] => Spawn::Two,
        ["4"] => Spawn::Four,
        _ => bail!("A new tile is a 2 or a 4."),
    };
    let next = slid.with_spawn(4 * row + column, spawn);
    next.map(Reply::Board).ok_or_else(|| anyhow!("That cell is not empty after {direction}."))
}
