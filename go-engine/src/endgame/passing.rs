//! After a search: whether to play its best stone, pass or resign.

use std::time::Instant;

use go_core::{Backend, Board, Color, Game, Move};

use crate::endgame::ownership::{OwnershipEstimate, neutral_points};
use crate::endgame::sacrifice::is_sound;
use crate::search::Request;
use crate::{Candidate, Choice, EngineError, Settings};

/// In a settled game the engine passes first, unless that costs more than this share of wins.
const PASS_TOLERANCE: f64 = 0.02;

/// A share of wins too large to be chance. Filling an eye or giving a group away must beat a pass by
/// this much, and so must a pass in an unsettled game beat the best stone.
const CLEAR_MARGIN: f64 = 0.1;

/// The engine leaves dead stones on the board only if its search agrees this well that it has won.
const SURE_WIN: f64 = 0.8;

/// The engine resigns only if `win rate + RULE_OF_THREE / playouts` is below the threshold, so that a few
/// unlucky playouts do not end the game. With no wins in `n` playouts, the 95% upper bound is `3 / n`.
const RULE_OF_THREE: f64 = 3.0;

/// White starts a handicap game far behind, and counts on mistakes. It does not resign in the first
/// `HANDICAP_PATIENCE * area` moves.
const HANDICAP_PATIENCE: f64 = 0.6;

/// Whether the game is late enough for `color` to consider a pass.
pub(crate) fn may_pass(game: &Game, color: Color) -> bool {
    follows_pass(game, color) || is_mostly_divided(game.board())
}

fn follows_pass(game: &Game, color: Color) -> bool {
    game.moves().next_back() == Some((!color, Move::Pass))
}

fn is_mostly_divided(board: &Board) -> bool {
    2 * neutral_points(board).len() < board.size().area()
}

pub(crate) struct MoveChooser<'a> {
    pub(crate) request: &'a Request<'a>,
    pub(crate) settings: &'a Settings,
    /// Best first.
    pub(crate) candidates: &'a [Candidate],
    pub(crate) deadline: Option<Instant>,
}

impl MoveChooser<'_> {
    /// Returns the choice, the move that it would play if it did not resign, and that move's win rate.
    pub(crate) fn decide(
        &self,
        backend: &mut dyn Backend,
    ) -> Result<(Choice, Move, f64), EngineError> {
        let (board, color) = (self.request.game.board(), self.request.color);
        let rate = |candidate: &Candidate| candidate.totals.win_rate(color);
        let pass = self.candidates.iter().find(|candidate| candidate.play == Move::Pass);
        let (pass_rate, eyes) = (pass.map_or(0.0, rate), board.eyes(color));
        let can_compare =
            !self.request.may_pass || pass.is_some_and(|pass| pass.totals.playouts > 0);
        let best_stone = self.candidates.iter().find(|candidate| {
            candidate.play.point().is_some_and(|point| {
                (can_compare && rate(candidate) > pass_rate + CLEAR_MARGIN)
                    || (!eyes.contains(point) && is_sound(board, color, point))
            })
        });
        // A tree search gives few playouts to a poor move, so its rate alone may be luck.
        let pass_leads = pass.zip(best_stone).is_some_and(|(pass, stone)| {
            pass.totals.playouts >= stone.totals.playouts && pass_rate > rate(stone) + CLEAR_MARGIN
        });
        Ok(match best_stone {
            Some(best) if !self.prefers_pass(backend, pass_leads, pass_rate, rate(best))? => {
                let upper_bound =
                    rate(best).max(pass_rate) + RULE_OF_THREE / best.totals.playouts as f64;
                let resigns =
                    upper_bound < self.settings.resign_below && !self.is_early_in_handicap_game();
                (
                    if resigns { Choice::Resign } else { Choice::Move(best.play) },
                    best.play,
                    rate(best),
                )
            }
            _ => (Choice::Move(Move::Pass), Move::Pass, pass_rate),
        })
    }

    fn prefers_pass(
        &self,
        backend: &mut dyn Backend,
        pass_leads: bool,
        pass_rate: f64,
        stone_rate: f64,
    ) -> Result<bool, EngineError> {
        let Request { game, color, komi, may_pass, .. } = *self.request;
        let ends_game = follows_pass(game, color);
        if !ends_game && pass_leads {
            return Ok(true);
        }
        // An ownership estimate costs playouts, so none is made until the game nears its end.
        if !(ends_game || (may_pass && pass_rate + PASS_TOLERANCE >= stone_rate)) {
            return Ok(false);
        }
        let estimate = OwnershipEstimate::new(backend, game.board(), self.deadline)?;
        let lead = estimate.cleared().score(komi).lead(color);
        if !estimate.is_finished_for(color) {
            // The win must hold even if the opponent takes every neutral point.
            return Ok(ends_game
                && !self.settings.captures_dead_stones
                && stone_rate.max(pass_rate) >= SURE_WIN
                && lead > neutral_points(estimate.cleared()).len() as f64
                && estimate.has_closed_borders()
                && estimate.is_secure());
        }
        Ok(if ends_game {
            lead > 0.0 || (stone_rate < 0.5 && estimate.is_secure())
        } else {
            estimate.is_secure()
        })
    }

    /// White gives a handicap if Black had two stones before it had one, or if komi is against it.
    fn is_early_in_handicap_game(&self) -> bool {
        let Request { game, color, komi, .. } = *self.request;
        if color == Color::Black
            || game.move_count() as f64 >= HANDICAP_PATIENCE * game.size().area() as f64
        {
            return false;
        }
        let mut earlier = game.clone();
        let has_white = |game: &Game| !game.board().stones(Color::White).is_empty();
        let white_stones = |game: &Game| {
            game.moves().any(|(color, play)| color == Color::White && play != Move::Pass)
        };
        while white_stones(&earlier) {
            earlier.undo();
        }
        komi.get() < 0.0
            || (!has_white(&earlier) && earlier.board().stones(Color::Black).len() >= 2)
    }
}
