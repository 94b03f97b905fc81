//! What a search thinks of a position, for a person to read.

use go_core::{Color, Komi, Move, Totals};

use crate::evaluate::priors;
use crate::search::Request;
use crate::{Candidate, interval};

/// A position's value, and the lines of play behind it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The side to move.
    pub color: Color,
    /// The komi that the search played with.
    pub komi: Komi,
    /// One for each move that was visited, best first.
    pub variations: Vec<Variation>,
    /// Who will own each point, if the search had an [`Evaluator`](crate::Evaluator) that says.
    pub ownership: Option<PredictedOwnership>,
    pub(crate) root: Statistics,
    /// Black's lead by the count, if a review has found the game finished.
    pub(crate) result: Option<f64>,
}

/// A move, and how the search expects play to go on after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// The move.
    pub play: Move,
    /// The most searched answer, the answer to that, and so on. Flat search has none.
    pub follow_up: Vec<Move>,
    /// The playouts that began with the move. With an evaluator they are its visits, and the wins and
    /// the balance are rounded.
    pub totals: Totals,
    /// Black's mean lead after the move, in points and with komi.
    pub score: f64,
    /// The move's probability before the search, from 0 to 1.
    pub prior: f64,
    /// A lower confidence bound on the win rate of the side that makes the move.
    pub lower_bound: f64,
    pub(crate) statistics: Statistics,
    /// The visits after each move of the follow-up.
    pub(crate) follow_up_visits: Vec<u64>,
    pub(crate) ownership: Option<PredictedOwnership>,
}

/// An evaluator's ownership over the positions that a search visited. Both lists go by
/// [`Point::index`](go_core::Point::index).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PredictedOwnership {
    /// From 1 for Black to -1 for White.
    pub mean: Vec<f32>,
    /// The standard deviation.
    pub stdev: Vec<f32>,
}

/// The means at one node of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Statistics {
    pub(crate) visits: u64,
    pub(crate) black_win_rate: f64,
    pub(crate) score: f64,
    /// Playouts keep no squares, so they have 0.
    pub(crate) score_stdev: f64,
    pub(crate) black_utility: f64,
    /// How far the lower bound lies below the utility.
    pub(crate) utility_margin: f64,
}

impl Statistics {
    fn of(candidate: &Candidate) -> Self {
        let black_win_rate = candidate.win_rate(Color::Black);
        Self {
            visits: candidate.totals.playouts,
            black_win_rate,
            score: candidate.lead(Color::Black),
            score_stdev: 0.0,
            black_utility: 2.0 * black_win_rate - 1.0,
            utility_margin: 0.0,
        }
    }
}

impl Analysis {
    /// The analysis of a playout search, whose `candidates` come best first.
    pub(crate) fn of_playouts(
        request: &Request<'_>,
        candidates: &[Candidate],
        follow_up: &dyn Fn(Move) -> Vec<(Move, u64)>,
    ) -> Self {
        let Request { color, komi, .. } = *request;
        let prior = priors::probabilities(request.game.position().with_to_move(color));
        let variation = |candidate: &Candidate| {
            let (rate, playouts) = (candidate.win_rate(color), candidate.totals.playouts as f64);
            let mut variation =
                Variation::new(candidate, follow_up(candidate.play), prior(candidate.play));
            [variation.lower_bound, _] = interval::wilson(rate * playouts, playouts);
            variation.statistics.utility_margin = 2.0 * (rate - variation.lower_bound);
            variation
        };
        let searched = candidates.iter().filter(|candidate| candidate.totals.playouts > 0);
        let all = candidates.iter().map(|candidate| candidate.totals).sum();
        Self {
            color,
            komi,
            variations: searched.map(variation).collect(),
            ownership: None,
            result: None,
            root: Statistics::of(&Candidate::played_out(Move::Pass, all, request.area_komi())),
        }
    }

    /// The analysis of a playout search that is under way. `candidates` come in any order.
    pub(crate) fn so_far(
        request: &Request<'_>,
        mut candidates: Vec<Candidate>,
        follow_up: &dyn Fn(Move) -> Vec<(Move, u64)>,
    ) -> Self {
        Candidate::rank(&mut candidates, request.color);
        Self::of_playouts(request, &candidates, follow_up)
    }

    /// `color`'s chance to win after the best move.
    pub fn win_rate(&self, color: Color) -> f64 {
        match self.result.map(|lead| lead * f64::from(crate::evaluate::sign(color))) {
            Some(0.0) => 0.5,
            Some(lead) => f64::from(lead > 0.0),
            None => self.variations.first().map_or(0.5, |best| best.win_rate(color)),
        }
    }

    /// Black's mean lead in points after the best move, komi included.
    pub fn score(&self) -> f64 {
        self.result.unwrap_or_else(|| self.variations.first().map_or(0.0, |best| best.score))
    }
}

impl Variation {
    /// `follow_up` has the visits after each of its moves.
    pub(crate) fn new(candidate: &Candidate, follow_up: Vec<(Move, u64)>, prior: f64) -> Self {
        let (follow_up, follow_up_visits) = follow_up.into_iter().unzip();
        let statistics = Statistics::of(candidate);
        Self {
            play: candidate.play,
            follow_up,
            totals: candidate.totals,
            score: statistics.score,
            prior,
            lower_bound: 0.0,
            statistics,
            follow_up_visits,
            ownership: None,
        }
    }

    /// The move and its follow-up.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        std::iter::once(self.play).chain(self.follow_up.iter().copied())
    }

    /// `color`'s chance to win after the move, with a draw as half a win.
    pub fn win_rate(&self, color: Color) -> f64 {
        let black = self.statistics.black_win_rate;
        if color == Color::Black { black } else { 1.0 - black }
    }
}
