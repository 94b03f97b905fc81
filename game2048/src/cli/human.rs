//! A game that a person plays.

use std::io::Write;
use std::time::Instant;

use anyhow::Context;
use game2048::Solver;

use crate::answer::Answer;
use crate::evaluator::Evaluator;
use crate::games::{Record, Setup};
use crate::keys::{self, Action};
use crate::screen::{self, Live};

/// Plays until the game is over or the person quits. Without a `live` screen, each board is printed on stderr.
pub(crate) fn play(
    solver: &Solver,
    evaluator: &Evaluator,
    seed: u64,
    setup: Setup,
    mut live: Option<Live>,
) -> anyhow::Result<Record> {
    let (start, mut record, mut earlier) = (Instant::now(), setup.start(seed), Vec::new());
    let mut notes = [String::new(), String::new(), String::new()];
    loop {
        let (board, game) = (record.game.board(), &mut record.game);
        let is_finished = board.is_over() || game.moves() >= setup.moves;
        let lines =
            [if is_finished { "Game over." } else { keys::HELP }, &notes[0], &notes[1], &notes[2]];
        match &mut live {
            Some(live) => live.draw_with(game, &lines)?,
            None => {
                let (picture, lines) =
                    (screen::picture(board, 1, |_| ".".into()), lines.join("\n"));
                let _ = writeln!(
                    anstream::stderr(),
                    "{picture}score {}\n{}",
                    game.score(),
                    lines.trim_end()
                );
            }
        }
        if is_finished {
            break;
        }
        notes = Default::default();
        let mut direction = None;
        match keys::next_action().context("cannot read a key")? {
            Action::Slide(chosen) => direction = Some(chosen),
            Action::PlayBest => {
                let choice = solver.choose_wide(board);
                record.nodes += choice.map_or(0, |(_, nodes)| nodes);
                direction = choice.map(|(best, _)| best);
            }
            Action::Hint => {
                let answer = Answer::new(board, solver, evaluator);
                let best = answer.best().map_or("none", |best| best.name());
                notes = [
                    format!("Hint: {best}; {}.", answer.verdict()),
                    answer.values(),
                    format!("({})", answer.meaning()),
                ];
            }
            Action::Undo => match earlier.pop() {
                Some(before) => *game = before,
                None => notes[0] = "There is nothing to undo.".into(),
            },
            Action::Quit => break,
        }
        if let Some(direction) = direction {
            let before = game.clone();
            match game.play(direction) {
                Ok(()) => earlier.push(before),
                Err(_) => notes[0] = format!("Nothing can slide {direction}."),
            }
        }
    }
    Ok(Record { time: start.elapsed(), ..record })
}
