//! Evaluates leaves by playing them out on a backend.

use go_core::{BackendError, Batch, BatchError, Job, Runner, Summary};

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
    let batch = Batch::new(jobs)?.with_policy(settings.policy).with_komi(request.komi);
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
        let mut keep = |place: u64, summary: &Summary| summaries[place as usize] = *summary;
        match self {
            Self::Thread(runner) => {
                runner.for_each(batch, &mut |one| keep(batch.place_of(one), &one.summary()));
            }
            Self::Device { backend, is_timed } => {
                while let Err(error) = backend.current.summarize(batch, &mut keep) {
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
