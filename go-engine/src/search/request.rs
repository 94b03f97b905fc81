//! What a search is asked, and what it answers.

use std::time::Duration;

use go_core::{Color, Game, Komi, Move};

use crate::endgame::passing;
use crate::{Analysis, Candidate, Settings};

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) game: &'a Game,
    pub(crate) color: Color,
    pub(crate) komi: Komi,
    pub(crate) time: Option<Duration>,
    /// Whether the game is late enough for the engine to consider a pass.
    pub(crate) may_pass: bool,
    pub(crate) purpose: Purpose,
    pub(crate) monitor: Option<Monitor<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Only the best move matters, so the search ends once that cannot change.
    Move,
    /// Every move's totals matter, to a reader or to a team.
    Totals,
    /// The search has no limits, and runs in short rounds until the monitor stops it. A second search of
    /// the same position goes on with the first one's tree.
    Pondering,
}

/// Sees the root after each round, and says whether to go on.
pub(crate) type Monitor<'a> = &'a (dyn Fn(&RootView<'_>) -> bool + Sync);

/// Gets a function that gives the analysis so far, and says whether to go on.
pub(crate) type Observer<'a> = &'a (dyn Fn(&dyn Fn() -> Analysis) -> bool + Sync);

/// The root of a running search. Its parts are functions, so they cost nothing until they are called.
pub(crate) struct RootView<'a> {
    /// In no order.
    pub(crate) candidates: &'a dyn Fn() -> Vec<Candidate>,
    /// The moves that are expected after a candidate.
    pub(crate) follow_up: &'a dyn Fn(Move) -> Vec<Move>,
}

impl<'a> Request<'a> {
    pub(crate) fn new(game: &'a Game, color: Color, komi: Komi, purpose: Purpose) -> Self {
        let may_pass = passing::may_pass(game, color);
        Self { game, color, komi, time: None, may_pass, purpose, monitor: None }
    }

    /// Calls `search` with a copy of this request that reports its analysis to `observer`.
    pub(crate) fn observed<T>(
        self,
        observer: Observer<'_>,
        search: impl FnOnce(Request<'_>) -> T,
    ) -> T {
        let monitor = |root: &RootView<'_>| observer(&|| Analysis::so_far(&self, root));
        search(Request { monitor: Some(&monitor), ..self })
    }

    /// Whether the monitor, if there is one, still wants the search.
    pub(crate) fn should_continue(&self, root: &RootView<'_>) -> bool {
        self.monitor.is_none_or(|monitor| monitor(root))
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
}

pub(crate) struct SearchResult {
    /// Every legal move and the pass, best first.
    pub(crate) candidates: Vec<Candidate>,
    /// How many of their playouts an earlier search made.
    pub(crate) reused: u64,
}
