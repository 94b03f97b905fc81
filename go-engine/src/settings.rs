//! How the engine searches, and for how long.

use std::time::Duration;

use go_core::Policy;

/// A way to share playouts among moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// Plays out every legal move equally often, and takes the best share of wins.
    #[default]
    Flat,
}

/// How the engine searches, and for how long.
///
/// A search ends at the first of its limits, and with none it gets
/// [`DEFAULT_PLAYOUTS`](Self::DEFAULT_PLAYOUTS). Every candidate gets at least one playout, whatever
/// the limits. Without a time limit, a search repeats exactly on any backend and thread count.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How playouts are shared among moves.
    pub search: Search,
    /// How playouts choose their moves.
    pub policy: Policy,
    /// The most playouts for a move.
    pub playouts: Option<u64>,
    /// The most playouts for each candidate, in flat search.
    pub playouts_per_candidate: Option<u64>,
    /// The most time for a move.
    pub time: Option<Duration>,
    /// The seed of every search.
    pub seed: u64,
    /// The engine resigns when it is sure that its best move wins less often than this. With 0 it
    /// never does.
    pub resign_below: f64,
}

impl Settings {
    /// The playouts for a move when no limit is set.
    pub const DEFAULT_PLAYOUTS: u64 = 400_000;
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            search: Search::default(),
            policy: Policy::Uniform,
            playouts: None,
            playouts_per_candidate: None,
            time: None,
            seed: 0,
            resign_below: 0.03,
        }
    }
}
