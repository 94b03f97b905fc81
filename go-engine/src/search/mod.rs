//! The searches, and what they are asked.
//!
//! [`puct`] grows a tree on an evaluator, and [`uct`] on playouts. [`flat`] gives every move the same number
//! of playouts. [`merging`] runs a search beside those of other threads or machines.

mod flat;
pub(crate) mod merging;
pub(crate) mod puct;
mod request;
mod restrictions;
mod uct;

use std::num::NonZeroUsize;
use std::{panic, thread};

use go_core::{Move, Size};

use crate::evaluate::Failover;
use crate::{Analysis, Candidate, EngineError, Evaluator, Level, Search, Settings};
use puct::PuctSearch;
pub(crate) use request::{Observer, Purpose, Request, RootView, SearchResult};
pub(crate) use restrictions::Restrictions;

/// What an engine searches with, and the trees that it keeps from move to move.
pub(crate) struct Searcher {
    pub(crate) backend: Failover,
    pub(crate) puct: Option<PuctSearch>,
    tree: uct::Tree,
}

impl Searcher {
    pub(crate) fn new(backend: Failover) -> Self {
        Self { backend, puct: None, tree: uct::Tree::new() }
    }

    pub(crate) fn evaluator_on(&self, size: Size, settings: &Settings) -> Option<&dyn Evaluator> {
        let evaluator = &*self.puct.as_ref()?.evaluator;
        (evaluator.suits(size) || settings.level < Level::FULL).then_some(evaluator)
    }

    /// The root's moves and their priors, if the last search had an evaluator.
    pub(crate) fn priors(&self) -> &[(Move, f32)] {
        self.puct.as_ref().map_or(&[], PuctSearch::priors)
    }

    pub(crate) fn search(
        &mut self,
        settings: &Settings,
        request: &Request<'_>,
    ) -> Result<SearchResult, EngineError> {
        let is_wanted = self.evaluator_for(settings, request).is_some();
        match &mut self.puct {
            Some(puct) if is_wanted => return puct.search(self.backend.cores(), settings, request),
            Some(puct) => puct.forget(),
            None => {}
        }
        self.play_out(settings, request)
    }

    /// The evaluator, if `request` is to be searched with it. A move from playouts is better than a loss on time.
    pub(crate) fn evaluator_for(
        &self,
        settings: &Settings,
        request: &Request<'_>,
    ) -> Option<&dyn Evaluator> {
        let (size, puct) = (request.game.size(), self.puct.as_ref()?);
        self.evaluator_on(size, settings)
            .filter(|_| !request.time.is_some_and(|time| puct.is_too_slow(size, time)))
    }

    /// Searches with playouts, even if there is an evaluator.
    pub(crate) fn play_out(
        &mut self,
        settings: &Settings,
        request: &Request<'_>,
    ) -> Result<SearchResult, EngineError> {
        match settings.search {
            Search::Flat => flat::search(&mut self.backend, settings, request),
            Search::Mcts => self.tree.search(&mut self.backend, settings, request),
        }
    }

    /// The analysis of the last search, which found `candidates`.
    pub(crate) fn analysis(
        &self,
        settings: &Settings,
        request: &Request<'_>,
        candidates: &[Candidate],
    ) -> Analysis {
        let follow_up = |first| match settings.search {
            Search::Flat => Vec::new(),
            Search::Mcts => self.tree.follow_up(first),
        };
        let evaluated = self.puct.as_ref().and_then(|puct| puct.analysis(request));
        evaluated.unwrap_or_else(|| Analysis::of_playouts(request, candidates, &follow_up))
    }

    pub(crate) fn forget(&mut self) {
        self.tree.forget();
        self.puct.iter_mut().for_each(PuctSearch::forget);
    }
}

/// A thread sleeps while a device has its batch, so each core gets this many threads, to keep both busy.
const THREADS_PER_CORE: NonZeroUsize = NonZeroUsize::new(3).unwrap();

/// The threads of a search on a device. One core gets one thread, so that its search repeats.
fn threads_for_device(cores: NonZeroUsize) -> NonZeroUsize {
    if cores.get() == 1 { cores } else { cores.saturating_mul(THREADS_PER_CORE) }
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
