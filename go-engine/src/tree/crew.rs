//! The threads of a search, which grow one tree together.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use go_core::{Backend, BackendError, Batch, Summary, Team};

use super::pool::{NodeId, Pool};
use super::progress::Progress;
use super::round::Round;
use super::tuning::{BATCH, LARGE_BATCH};
use crate::request::Request;
use crate::{EngineError, Settings};

/// The pass gets at least one in this many playouts when it is in question, so that it can be compared.
const PASS_SHARE: u64 = 32;

/// Searches from `root` until `progress` says to stop.
pub(super) fn run(
    backend: &mut dyn Backend,
    pool: &Pool,
    root: NodeId,
    settings: &Settings,
    request: &Request<'_>,
    progress: Progress,
) -> Result<Progress, EngineError> {
    let crew = Crew { pool, root, settings, request, progress: Mutex::new(progress) };
    // A device that fails may hand over to a team in mid-search.
    let mut round = crew.new_round();
    loop {
        if let Some(team) = backend.team() {
            crew.work_as(team)?;
            break;
        }
        let batch = if backend.wants_large_batches() { LARGE_BATCH } else { BATCH };
        if !crew.play(&mut round, batch, 1, |batch, visit| backend.summarize(batch, visit))? {
            break;
        }
    }
    Ok(crew.progress.into_inner().unwrap_or_else(PoisonError::into_inner))
}

struct Crew<'a> {
    pool: &'a Pool,
    root: NodeId,
    settings: &'a Settings,
    request: &'a Request<'a>,
    progress: Mutex<Progress>,
}

impl<'a> Crew<'a> {
    fn new_round(&self) -> Round<'a> {
        Round::new(self.pool, self.request.game.size(), self.request.komi)
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work_as(&self, Team { runner, threads }: Team<'_>) -> Result<(), EngineError> {
        let work = || {
            let mut round = self.new_round();
            let summarize = |batch: &Batch<'_>, visit: &mut dyn FnMut(u64, &Summary)| {
                runner.for_each(batch, &mut |one| visit(batch.place_of(one), &one.summary()));
                Ok(())
            };
            while self.play(&mut round, BATCH, threads.get(), summarize)? {}
            Ok(())
        };
        thread::scope(|scope| {
            // If the system refuses a thread, the others take its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let wanted = (1..threads.get()).take_while(|_| self.progress().is_open());
            let helpers: Vec<_> = wanted.map_while(spawn).collect();
            work()?;
            helpers.into_iter().try_for_each(|helper| {
                helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
            })
        })
    }

    /// Plays a round, unless the search is over, and says whether it did.
    fn play(
        &self,
        round: &mut Round<'_>,
        usual_batch: u32,
        threads: usize,
        summarize: impl FnOnce(&Batch<'_>, &mut dyn FnMut(u64, &Summary)) -> Result<(), BackendError>,
    ) -> Result<bool, EngineError> {
        let Self { settings, request, root, .. } = *self;
        let leaves =
            settings.batch.map_or(usual_batch, |batch| batch.clamp(1, Settings::MAX_BATCH));
        let mut progress = self.progress();
        let Some(order) = progress.order(leaves, threads) else { return Ok(false) };
        let tries_pass = request.may_pass && progress.pass_playouts() < order.first / PASS_SHARE;
        drop(progress);

        round.choose(root, order.leaves, order.playouts_per_leaf, tries_pass);
        let batch = Batch::new(&round.jobs)?.with_policy(settings.policy).with_komi(request.komi);
        let first_index = request.first_index().wrapping_add(order.first);
        let batch = batch.with_seed(settings.seed).with_first_index(first_index).with_first_plays();
        summarize(&batch, &mut |place, summary| round.summaries[place as usize] = *summary)?;
        round.record(root, request.color);
        self.progress().record(round.first_moves());
        Ok(true)
    }
}
