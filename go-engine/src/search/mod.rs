//! The searches, and what they are asked.
//!
//! [`uct`] grows a tree on playouts, and [`flat`] gives every move the same number of them. [`merging`] runs
//! either beside the searches of other threads or machines.

mod flat;
pub(crate) mod merging;
mod request;
mod uct;

use std::num::NonZeroUsize;
use std::{panic, thread};

use go_core::Move;

use crate::evaluate::Failover;
use crate::{EngineError, Search, Settings};
pub(crate) use request::{Observer, Purpose, Request, RootView, SearchResult};

/// What an engine searches with, and the tree that it keeps from move to move.
pub(crate) struct Searcher {
    pub(crate) backend: Failover,
    tree: uct::Tree,
}

impl Searcher {
    pub(crate) fn new(backend: Failover) -> Self {
        Self { backend, tree: uct::Tree::new() }
    }

    pub(crate) fn search(
        &mut self,
        settings: &Settings,
        request: &Request<'_>,
    ) -> Result<SearchResult, EngineError> {
        match settings.search {
            Search::Flat => flat::search(&mut self.backend, settings, request),
            Search::Mcts => self.tree.search(&mut self.backend, settings, request),
        }
    }

    /// The principal variation after the move `first`, in the last search.
    pub(crate) fn follow_up(&self, settings: &Settings, first: Move) -> Vec<Move> {
        match settings.search {
            Search::Flat => Vec::new(),
            Search::Mcts => self.tree.follow_up(first),
        }
    }

    pub(crate) fn forget(&mut self) {
        self.tree.forget();
    }
}

/// Runs `work` on this thread and on up to `threads - 1` more, which start only while `is_open`.
fn on_threads(
    threads: NonZeroUsize,
    is_open: impl Fn() -> bool,
    work: impl Fn() -> Result<(), EngineError> + Sync,
) -> Result<(), EngineError> {
    thread::scope(|scope| {
        // If the system refuses a thread, the others take its share.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let helpers: Vec<_> =
            (1..threads.get()).take_while(|_| is_open()).map_while(spawn).collect();
        work()?;
        helpers.into_iter().try_for_each(|helper| {
            helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    })
}
