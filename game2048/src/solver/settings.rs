//! How a [`Solver`](super::Solver) searches.

use core::fmt;
use core::num::NonZeroUsize;
use core::time::Duration;

use crate::{Depth, FourOdds, Mode};

/// How a search is shared among threads. All give the same values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Work stealing, split by the size of a subtree, with one cache for all threads.
    #[default]
    Auto,
    /// One thread.
    Sequential,
    /// A task for each direction. Each thread has its own cache, as in the next two.
    Naive,
    /// Spawns a task only while the live tasks number fewer than `2 * threads`.
    Dynamic,
    /// A task for each first-level branch: a move, a spawn and a reply. There are at most 480.
    Static,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: &[Self] =
        &[Self::Sequential, Self::Naive, Self::Dynamic, Self::Static, Self::Auto];

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Sequential => "sequential",
            Self::Naive => "naive",
            Self::Dynamic => "dynamic",
            Self::Static => "static",
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Start from the default, and set what you need. Only `mode`, `four_odds`, `depth` and `time` change values.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How much depth each spawn uses up.
    pub mode: Mode,
    /// The chance that a new tile is a 4.
    pub four_odds: FourOdds,
    /// The depth to search, or with `time` the greatest depth. If both are `None`,
    /// [`Evaluator::depth`](crate::Evaluator::depth) chooses.
    pub depth: Option<Depth>,
    /// The time for iterative deepening. The answer comes from the deepest search that finished.
    pub time: Option<Duration>,
    /// How the threads share the work.
    pub strategy: Strategy,
    /// How many threads search: all cores by default.
    pub threads: NonZeroUsize,
    /// The most bytes for the cache, over all threads: 256 MiB by default.
    pub memory: usize,
    /// If false, each search starts and ends its own threads. It exists only to measure what that
    /// costs.
    pub reuses_threads: bool,
    /// If false, the results of [`Strategy::Static`] share cache lines. It exists only to measure
    /// false sharing.
    pub pads_results: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            four_odds: FourOdds::default(),
            depth: None,
            time: None,
            strategy: Strategy::default(),
            threads: std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            memory: 256 << 20,
            reuses_threads: true,
            pads_results: true,
        }
    }
}
