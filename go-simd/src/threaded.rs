//! One batch shared among threads.

use core::num::NonZeroUsize;
use core::sync::atomic::{AtomicU64, Ordering};
use std::vec::Vec;
use std::{iter, panic, thread, vec};

use go_core::{Backend, BackendError, Batch, PointTotals, Runner, Summary, ThreadTeam, Totals};

use crate::Simd;

/// The playouts that a thread takes at a time: few enough that threads finish together, and enough
/// that they seldom contend for the counter.
const CHUNK: u64 = 64;

/// A thread with fewer playouts than this costs more to start than it saves.
const MIN_PLAYOUTS_PER_THREAD: u64 = 4 * CHUNK;

/// Runs a [`Runner`] on several threads. The totals do not depend on how many.
///
/// ```
/// use std::num::NonZeroUsize;
/// use go_core::{Backend, Batch, Job, Position, Scalar, Size};
/// use go_simd::Threaded;
///
/// let jobs = [Job::new(Position::new(Size::NINE), 1000)];
/// let batch = Batch::new(&jobs)?;
/// let mut three = Threaded::new(Scalar, NonZeroUsize::new(3).unwrap());
/// assert_eq!(three.run_one(&batch)?, Threaded::default().run_one(&batch)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Threaded<R = Simd> {
    runner: R,
    threads: NonZeroUsize,
}

impl<R> Threaded<R> {
    /// `runner` on up to `threads` threads, the caller's included.
    pub const fn new(runner: R, threads: NonZeroUsize) -> Self {
        Self { runner, threads }
    }

    /// `runner` on every core that this process may use.
    pub fn on_all_cores(runner: R) -> Self {
        Self::new(runner, thread::available_parallelism().unwrap_or(NonZeroUsize::MIN))
    }

    /// The most threads that a batch gets.
    pub const fn threads(&self) -> NonZeroUsize {
        self.threads
    }
}

/// The widest vectors, on every core.
impl Default for Threaded {
    fn default() -> Self {
        Self::on_all_cores(Simd::widest())
    }
}

impl<R: Runner + Sync> Backend for Threaded<R> {
    fn name(&self) -> &str {
        self.runner.runner_name()
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        BackendError::check_lengths(batch.jobs(), totals, points)?;
        let taken = AtomicU64::new(0);
        let work = |totals: &mut [Totals], points: &mut [PointTotals]| {
            let mut parts = iter::from_fn(|| {
                let start = taken.fetch_add(CHUNK, Ordering::Relaxed);
                (start < batch.playouts()).then_some(start..start + CHUNK)
            });
            self.runner
                .for_each_in(batch, &mut parts, &mut |playout| playout.add_to(totals, points));
        };
        let lengths = (totals.len(), points.len());
        let help = || {
            let mut totals = vec![Totals::default(); lengths.0];
            let mut points = vec![PointTotals::default(); lengths.1];
            work(&mut totals, &mut points);
            (totals, points)
        };

        let threads = (batch.playouts() / MIN_PLAYOUTS_PER_THREAD).min(self.threads.get() as u64);
        thread::scope(|scope| {
            // If the system refuses a thread, the others take its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, help).ok();
            let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
            work(totals, points);
            for helper in helpers {
                let parts = helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
                iter::zip(&mut *totals, parts.0).for_each(|(sum, part)| *sum += part);
                iter::zip(&mut *points, &parts.1).for_each(|(sum, part)| *sum += part);
            }
        });
        Ok(())
    }

    /// Plays on the calling thread alone. A search that wants all the threads uses
    /// [`team`](Backend::team).
    fn summarize(
        &mut self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(u64, &Summary),
    ) -> Result<(), BackendError> {
        self.runner.summarize(batch, visit)
    }

    fn team(&self) -> Option<ThreadTeam<'_>> {
        Some(ThreadTeam { runner: &self.runner, threads: self.threads })
    }
}
