//! The threads of a search, which grow one tree together.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use go_core::{BackendError, Batch, Summary, Team};

use super::pool::{NodeId, Pool};
use super::progress::Progress;
use super::round::Round;
use super::tuning::{BATCH, LARGE_BATCH};
use crate::failover::Failover;
use crate::request::{Glimpse, Request};
use crate::{EngineError, Settings};

/// Searches from `root` until `progress` says to stop.
pub(super) fn run(
    backend: &mut Failover,
    pool: &Pool,
    root: NodeId,
    settings: &Settings,
    request: &Request<'_>,
    progress: Progress,
) -> Result<Progress, EngineError> {
    let crew = Crew { pool, root, settings, request, progress: Mutex::new(progress) };
    let mut round = crew.new_round();
    // A device that fails may hand over to a team in mid-search.
    while backend.current.team().is_none() {
        let batch = if backend.current.wants_large_batches() { LARGE_BATCH } else { BATCH };
        let summarize = |batch: &Batch<'_>, visit: Visitor<'_>| {
            while let Err(error) = backend.current.summarize(batch, visit) {
                backend.recover(error)?;
                // A round that was sized for a GPU would overrun on the spare.
                if request.time.is_some() {
                    return Ok(Fate::Abandoned);
                }
            }
            Ok(Fate::Played)
        };
        if !crew.play(&mut round, batch, 1, summarize)? {
            break;
        }
    }
    if let Some(team) = backend.current.team() {
        crew.work_as(team)?;
    }
    Ok(crew.progress.into_inner().unwrap_or_else(PoisonError::into_inner))
}

type Visitor<'a> = &'a mut dyn FnMut(u64, &Summary);

/// What became of a round's batch.
enum Fate {
    Played,
    Abandoned,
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
            let summarize = |batch: &Batch<'_>, visit: Visitor<'_>| {
                runner.for_each(batch, &mut |one| visit(batch.place_of(one), &one.summary()));
                Ok(Fate::Played)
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

    /// Plays a round, unless the search is over, and says whether to try another.
    fn play(
        &self,
        round: &mut Round<'_>,
        usual_batch: u32,
        threads: usize,
        summarize: impl FnOnce(&Batch<'_>, Visitor<'_>) -> Result<Fate, BackendError>,
    ) -> Result<bool, EngineError> {
        let Self { settings, request, root, .. } = *self;
        let leaves =
            settings.batch.map_or(usual_batch, |batch| batch.clamp(1, Settings::MAX_BATCH));
        let Some(order) = self.progress().order(leaves, threads) else { return Ok(false) };
        round.choose(root, &order);
        let batch = request.batch(&round.jobs, settings, order.first)?.with_first_plays();
        match summarize(&batch, &mut |place, summary| round.summaries[place as usize] = *summary)? {
            Fate::Played => {
                round.record(root, request.color);
                self.progress().record(round.first_moves());
            }
            Fate::Abandoned => {
                round.abandon(root);
                self.progress().abandon(&order);
            }
        }
        Ok(request.is_wanted(&Glimpse {
            candidates: &|| super::candidates(request, &self.progress().by_edge),
            follow_up: &|first| super::follow_up(self.pool, root, first),
        }))
    }
}
