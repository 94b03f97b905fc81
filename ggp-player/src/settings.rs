//! What a user may choose.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use gdl::Budget;
use ggp_merge::{Rule, Weight};

/// The least memory for an interpreter, however many threads share the budget.
const MIN_INTERPRETER_BYTES: usize = 16 << 20;

/// However short a move's time is, the rules get this long to say what is legal.
const MIN_QUERY_TIME: Duration = Duration::from_secs(1);

/// Which of the `gdl` crate's reasoners plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reasoner {
    /// The interpreter until the network is ready, and throughout if it never is.
    #[default]
    Auto,
    /// The rules are never grounded.
    Interpreter,
    /// Like `Auto`, except that rules which fail to ground are an error.
    Network,
}

/// How a [`Player`](crate::Player) searches. A search ends at the first of its limits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Which reasoner plays: `Auto` by default.
    pub reasoner: Reasoner,
    /// The most playouts for a move, shared among the threads.
    pub playouts: Option<u64>,
    /// The most time for a move. Without any limit or clock it is a second. Rules that cannot give
    /// the legal moves in this time, or in a second if that is longer, are an error.
    pub time: Option<Duration>,
    /// The same seed gives the same search, provided that playouts are the only limit and grounding
    /// has ended.
    pub seed: u64,
    /// How many threads search, each with a tree of its own. The default is 1.
    pub threads: NonZeroUsize,
    /// The memory limit in bytes, 768 MiB by default: 1/2 for grounding, 1/3 for the trees, and 1/6
    /// for interpreters. When a tree is full, its search goes on.
    pub memory: usize,
    /// The most time for grounding, 20 seconds by default.
    pub grounding_time: Duration,
    /// It answers `min(lag, clock / 2)` before a game manager's clock ends. The default is 0.5 s.
    pub lag: Duration,
    /// Whether threads and workers share the tops of their trees as they search, as they do by default. If not,
    /// only their roots are merged.
    pub shares_trees: bool,
    /// How the merged searches choose a move.
    pub rule: Rule,
    /// How much each of its threads counts beside a cluster's workers.
    pub weight: Weight,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            reasoner: Reasoner::Auto,
            playouts: None,
            time: None,
            seed: 0,
            threads: NonZeroUsize::MIN,
            memory: 768 << 20,
            grounding_time: Duration::from_secs(20),
            lag: Duration::from_millis(500),
            shares_trees: true,
            rule: Rule::default(),
            weight: Weight::default(),
        }
    }
}

impl Settings {
    pub(crate) fn grounding_budget(&self) -> Budget {
        let deadline = Instant::now().checked_add(self.grounding_time);
        Budget::default().with_memory(self.memory / 2).with_deadline(deadline)
    }

    /// When to give up on the legal moves or the next state, if a move has a limit of time.
    pub(crate) fn query_deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.time?.max(MIN_QUERY_TIME))
    }

    pub(crate) fn interpreter_budget(&self) -> Budget {
        Budget::default().with_memory((self.memory / 6 / self.threads).max(MIN_INTERPRETER_BYTES))
    }

    pub(crate) fn tree_bytes(&self) -> usize {
        self.memory / 3 / self.threads
    }

    pub(crate) fn playouts_per_thread(&self) -> Option<u64> {
        self.playouts.map(|playouts| playouts.div_ceil(self.threads.get() as u64))
    }
}
