//! Finds the mistakes of a game.

use go_core::Game;

use super::{HISTORY, Played, ReviewError, Reviewed, search};
use crate::evaluate::sign;
use crate::{Analysis, Engine, Variation};

/// A mistake loses at least this much win rate. Less is within a search's noise.
const MIN_LOSS: f64 = 0.05;

/// A move that loses `max(POINTS_FOR_EACH_LINE * the board's side, MIN_POINTS)` is a mistake too: 3 on 19x19.
const POINTS_FOR_EACH_LINE: f64 = 3.0 / 19.0;
const MIN_POINTS: f64 = 2.0;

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

impl Played {
    /// Sets what it lost, from the analyses of the positions around it.
    pub(super) fn measure(&mut self, before: &Analysis, after: &Analysis) {
        let is_best = before.variations.first().is_some_and(|best| best.play == self.play);
        // A side that moves again, as with a free handicap, gains a move that no search foresaw.
        let is_excused = is_best || after.color == self.color || self.precedes_setup;
        let lost = |drop: f64| if is_excused || drop <= 0.0 { 0.0 } else { drop };
        self.points_lost = lost(f64::from(sign(self.color)) * (before.score() - after.score()));
        self.win_rate_lost = lost(before.win_rate(self.color) - after.win_rate(self.color));
    }

    /// The engine's choice, if the win rate fell so far that this move may be a mistake.
    fn challenger<'a>(&self, before: &'a Analysis, after: &Analysis) -> Option<&'a Variation> {
        let drop = before.win_rate(self.color) - after.win_rate(self.color);
        let is_suspect = drop >= MIN_LOSS && !self.precedes_setup;
        before.variations.first().filter(|best| is_suspect && best.play != self.play)
    }
}

/// Calls `work` with each move of `game`, the analysis before it and the one after it.
fn each_move(game: &mut [Reviewed], work: impl Fn(&mut Played, &Reviewed, &Analysis)) {
    for place in 1..game.len() {
        if let [before, Reviewed { played: Some(played), analysis, .. }] =
            &mut game[place - 1..=place]
        {
            work(played, before, analysis);
        }
    }
}

pub(super) fn measure(game: &mut [Reviewed]) {
    each_move(game, |played, before, after| {
        played.measure(&before.analysis, after);
    });
}

/// Marks the measured moves that lose too much. That is for an evaluator's values, which are steady from move to move.
pub(super) fn judge(game: &mut [Reviewed]) {
    each_move(game, |played, before, _| {
        let least = (POINTS_FOR_EACH_LINE * before.board.size().get() as f64).max(MIN_POINTS);
        let (loss, points) = (played.win_rate_lost, played.points_lost);
        let better =
            before.analysis.variations.first().filter(|_| loss >= MIN_LOSS || points >= least);
        played.mistake = better.map(|better| Mistake { better: better.clone(), loss, points });
    });
}

/// The places in `game` whose moves [`find`] needs a search for.
pub(super) fn to_confirm(game: &[Reviewed]) -> Vec<usize> {
    let places = (1..).zip(game.array_windows()).filter_map(|(place, [before, after])| {
        after.played.as_ref()?.challenger(&before.analysis, &after.analysis).map(|_| place)
    });
    places.collect()
}

/// The mistake that `played`, the last move of `game`, was, if any.
///
/// A playout search favours the side to move, so a drop from one position to the next may be no one's fault. It
/// is a mistake only if the position after the better move, searched in the same way, is clearly better.
pub(super) fn find(
    engine: &mut Engine,
    game: &Game,
    played: &Played,
    before: &Analysis,
    after: &Analysis,
) -> Result<Option<Mistake>, ReviewError> {
    let Some(better) = played.challenger(before, after) else { return Ok(None) };
    let (color, mut other) = (played.color, game.recent(HISTORY + 1));
    other.undo();
    other.play(color, better.play)?;
    other.set_to_move(after.color);
    let instead = search(engine, &other, after.komi)?;
    let loss = instead.win_rate(color) - after.win_rate(color);
    let points = f64::from(sign(color)) * (instead.score() - after.score());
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
