//! The threads of a search, which grow one tree together, a round at a time.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use go_core::Team;

use super::load::Load;
use super::pool::{NodeId, Pool};
use super::round::Round;
use super::schedule::Schedule;
use super::sharing::Sharing;
use super::tuning::LARGE_BATCH;
use crate::evaluate::Failover;
use crate::evaluate::playouts::{self, BatchStatus, Executor};
use crate::search::{Request, RootView, on_threads, threads_for_device};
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
    // If a device fails in mid-search, its spare finishes the search.
    if !shared.run_on_queue(backend)? && !shared.run_in_turns(backend)? {
        shared.run_on_team(backend)?;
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

    /// Searches through the backend's queue, if it has one. Says whether that finished the search.
    fn run_on_queue(&self, backend: &mut Failover) -> Result<bool, EngineError> {
        let Some(queue) = backend.current.queue() else { return Ok(false) };
        let (cores, threads) = (backend.cores(), threads_for_device(backend.cores()));
        let (size, limit) = (self.request.game.size(), self.schedule().limit);
        let load = Load::on_queue(self.settings, size, limit, (cores.get(), threads.get()));
        if load.playouts_per_leaf == 1 {
            return Ok(false);
        }
        let has_failed = AtomicBool::new(false);
        let work = || {
            let (mut round, mut executor) = (self.new_round(), Executor::Queue(queue));
            let mut run = || self.run_round(&mut round, &mut executor, load, threads.get());
            while !has_failed.load(Relaxed) {
                if !run().inspect_err(|_| has_failed.store(true, Relaxed))? {
                    break;
                }
            }
            Ok(())
        };
        match on_threads(threads, || self.schedule().is_open(), work) {
            Err(EngineError::Backend(error)) => backend.recover(error)?,
            outcome => return outcome.map(|()| true),
        }
        self.schedule().restart();
        Ok(false)
    }

    /// Searches with one round at a time, while the backend has no threads. Says whether that finished the search.
    fn run_in_turns(&self, backend: &mut Failover) -> Result<bool, EngineError> {
        let mut round = self.new_round();
        while backend.current.team().is_none() {
            let load = match backend.current.wants_large_batches() {
                true => Load::new(self.settings, LARGE_BATCH),
                false => Load::on_lanes(self.settings, self.request.game.size()),
            };
            let mut executor = Executor::Device { backend, is_timed: self.request.time.is_some() };
            if !self.run_round(&mut round, &mut executor, load, 1)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn run_on_team(&self, backend: &Failover) -> Result<(), EngineError> {
        let Some(Team { runner, threads }) = backend.current.team() else { return Ok(()) };
        let load = Load::on_lanes(self.settings, self.request.game.size());
        let work = || {
            let (mut round, mut executor) = (self.new_round(), Executor::Thread(runner));
            while self.run_round(&mut round, &mut executor, load, threads.get())? {}
            Ok(())
        };
        on_threads(threads, || self.schedule().is_open(), work)
    }

    /// Runs one round, unless the search is over, and says whether to try another.
    fn run_round(
        &self,
        round: &mut Round<'_>,
        executor: &mut Executor<'_>,
        load: Load,
        threads: usize,
    ) -> Result<bool, EngineError> {
        let Self { settings, request, root, .. } = *self;
        let Some(plan) = self.schedule().plan_round(load, threads) else { return Ok(false) };
        let playouts = plan.first + u64::from(plan.leaves * plan.playouts_per_leaf);

        round.select(root, &plan);
        let batch = playouts::batch(&round.jobs, request, settings, plan.first)?.with_first_plays();
        let started = matches!(executor, Executor::Queue(_)).then(Instant::now);
        match executor.evaluate(&batch, load.playouts_per_leaf > 1, &mut round.results) {
            Ok(BatchStatus::Played) => {
                round.back_up(root, request.color);
                let mut schedule = self.schedule();
                schedule.record(round.first_moves());
                started.inspect(|started| schedule.latency = started.elapsed());
            }
            status => {
                round.abandon(root);
                self.schedule().abandon(&plan);
                status?;
                self.schedule().restart();
            }
        }

        let candidates = &|| super::candidates(request, &self.schedule().by_edge);
        let follow_up = &|first| super::follow_up(self.pool, root, first);
        let analysis = &|| Analysis::so_far(request, candidates(), follow_up);
        // Other workers know nothing of restrictions.
        let sharing = Some(Sharing { pool: self.pool, root, playouts })
            .filter(|_| request.restrictions.is_empty());
        Ok(request.should_continue(&RootView { candidates, analysis, sharing }))
    }
}
