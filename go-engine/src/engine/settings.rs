//! How the engine searches, and for how long.

use std::time::Duration;

use go_core::Policy;

use crate::{Level, Puct};

/// A way to share playouts among moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Plays out every legal move equally often, and takes the best share of wins.
    Flat,
    /// Grows a tree towards the moves that do best, and takes the one searched most.
    #[default]
    Mcts,
}

/// How the engine searches, and for how long.
///
/// A search ends at the first of its limits, and with none it gets
/// [`DEFAULT_PLAYOUTS`](Self::DEFAULT_PLAYOUTS), or under the default policy a quarter of them. It
/// always makes a few, whatever the limits.
///
/// An engine that has an [`Evaluator`](crate::Evaluator) goes by [`visits`](Self::visits) and
/// [`puct`](Self::puct), in place of `search`, `policy` and the two limits on playouts.
///
/// Without a time limit, a search repeats exactly on any backend: flat search on any number of threads,
/// and tree search on one thread with the same [`batch`](Self::batch) and
/// [`playouts_per_leaf`](Self::playouts_per_leaf), after the same earlier searches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How playouts are shared among moves.
    pub search: Search,
    /// How playouts choose their moves.
    pub policy: Policy,
    /// The most playouts for a move.
    pub playouts: Option<u64>,
    /// The most playouts for each candidate. Tree search shares their sum as it likes.
    pub playouts_per_candidate: Option<u64>,
    /// The most visits for a move with an evaluator, with those that the tree kept from earlier moves.
    /// With no limit at all, [the evaluator says](crate::Evaluator::default_visits) how many.
    pub visits: Option<u64>,
    /// The numbers that shape the search with an evaluator.
    pub puct: Puct,
    /// Below [`Level::FULL`], the engine is a weaker opponent. That needs an evaluator.
    pub level: Level,
    /// The most time for a move. Tree search stops sooner if its best move cannot change.
    pub time: Option<Duration>,
    /// The seed of every search.
    pub seed: u64,
    /// The engine resigns when it is sure that its best move wins less often than this. With 0 it
    /// never does.
    pub resign_below: f64,
    /// The leaves that each thread of a tree search evaluates at once, from 1 to
    /// [`MAX_BATCH`](Self::MAX_BATCH). Without it, the backend or the evaluator decides.
    pub batch: Option<u32>,
    /// The playouts for each leaf of a tree search, from 1 to
    /// [`MAX_PLAYOUTS_PER_LEAF`](Self::MAX_PLAYOUTS_PER_LEAF). Without it a leaf gets one, or on a GPU as many as
    /// keep that busy.
    pub playouts_per_leaf: Option<u32>,
    /// The most memory for the tree, in bytes. A playout search that fills it goes on without growing the
    /// tree, and a search with an evaluator makes its move.
    pub memory: u64,
    /// The time that each move may lose on its way to a [`Clock`](crate::Clock).
    pub lag: Duration,
    /// Whether the engine captures dead stones even after the opponent has passed, as it must where the
    /// board is counted as it stands.
    pub captures_dead_stones: bool,
}

impl Settings {
    /// The playouts for a move when no limit is set. The `Pattern` policy, whose playouts take about
    /// four times as long, gets a quarter of them.
    pub const DEFAULT_PLAYOUTS: u64 = 400_000;

    /// The most leaves in a [`batch`](Self::batch).
    pub const MAX_BATCH: u32 = 1 << 16;

    /// The most [`playouts_per_leaf`](Self::playouts_per_leaf).
    pub const MAX_PLAYOUTS_PER_LEAF: u32 = 1 << 12;

    /// Unless [`time`](Self::time) is set, no move on a clock takes longer. A correspondence clock would
    /// otherwise allow hours.
    pub const MAX_TIME_ON_CLOCK: Duration = Duration::from_secs(60);

    /// The playouts for a move that has `time`, when no count limits them.
    pub(crate) fn unlimited_playouts(&self, time: Option<Duration>) -> u64 {
        match (time, self.policy) {
            (Some(_), _) => u64::MAX,
            (None, Policy::Pattern) => Self::DEFAULT_PLAYOUTS / 4,
            (None, _) => Self::DEFAULT_PLAYOUTS,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            search: Search::default(),
            policy: Policy::Pattern,
            playouts: None,
            playouts_per_candidate: None,
            visits: None,
            puct: Puct::default(),
            level: Level::FULL,
            time: None,
            seed: 0,
            resign_below: 0.03,
            batch: None,
            playouts_per_leaf: None,
            memory: 512 << 20,
            lag: Duration::from_millis(250),
            captures_dead_stones: false,
        }
    }
}
