//! What a search is asked, and what it answers.

use std::time::Duration;

use go_core::{Batch, BatchError, Color, Game, Job, Komi, Move};

use crate::{Analysis, Candidate, Settings, turn};

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) game: &'a Game,
    pub(crate) color: Color,
    pub(crate) komi: Komi,
    pub(crate) time: Option<Duration>,
    /// Whether the game is so far on that a pass is in question.
    pub(crate) may_pass: bool,
    pub(crate) purpose: Purpose,
    /// Is shown the root after each round, and says whether to go on.
    pub(crate) watch: Option<Watch<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Only the best move matters, so the search ends once that cannot change.
    Move,
    /// Every move's totals matter, to a reader or to a team.
    Totals,
    /// The same, until the watch says to stop, which it must be able to do at short notice. A second
    /// search of one position goes on from the first.
    Pondering,
}

pub(crate) type Watch<'a> = &'a (dyn Fn(&Glimpse<'_>) -> bool + Sync);

/// Is offered the analysis so far, and says whether to go on.
pub(crate) type Observer<'a> = &'a (dyn Fn(&dyn Fn() -> Analysis) -> bool + Sync);

/// A search's root. Nothing is gathered until it is asked for.
pub(crate) struct Glimpse<'a> {
    /// In no order.
    pub(crate) candidates: &'a dyn Fn() -> Vec<Candidate>,
    /// The moves that are expected after a candidate.
    pub(crate) follow_up: &'a dyn Fn(Move) -> Vec<Move>,
}

impl<'a> Request<'a> {
    pub(crate) fn new(game: &'a Game, color: Color, komi: Komi, purpose: Purpose) -> Self {
        let may_pass = turn::may_pass(game, color);
        Self { game, color, komi, time: None, may_pass, purpose, watch: None }
    }

    /// Gives `search` this request, with a watch that shows its analysis to `observer`.
    pub(crate) fn observed<T>(
        self,
        observer: Observer<'_>,
        search: impl FnOnce(Request<'_>) -> T,
    ) -> T {
        let watch = |glimpse: &Glimpse<'_>| observer(&|| Analysis::so_far(&self, glimpse));
        search(Request { watch: Some(&watch), ..self })
    }

    /// Whether the watch, if there is one, still wants the search.
    pub(crate) fn is_wanted(&self, glimpse: &Glimpse<'_>) -> bool {
        self.watch.is_none_or(|watch| watch(glimpse))
    }

    /// Every legal move, and then the pass.
    pub(crate) fn moves(&self) -> Vec<Move> {
        self.game.legal_points(self.color).iter().map(Move::Play).chain([Move::Pass]).collect()
    }

    /// The most playouts for a search among so many `candidates`.
    pub(crate) fn playout_limit(&self, settings: &Settings, candidates: usize) -> u64 {
        if self.purpose == Purpose::Pondering {
            return u64::MAX;
        }
        let for_all =
            settings.playouts_per_candidate.map(|each| each.saturating_mul(candidates as u64));
        let unlimited = settings.unlimited_playouts(self.time);
        [settings.playouts, for_all].into_iter().flatten().min().unwrap_or(unlimited).max(1)
    }

    /// The batch of `jobs` that follows the search's first `done` playouts.
    pub(crate) fn batch<'j>(
        &self,
        jobs: &'j [Job],
        settings: &Settings,
        done: u64,
    ) -> Result<Batch<'j>, BatchError> {
        // Each move of a game gets other random numbers.
        let first_index = ((self.game.move_count() as u64) << 40).wrapping_add(done);
        let batch = Batch::new(jobs)?.with_policy(settings.policy).with_komi(self.komi);
        Ok(batch.with_seed(settings.seed).with_first_index(first_index))
    }
}

pub(crate) struct Findings {
    /// Every legal move and the pass, best first.
    pub(crate) candidates: Vec<Candidate>,
    /// How many of their playouts an earlier search made.
    pub(crate) reused: u64,
}
