//! The search on many threads.

mod auto;
mod deepening;
mod memory;
mod report;
mod settings;
mod split;
pub mod trace;

pub use settings::{Settings, Strategy};

use core::fmt;
use std::boxed::Box;
use std::sync::Arc;
use std::vec::Vec;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::search::Root;
use crate::search::depth_first::{Searcher, TimeUp};
use crate::search::model::Model;
use crate::{Board, Depth, Direction, Evaluation, Evaluator, Heuristic, WideBoard};
use deepening::Goal;
use memory::Memory;
use split::Task;

/// The stack of each thread. One that waits for a task runs other tasks meanwhile, so its stack can
/// hold many expanded nodes.
const STACK_BYTES: usize = 16 << 20;

/// A player, with its threads and its cache.
///
/// ```
/// use game2048::{Game, Settings, Solver, Strategy};
///
/// let mut settings = Settings::default();
/// let auto = Solver::new(settings.clone())?;
/// settings.strategy = Strategy::Static;
/// let board = Game::new(1).board();
/// assert_eq!(auto.evaluate(board).values, Solver::new(settings)?.evaluate(board).values);
/// # Ok::<(), game2048::SolverError>(())
/// ```
pub struct Solver {
    settings: Settings,
    evaluator: Arc<dyn Evaluator + Send>,
    pool: Option<ThreadPool>,
    memory: Memory,
}

/// Why a [`Solver`] could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolverError {
    /// The system refused this many bytes.
    #[error("cannot get {} MiB of memory for the cache", .0 >> 20)]
    Memory(usize),
    /// The system refused a thread.
    #[error("cannot start the threads")]
    Threads(#[source] Box<dyn core::error::Error + Send + Sync>),
    /// The evaluator's [range](Evaluator::range) cannot be used.
    #[error("an evaluator's range must be finite, and must end above its start")]
    Range,
}

impl Solver {
    /// A solver with the [`Heuristic`].
    pub fn new(settings: Settings) -> Result<Self, SolverError> {
        Self::with_evaluator(settings, Arc::new(Heuristic))
    }

    /// Starts the threads. It takes most of the cache's memory only when a search is deep enough.
    pub fn with_evaluator(
        settings: Settings,
        evaluator: Arc<dyn Evaluator + Send>,
    ) -> Result<Self, SolverError> {
        let model =
            Model::new(settings.mode, settings.four_odds, &*evaluator).ok_or(SolverError::Range)?;
        let Settings { memory: bytes, strategy, threads, depth, .. } = settings;
        let threads = if strategy == Strategy::Sequential { 1 } else { threads.get() };
        let memory = Memory::new(bytes, strategy, threads, model.first_cached_depth(), depth)
            .ok_or(SolverError::Memory(bytes))?;
        let mut solver = Self { settings, evaluator, pool: None, memory };
        if solver.is_parallel() && solver.settings.reuses_threads {
            let pool = solver.new_pool().map_err(|error| SolverError::Threads(error.into()))?;
            solver.pool = Some(pool);
        }
        Ok(solver)
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Values the four moves.
    pub fn evaluate(&self, board: Board) -> Evaluation {
        self.evaluate_while(board, || true).expect("nothing stops it")
    }

    /// Values the four moves, unless `go_on` returns false first. The search's threads call it often. A search with a
    /// time limit still answers if it has finished one depth.
    pub fn evaluate_while(
        &self,
        board: Board,
        go_on: impl Fn() -> bool + Sync,
    ) -> Option<Evaluation> {
        let model = self.model();
        self.deepen(Root::new(board, &model), &model, Goal::Values, &go_on)
    }

    /// Values the four moves of a wide board, by searching its [narrow form](WideBoard::narrow).
    pub fn evaluate_wide(&self, board: WideBoard) -> Evaluation {
        let model = self.model();
        self.deepen(Root::wide(board, &model), &model, Goal::Values, &|| true)
            .expect("nothing stops it")
    }

    /// The best move and the nodes that it took, or `None` if the game is over. A forced move
    /// needs no search, and an evaluator that prunes rules out the moves that a shallow search finds clearly worse,
    /// unless a depth is the only limit.
    pub fn choose(&self, board: Board) -> Option<(Direction, u64)> {
        let model = self.model();
        self.choose_at(Root::new(board, &model), &model)
    }

    /// The best move of a wide board and the nodes that it took, or `None` if the game is over.
    pub fn choose_wide(&self, board: WideBoard) -> Option<(Direction, u64)> {
        let model = self.model();
        self.choose_at(Root::wide(board, &model), &model)
    }

    /// Runs `work` on one of the solver's threads, so that the searches in it start at once. A
    /// search from any other thread must first wake the pool, which takes as long as a small
    /// search.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    fn model(&self) -> Model<'_> {
        Model::new(self.settings.mode, self.settings.four_odds, &*self.evaluator)
            .expect("an evaluator's range does not change")
    }

    fn is_parallel(&self) -> bool {
        match self.settings.strategy {
            Strategy::Sequential => false,
            Strategy::Auto => self.settings.threads.get() > 1,
            Strategy::Naive | Strategy::Dynamic | Strategy::Static => true,
        }
    }

    fn new_pool(&self) -> Result<ThreadPool, ThreadPoolBuildError> {
        ThreadPoolBuilder::new()
            .num_threads(self.settings.threads.get())
            .stack_size(STACK_BYTES)
            .build()
    }

    fn search(
        &self,
        root: Root,
        depth: Depth,
        model: &Model<'_>,
        is_time_up: &(dyn Fn() -> bool + Sync),
    ) -> Result<Evaluation, TimeUp> {
        let Settings { strategy, threads, pads_results, .. } = self.settings;
        let mut roots = Task::roots(root, depth);
        // A timed search has no time to map tables, and may go very deep in a tree that has few
        // nodes.
        if self.settings.time.is_none() {
            self.memory.prepare(depth);
        }
        let caches = self.memory.caches(depth);
        let searchers: Vec<_> =
            caches.iter().map(|cache| Searcher { model, cache, is_time_up, slides: 0 }).collect();

        let is_worth_sharing = strategy != Strategy::Auto || auto::is_worth_sharing(&roots);
        let wants_pool = self.is_parallel() && is_worth_sharing && depth.0 > 0;
        // If the system refuses new threads, this one finds the same answer.
        let own_pool = (wants_pool && self.pool.is_none()).then(|| self.new_pool().ok()).flatten();
        let Some(pool) = self.pool.as_ref().or(own_pool.as_ref()).filter(|_| wants_pool) else {
            return root.search(depth, searchers[0]);
        };
        pool.install(|| match strategy {
            Strategy::Auto | Strategy::Sequential => {
                auto::run(&mut roots, &searchers, threads.get())
            }
            Strategy::Naive => report::naive(&mut roots, &searchers),
            Strategy::Dynamic => report::dynamic(&mut roots, &searchers),
            Strategy::Static => report::first_level(&mut roots, &searchers, pads_results),
        });
        Task::evaluation(&roots, root, depth, model)
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Solver").field("settings", &self.settings).finish_non_exhaustive()
    }
}
