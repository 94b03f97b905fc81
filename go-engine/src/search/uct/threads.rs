//! The threads of a search, which grow one tree together, a round at a time.

use std::sync::{Mutex, MutexGuard, PoisonError};

use go_core::Team;

use super::pool::{NodeId, Pool};
use super::round::Round;
use super::schedule::Schedule;
use super::tuning::{BATCH, LARGE_BATCH};
use crate::evaluate::Failover;
use crate::evaluate::playouts::{self, BatchStatus, Executor};
use crate::search::{Request, RootView, on_threads};
use crate::{Analysis, EngineError, Settings};

/// Searches from `root` until `schedule` says to stop.
pub(super) fn run(
    backend: &mut Failover,
    pool: &Pool,
    root: NodeId,
    settings: &Settings,
    request: &Request<'_>,
    schedule: Schedule,
) -> Result<Schedule, EngineError> {
    let shared = Shared { pool, root, settings, request, schedule: Mutex::new(schedule) };
    let mut round = shared.new_round();
    // If a device fails in mid-search, its spare may have threads, which then finish the search.
    while backend.current.team().is_none() {
        let batch = if backend.current.wants_large_batches() { LARGE_BATCH } else { BATCH };
        let mut executor = Executor::Device { backend, is_timed: request.time.is_some() };
        if !shared.run_round(&mut round, &mut executor, batch, 1)? {
            break;
        }
    }
    if let Some(Team { runner, threads }) = backend.current.team() {
        let work = || {
            let (mut round, mut executor) = (shared.new_round(), Executor::Thread(runner));
            while shared.run_round(&mut round, &mut executor, BATCH, threads.get())? {}
            Ok(())
        };
        on_threads(threads, || shared.schedule().is_open(), work)?;
    }
    Ok(shared.schedule.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// What the threads share.
struct Shared<'a> {
    pool: &'a Pool,
    root: NodeId,
    settings: &'a Settings,
    request: &'a Request<'a>,
    schedule: Mutex<Schedule>,
}

impl<'a> Shared<'a> {
    fn new_round(&self) -> Round<'a> {
        Round::new(
            self.pool,
            self.request.game.size(),
            self.request.area_komi(),
            self.request.restrictions,
        )
    }

    fn schedule(&self) -> MutexGuard<'_, Schedule> {
        self.schedule.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs one round, unless the search is over, and says whether to try another.
    fn run_round(
        &self,
        round: &mut Round<'_>,
        executor: &mut Executor<'_>,
        default_batch: u32,
        threads: usize,
    ) -> Result<bool, EngineError> {
        let Self { settings, request, root, .. } = *self;
        let leaves =
            settings.batch.map_or(default_batch, |batch| batch.clamp(1, Settings::MAX_BATCH));
        let Some(plan) = self.schedule().plan_round(leaves, threads) else { return Ok(false) };

        round.select(root, &plan);
        let batch = playouts::batch(&round.jobs, request, settings, plan.first)?.with_first_plays();
        match executor.evaluate(&batch, &mut round.summaries)? {
            BatchStatus::Played => {
                round.back_up(root, request.color);
                self.schedule().record(round.first_moves());
            }
            BatchStatus::Abandoned => {
                round.abandon(root);
                self.schedule().abandon(&plan);
            }
        }

        let candidates = &|| super::candidates(request, &self.schedule().by_edge);
        let follow_up = &|first| super::follow_up(self.pool, root, first);
        let analysis = &|| Analysis::so_far(request, candidates(), follow_up);
        Ok(request.should_continue(&RootView { candidates, analysis }))
    }
}
