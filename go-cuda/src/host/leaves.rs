//! The leaves of a tree search, on their way through the queue.

use go_core::lanes::PackedPosition;
use go_core::{BackendError, Batch, LeafQueue, PointCounts, Policy, Totals};

use super::pipeline::{self, Device, MAX_GAMES_WITH_ENDINGS, MAX_JOBS_WITH_COUNTS, Wanted};
use super::queue::{Failure, Queue, Slot};
use crate::Kernel;
use crate::device::{JobSums, Launch, LaunchJob};

/// Plays leaves on a device, which each of the queue's slots has a handle of.
pub struct Leaves<D: Device> {
    queue: Queue<Launcher<D>>,
    kernel: Kernel,
}

struct Launcher<D> {
    device: D,
    jobs: Vec<LaunchJob>,
}

/// One thread's batch. Its games are numbered from 0.
struct Request {
    /// What the batches of a launch have in common.
    terms: (Launch, Policy),
    games: u32,
    jobs: Vec<LaunchJob>,
    sums: Vec<JobSums>,
    counts: Vec<PointCounts>,
}

impl<D: Device> Leaves<D> {
    pub fn new(handles: impl IntoIterator<Item = D>, kernel: Kernel) -> Self {
        let slots = handles.into_iter().map(|device| Launcher { device, jobs: Vec::new() });
        Self { queue: Queue::new(slots.collect()), kernel }
    }
}

impl<D: Device> LeafQueue for Leaves<D> {
    fn play_leaves(
        &self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        counts: &mut [PointCounts],
    ) -> Result<(), BackendError> {
        let Some(size) = BackendError::check_leaves(batch, totals, counts)? else { return Ok(()) };
        self.kernel.check(size, batch.policy())?;
        if batch.playouts() == 0 {
            totals.fill(Totals::default());
            counts.fill(PointCounts::default());
            return Ok(());
        }
        let (mut end, index_offset) = (0, batch.first_index());
        let jobs = Vec::from_iter(batch.jobs().iter().map(|job| {
            end += job.count;
            LaunchJob { position: PackedPosition::new(&job.position), end, index_offset }
        }));
        let terms = (pipeline::terms(batch, size, Wanted::Counts), batch.policy());
        let request =
            Request { terms, games: end as u32, jobs, sums: Vec::new(), counts: Vec::new() };
        let served = self.queue.run(request).map_err(BackendError::Failed)?;
        for ((totals, job), sums) in totals.iter_mut().zip(batch.jobs()).zip(served.sums) {
            *totals = pipeline::totals(job.count, sums);
        }
        counts.copy_from_slice(&served.counts);
        Ok(())
    }
}

impl<D: Device> Slot for Launcher<D> {
    type Request = Request;

    fn can_join(others: &[Request], next: &Request) -> bool {
        let all = others.iter().chain([next]);
        next.terms == others[0].terms
            && all.clone().map(|request| request.games).sum::<u32>() <= MAX_GAMES_WITH_ENDINGS
            && all.map(|request| request.jobs.len()).sum::<usize>() <= MAX_JOBS_WITH_COUNTS
    }

    fn serve(&mut self, requests: &mut [Request]) -> Result<(), Failure> {
        let (mut launch, policy) = requests[0].terms;
        self.jobs.clear();
        for request in &*requests {
            let before = u64::from(launch.games);
            self.jobs.extend(request.jobs.iter().map(|job| LaunchJob {
                end: before + job.end,
                index_offset: job.index_offset.wrapping_sub(before),
                ..*job
            }));
            launch.games += request.games;
        }
        launch.jobs = self.jobs.len() as u32;
        self.device.submit(0, launch, policy, Wanted::Counts, &self.jobs)?;
        let collected = self.device.collect(0)?;
        let (mut first, each) = (0, PointCounts::for_each_job(launch.size));
        for request in requests {
            let end = first + request.jobs.len();
            request.sums = collected.sums[first..end].to_vec();
            request.counts = collected.counts[first * each..end * each].to_vec();
            first = end;
        }
        Ok(())
    }
}
