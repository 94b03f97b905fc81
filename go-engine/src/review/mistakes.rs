//! Finds the mistakes of a game.

use go_core::{Color, Game};

use super::{Played, ReviewError, Reviewed, search};
use crate::{Analysis, Engine, Variation};

/// A mistake loses at least this much win rate. Less is within a search's noise.
const MIN_LOSS: f64 = 0.05;

/// How many mistakes count as the biggest.
const BIGGEST: usize = 5;

/// What a move cost its player.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mistake {
    /// The move that the engine prefers.
    pub better: Variation,
    /// The player's win rate after the better move, minus that after the move played.
    pub loss: f64,
    /// The player's lead after the better move, minus that after the move played.
    pub points: f64,
}

/// The mistake that the last move of `game` was, if any.
///
/// A search favours the side to move, so a drop from one position to the next may be no one's fault. It
/// is a mistake only if the position after the better move, searched in the same way, is clearly better.
pub(super) fn find(
    engine: &mut Engine,
    game: &Game,
    before: &Analysis,
    after: &Analysis,
) -> Result<Option<Mistake>, ReviewError> {
    // After stones were set up there is no last move, and nothing to compare.
    let (Some((color, play)), Some(better)) = (game.moves().next_back(), before.variations.first())
    else {
        return Ok(None);
    };
    if better.play == play || before.win_rate(color) - after.win_rate(color) < MIN_LOSS {
        return Ok(None);
    }
    let mut other = game.clone();
    other.undo();
    other.play(color, better.play)?;
    other.set_to_move(after.color);
    let instead = search(engine, &other, after.komi)?;
    let loss = instead.win_rate(color) - after.win_rate(color);
    let points = (instead.score() - after.score()) * if color == Color::Black { 1.0 } else { -1.0 };
    Ok((loss >= MIN_LOSS).then(|| Mistake { better: better.clone(), loss, points }))
}

/// The five biggest mistakes of a game, the worst first, each with its move's number and the move.
pub fn biggest_mistakes(game: &[Reviewed]) -> Vec<(usize, &Played, &Mistake)> {
    let played =
        game.iter().filter_map(|reviewed| Some((reviewed.number, reviewed.played.as_ref()?)));
    let mut mistakes: Vec<_> = played
        .filter_map(|(number, played)| Some((number, played, played.mistake.as_ref()?)))
        .collect();
    mistakes.sort_by(|one, other| other.2.loss.total_cmp(&one.2.loss));
    mistakes.truncate(BIGGEST);
    mistakes
}
