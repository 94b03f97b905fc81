//! After a search: whether to play its best stone, pass or resign.

use std::time::Instant;

use go_core::{Backend, Board, Color, Game, Move, Point, Scoring};

use crate::endgame::last_moves::{capturing_points, safe_neutral_points, settled_points};
use crate::endgame::ownership::{OwnershipEstimate, neutral_points};
use crate::endgame::resigning::is_hopeless;
use crate::endgame::sacrifice::is_sound;
use crate::search::{Request, SearchResult};
use crate::{Candidate, Choice, EngineError, Settings};

/// Two moves are as good as each other within this share of wins and, with an evaluator, these points.
const RATE_TOLERANCE: f64 = 0.02;
const POINTS_TOLERANCE: f64 = 0.4;

/// A share of wins too large to be chance. Filling an eye or giving a group away must beat a pass by
/// this much, and so must a pass in an unsettled game beat the best stone.
const CLEAR_MARGIN: f64 = 0.1;

/// The engine leaves dead stones on the board only if its search agrees this well that it has won.
const SURE_WIN: f64 = 0.8;

/// Whether the game is late enough for `color` to consider a pass.
pub(crate) fn may_pass(game: &Game, color: Color) -> bool {
    follows_pass(game, color) || is_mostly_divided(game.board())
}

/// Whether a pass by `color` would answer the opponent's.
pub(crate) fn follows_pass(game: &Game, color: Color) -> bool {
    game.moves().next_back() == Some((!color, Move::Pass))
}

fn is_mostly_divided(board: &Board) -> bool {
    2 * neutral_points(board).len() < board.size().area()
}

pub(crate) struct MoveChooser<'a> {
    pub(crate) request: &'a Request<'a>,
    pub(crate) settings: &'a Settings,
    pub(crate) result: &'a SearchResult,
    /// Best first: the result's own, or a team's.
    pub(crate) candidates: &'a [Candidate],
    pub(crate) deadline: Option<Instant>,
}

impl<'a> MoveChooser<'a> {
    /// Returns the choice, the move that it would play if it did not resign, and that move's win rate.
    pub(crate) fn decide(
        &self,
        backend: &mut dyn Backend,
    ) -> Result<(Choice, Move, f64), EngineError> {
        let Request { game, color, may_pass, .. } = *self.request;
        let stone = if self.pass().is_none() {
            self.candidates.first()
        } else if game.rules().scoring == Scoring::Territory && may_pass && !self.must_capture() {
            self.stone_under_territory(&self.estimate(backend)?)
        } else {
            self.stone_under_area(backend)?
        };
        let Some(stone) = stone else {
            return Ok((Choice::Move(Move::Pass), Move::Pass, self.pass_rate()));
        };
        // A stone that only captures dead ones may have had no visit, and changes nothing.
        let is_unvisited = self.result.is_evaluated && stone.totals.playouts == 0;
        let rate = if is_unvisited { &self.candidates[0] } else { stone }.win_rate(color);
        let (best_rate, threshold) = (rate.max(self.pass_rate()), self.settings.resign_below);
        let resigns =
            is_hopeless(self.request, stone, best_rate, self.result.is_evaluated, threshold);
        Ok((if resigns { Choice::Resign } else { Choice::Move(stone.play) }, stone.play, rate))
    }

    /// The stone to play where one inside a settled area costs nothing, or `None` to pass.
    fn stone_under_area(
        &self,
        backend: &mut dyn Backend,
    ) -> Result<Option<&'a Candidate>, EngineError> {
        let Request { game, color, komi, may_pass, .. } = *self.request;
        let Some(stone) = self.best_stone(|_, _| true) else { return Ok(None) };
        let ends_game = follows_pass(game, color);
        if !game.rules().friendly_pass {
            // The board will be counted as it stands, and after our pass the opponent can have it counted.
            let lead = game.board().score(komi).lead(color);
            if ends_game && lead > 0.0 {
                return Ok(None);
            } else if lead <= 0.0 && stone.win_rate(color) > CLEAR_MARGIN {
                return Ok(Some(stone));
            }
        }
        if !ends_game && self.pass_clearly_beats(stone) {
            return Ok(None);
        }
        // An ownership estimate costs playouts, so none is made until the game nears its end.
        let is_pass_as_good = self.pass().is_some_and(|pass| self.is_as_good(pass, stone));
        if !(ends_game || (may_pass && is_pass_as_good)) {
            return Ok(Some(stone));
        }
        let estimate = self.estimate(backend)?;
        let lead = estimate.cleared().score(komi).lead(color);
        let passes = if !estimate.is_finished_for(color) {
            ends_game && !self.must_capture() && self.has_sure_win(&estimate, lead, stone)
        } else if ends_game && lead <= 0.0 {
            stone.win_rate(color) < 0.5 && estimate.is_secure()
        } else {
            estimate.is_secure()
        };
        if passes {
            return Ok(None);
        }
        // To an evaluator all moves of a settled game look alike, so it would not get on with the capturing.
        let is_settled =
            self.result.is_evaluated && is_pass_as_good && estimate.has_closed_borders();
        let captures = capturing_points(&estimate, game.board(), color);
        let is_capture = |one: &Candidate, point| {
            captures.contains(point) && (one.totals.playouts == 0 || self.is_as_good(one, stone))
        };
        Ok(is_settled.then(|| self.best_stone(is_capture)).flatten().or(Some(stone)))
    }

    /// The stone to play where one inside a settled area costs a point, or `None` to pass.
    fn stone_under_territory(&self, estimate: &OwnershipEstimate) -> Option<&'a Candidate> {
        let Request { game, color, komi, .. } = *self.request;
        let (pass, neutral) = (self.pass()?, safe_neutral_points(estimate, game.board(), color));
        let is_closed = estimate.has_closed_borders() && estimate.is_secure();
        let settled = settled_points(estimate);
        if self.result.is_evaluated {
            // An evaluator knows what a stone costs. It is only kept from moves that gain nothing.
            let is_worthwhile = |one: &Candidate, point| match is_closed {
                true if neutral.contains(point) => self.is_as_good(one, pass),
                true => !self.is_as_good(pass, one),
                false => !settled.contains(point) || !self.is_as_good(pass, one),
            };
            return self
                .best_stone(|one, point| one.totals.playouts > 0 && is_worthwhile(one, point))
                .or_else(|| self.best_stone(|_, point| !is_closed && !settled.contains(point)));
        }

        // Playouts count by area, so they do not see that the stone could turn a narrow win into a loss.
        let is_narrow_win = is_closed && {
            let lead = estimate.count(game, komi).score.lead(color);
            lead > 0.0 && lead <= 1.0
        };
        let free = if is_closed { neutral } else { !settled };
        let is_needed = |one: &Candidate| !is_narrow_win && self.clearly_beats_pass(one);
        let stone = self.best_stone(|one, point| free.contains(point) || is_needed(one))?;
        (!self.pass_clearly_beats(stone) || (!is_closed && follows_pass(game, color)))
            .then_some(stone)
    }

    /// The best stone that is `wanted`. It fills no eye and gives no group away, unless the search insists.
    fn best_stone(&self, wanted: impl Fn(&Candidate, Point) -> bool) -> Option<&'a Candidate> {
        let (board, color) = (self.request.game.board(), self.request.color);
        let eyes = board.eyes(color);
        // An evaluator's first choice is trusted, since it knows sacrifices that `is_sound` does not.
        let is_trusted = |one: &Candidate| {
            self.result.is_evaluated
                && one.play == self.candidates[0].play
                && !self.pass().is_some_and(|pass| self.is_as_good(pass, one))
        };
        self.candidates.iter().find(|one| {
            one.play.point().is_some_and(|point| {
                let is_sensible = || !eyes.contains(point) && is_sound(board, color, point);
                wanted(one, point)
                    && (is_trusted(one) || self.clearly_beats_pass(one) || is_sensible())
            })
        })
    }

    /// Whether `lead` holds even if the opponent takes every neutral point.
    fn has_sure_win(&self, estimate: &OwnershipEstimate, lead: f64, stone: &Candidate) -> bool {
        stone.win_rate(self.request.color).max(self.pass_rate()) >= SURE_WIN
            && lead > neutral_points(estimate.cleared()).len() as f64
            && estimate.has_closed_borders()
            && estimate.is_secure()
    }

    fn estimate(&self, backend: &mut dyn Backend) -> Result<OwnershipEstimate, EngineError> {
        let board = self.request.game.board();
        let Some(ownership) = &self.result.ownership else {
            return OwnershipEstimate::new(backend, board, self.deadline);
        };
        let ownership = |point: Point| ownership[point.index(board.size())].into();
        Ok(OwnershipEstimate::from_ownership(board, ownership, self.deadline))
    }

    fn must_capture(&self) -> bool {
        self.settings.captures_dead_stones || !self.request.game.rules().friendly_pass
    }

    /// The pass, unless an analysis was told to avoid it.
    fn pass(&self) -> Option<&'a Candidate> {
        self.candidates.iter().find(|candidate| candidate.play == Move::Pass)
    }

    fn pass_rate(&self) -> f64 {
        self.pass().map_or(0.0, |pass| pass.win_rate(self.request.color))
    }

    fn is_as_good(&self, one: &Candidate, other: &Candidate) -> bool {
        let color = self.request.color;
        let keeps_points = || {
            one.totals.playouts > 0
                && (other.totals.playouts == 0
                    || one.lead(color) + POINTS_TOLERANCE >= other.lead(color))
        };
        one.win_rate(color) + RATE_TOLERANCE >= other.win_rate(color)
            && (!self.result.is_evaluated || keeps_points())
    }

    fn clearly_beats_pass(&self, stone: &Candidate) -> bool {
        let can_compare =
            !self.request.may_pass || self.pass().is_some_and(|pass| pass.totals.playouts > 0);
        can_compare && stone.win_rate(self.request.color) > self.pass_rate() + CLEAR_MARGIN
    }

    /// A tree search gives few visits to a poor move, so the pass needs more of them too.
    fn pass_clearly_beats(&self, stone: &Candidate) -> bool {
        self.pass().is_some_and(|pass| pass.totals.playouts >= stone.totals.playouts)
            && (stone.totals.playouts > 0 || !self.result.is_evaluated)
            && self.pass_rate() > stone.win_rate(self.request.color) + CLEAR_MARGIN
    }
}
