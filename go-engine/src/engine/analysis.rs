//! What a search thinks of a position, for a person to read.

use go_core::{Color, Komi, Move, Totals};

use crate::Candidate;
use crate::evaluate::priors;
use crate::search::{Request, RootView};

/// A position's value, and the lines of play behind it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The side to move.
    pub color: Color,
    /// The komi that the search played with.
    pub komi: Komi,
    /// One for each move that had a playout, best first.
    pub variations: Vec<Variation>,
}

/// A move, and how the search expects play to go on after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// The move.
    pub play: Move,
    /// The most searched answer, the answer to that, and so on. Flat search has none.
    pub follow_up: Vec<Move>,
    /// The playouts that began with the move.
    pub totals: Totals,
    /// Black's mean lead in them, in points and with komi.
    pub score: f64,
    /// The move's probability before the search, from 0 to 1.
    pub prior: f64,
}

impl Analysis {
    /// `candidates` come best first.
    pub(crate) fn new(
        request: &Request<'_>,
        candidates: &[Candidate],
        follow_up: &dyn Fn(Move) -> Vec<Move>,
    ) -> Self {
        let prior = priors::probabilities(request.game.position().with_to_move(request.color));
        let variation = |&Candidate { play, totals }| Variation {
            play,
            follow_up: follow_up(play),
            totals,
            score: totals.mean_balance() - request.komi.get(),
            prior: prior(play),
        };
        let searched = candidates.iter().filter(|candidate| candidate.totals.playouts > 0);
        Self {
            color: request.color,
            komi: request.komi,
            variations: searched.map(variation).collect(),
        }
    }

    /// The analysis of a search that is under way.
    pub(crate) fn so_far(request: &Request<'_>, root: &RootView<'_>) -> Self {
        let mut candidates = (root.candidates)();
        Candidate::rank(&mut candidates, request.color);
        Self::new(request, &candidates, root.follow_up)
    }

    /// `color`'s share of wins after the best move.
    pub fn win_rate(&self, color: Color) -> f64 {
        self.variations.first().map_or(0.5, |best| best.totals.win_rate(color))
    }

    /// Black's mean lead in points after the best move, komi included.
    pub fn score(&self) -> f64 {
        self.variations.first().map_or(0.0, |best| best.score)
    }
}

impl Variation {
    /// The move and its follow-up.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        std::iter::once(self.play).chain(self.follow_up.iter().copied())
    }
}
