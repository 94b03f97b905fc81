//! After a search: whether to play its best stone, pass or resign.

use go_core::{Backend, Color, Game, Komi, Move};

use crate::outlook::{Outlook, neutral_points};
use crate::shape::is_sound;
use crate::{Candidate, Choice, EngineError};

/// In a settled game the engine passes first, unless that costs more than this share of wins.
const PASS_TOLERANCE: f64 = 0.02;

/// A share of wins too large to be chance. Filling an eye or giving a group away must beat a pass by
/// this much, and so must a pass in an unsettled game beat the best stone.
const CLEAR_MARGIN: f64 = 0.1;

/// Wins credited to the best move before a resignation, so that a few unlucky playouts do not cause
/// one. By the rule of three, no wins in n playouts leaves a share of up to 3/n.
const BENEFIT_OF_DOUBT: f64 = 3.0;

pub(crate) struct Turn<'a> {
    pub(crate) game: &'a Game,
    pub(crate) color: Color,
    pub(crate) komi: Komi,
    /// Best first.
    pub(crate) candidates: &'a [Candidate],
}

impl Turn<'_> {
    /// The choice, and its share of wins.
    pub(crate) fn decide(
        &self,
        backend: &mut dyn Backend,
        resign_below: f64,
    ) -> Result<(Choice, f64), EngineError> {
        let (board, color) = (self.game.board(), self.color);
        let rate = |candidate: &Candidate| candidate.totals.win_rate(color);
        let pass = self.candidates.iter().find(|candidate| candidate.play == Move::Pass);
        let (pass_rate, eyes) = (pass.map_or(0.0, rate), board.eyes(color));
        let best_stone = self.candidates.iter().find(|candidate| {
            candidate.play.point().is_some_and(|point| {
                rate(candidate) > pass_rate + CLEAR_MARGIN
                    || (!eyes.contains(point) && is_sound(board, color, point))
            })
        });
        Ok(match best_stone {
            Some(best) if !self.prefers_pass(backend, pass_rate, rate(best))? => {
                let hope =
                    rate(best).max(pass_rate) + BENEFIT_OF_DOUBT / best.totals.playouts as f64;
                (
                    if hope < resign_below { Choice::Resign } else { Choice::Move(best.play) },
                    rate(best),
                )
            }
            _ => (Choice::Move(Move::Pass), pass_rate),
        })
    }

    fn prefers_pass(
        &self,
        backend: &mut dyn Backend,
        pass_rate: f64,
        stone_rate: f64,
    ) -> Result<bool, EngineError> {
        let (board, color) = (self.game.board(), self.color);
        let ends_game = self.game.moves().next_back() == Some((!color, Move::Pass));
        if !ends_game && pass_rate > stone_rate + CLEAR_MARGIN {
            return Ok(true);
        }
        // The count of neutral points spares an outlook's playouts until the game nears its end.
        let is_cheap = pass_rate + PASS_TOLERANCE >= stone_rate
            && 2 * neutral_points(board).len() < board.size().area();
        if !ends_game && !is_cheap {
            return Ok(false);
        }
        let outlook = Outlook::new(backend, board)?;
        if !outlook.is_finished_for(color) {
            return Ok(false);
        }
        let wins_count = outlook.cleared().score(self.komi).winner() == Some(color);
        Ok(if ends_game {
            wins_count || (stone_rate < 0.5 && outlook.is_secure())
        } else {
            outlook.is_secure()
        })
    }
}
