//! Evaluates leaves by playing them out on a backend.

use go_core::{
    Backend, BackendError, Batch, BatchError, Job, LeafQueue, PointCounts, Runner, Size, Summary,
    Totals,
};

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
    /// A device that all threads share, such as a GPU.
    Queue(&'a (dyn LeafQueue + Sync)),
    /// A backend that takes one batch at a time.
    Device { backend: &'a mut Failover, is_timed: bool },
}

/// A batch's results, whose memory is kept for the next.
pub(crate) enum Results {
    /// Each playout's, at its place in the batch.
    Each(Vec<Summary>),
    /// Each job's, as a [`LeafQueue`] gives them.
    Summed(Vec<Totals>, Vec<PointCounts>),
}

impl Default for Results {
    fn default() -> Self {
        Self::Each(Vec::new())
    }
}

impl Results {
    fn each(&mut self, batch: &Batch<'_>) -> &mut [Summary] {
        if let Self::Summed(..) = self {
            *self = Self::default();
        }
        let Self::Each(summaries) = self else { unreachable!() };
        summaries.resize(batch.playouts() as usize, Summary::empty(Size::MIN));
        summaries
    }

    /// Has `play` fill in each job's sums, and checks them.
    fn sum(
        &mut self,
        batch: &Batch<'_>,
        play: impl FnOnce(&mut [Totals], &mut [PointCounts]) -> Result<(), BackendError>,
    ) -> Result<(), BackendError> {
        if let Self::Each(_) = self {
            *self = Self::Summed(Vec::new(), Vec::new());
        }
        let Self::Summed(totals, counts) = self else { unreachable!() };
        totals.resize(batch.jobs().len(), Totals::default());
        counts.resize(
            totals.len() * batch.size().map_or(0, PointCounts::for_each_job),
            PointCounts::default(),
        );
        play(totals, counts)?;
        BackendError::check_results(batch, totals, &[])
    }
}

/// What became of a batch.
pub(crate) enum BatchStatus {
    Played,
    /// The device failed, and the clock leaves no time to play the batch again.
    Abandoned,
}

impl Executor<'_> {
    /// Plays the batch. A thread sums each job's results if it `may_sum`, and then gives just what a queue does.
    pub(crate) fn evaluate(
        &mut self,
        batch: &Batch<'_>,
        may_sum: bool,
        results: &mut Results,
    ) -> Result<BatchStatus, BackendError> {
        match self {
            Self::Queue(queue) => {
                results.sum(batch, |totals, counts| queue.play_leaves(batch, totals, counts))?
            }
            Self::Thread(runner) if may_sum => {
                results.sum(batch, |totals, counts| runner.play_leaves(batch, totals, counts))?;
            }
            Self::Thread(runner) => {
                let summaries = results.each(batch);
                runner
                    .for_each_summary(batch, &mut |place, one| summaries[place as usize] = *one)?;
            }
            Self::Device { backend, is_timed } => {
                while let Err(error) = summarize(&mut *backend.current, batch, results.each(batch))
                {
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
