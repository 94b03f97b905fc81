//! Evaluates leaves by playing them out on a backend.

use go_core::{Backend, BackendError, Batch, BatchError, Job, Runner, Summary};

use super::Failover;
use crate::Settings;
use crate::search::Request;

/// The batch of `jobs` that follows a search's first `done` playouts.
pub(crate) fn batch<'j>(
    jobs: &'j [Job],
    request: &Request<'_>,
    settings: &Settings,
    done: u64,
) -> Result<Batch<'j>, BatchError> {
    // Each move of a game gets its own range of playout indices, and so other random numbers.
    let first_index = ((request.game.move_count() as u64) << 40).wrapping_add(done);
    let batch = Batch::new(jobs)?.with_policy(settings.policy).with_komi(request.area_komi());
    Ok(batch.with_seed(settings.seed).with_first_index(first_index))
}

/// Where one thread of a tree search plays its batches.
pub(crate) enum Executor<'a> {
    /// The thread's own vector lanes.
    Thread(&'a (dyn Runner + Sync)),
    /// A backend that takes whole batches, such as a GPU.
    Device { backend: &'a mut Failover, is_timed: bool },
}

/// What became of a batch.
pub(crate) enum BatchStatus {
    Played,
    /// The device failed, and the clock leaves no time to play the batch again.
    Abandoned,
}

impl Executor<'_> {
    /// Plays the batch, and puts each playout's summary at its place in `summaries`.
    pub(crate) fn evaluate(
        &mut self,
        batch: &Batch<'_>,
        summaries: &mut [Summary],
    ) -> Result<BatchStatus, BackendError> {
        match self {
            Self::Thread(runner) => {
                runner
                    .for_each_summary(batch, &mut |place, one| summaries[place as usize] = *one)?;
            }
            Self::Device { backend, is_timed } => {
                while let Err(error) = summarize(&mut *backend.current, batch, summaries) {
                    backend.recover(error)?;
                    // A batch that was sized for a GPU would overrun the clock on the spare backend.
                    if *is_timed {
                        return Ok(BatchStatus::Abandoned);
                    }
                }
            }
        }
        Ok(BatchStatus::Played)
    }
}

/// Fills `summaries`, and checks that the backend gave just one for each place.
fn summarize(
    backend: &mut dyn Backend,
    batch: &Batch<'_>,
    summaries: &mut [Summary],
) -> Result<(), BackendError> {
    summaries.iter_mut().for_each(|summary| summary.totals.playouts = 0);
    let mut given = 0;
    backend.summarize(batch, &mut |place, one| {
        given += 1;
        if let Some(summary) = summaries.get_mut(place as usize) {
            *summary = *one;
        }
    })?;
    let is_whole = given == summaries.len() && summaries.iter().all(|one| one.totals.playouts == 1);
    is_whole
        .then_some(())
        .ok_or(BackendError::Contract("the backend did not summarize each playout once"))
}
