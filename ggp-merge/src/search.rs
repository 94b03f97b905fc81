//! The trait that a game's search implements, and how it reports its progress.

use std::boxed::Box;
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::vec::Vec;

use crate::exchange::{Exchange, Seat};
use crate::{Child, Mailbox, SharedTree, Task, WorkerId};

/// Why a search has no answer, such as a position that it cannot read.
pub type SearchError = Box<dyn core::error::Error + Send + Sync>;

/// Any search of any game. A closure with the same signature is one too.
pub trait Search {
    /// Searches the task's position from the task's seed, and returns the root's children.
    ///
    /// It should call [`Progress::go_on`] every few milliseconds, and stop when that says to or when
    /// it has made the task's visits. A tree search should also call [`Progress::share`].
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError>;
}

impl<F: FnMut(&Task, &Progress<'_>) -> Result<Vec<Child>, SearchError>> Search for F {
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError> {
        self(task, progress)
    }
}

/// Hands children on to be published, and says how long the server took over the last.
pub(crate) type Publish<'a> = &'a mut (dyn FnMut(Vec<Child>) -> Duration + Send);

/// After publishing, a search works for `WORK_PER_REPORT * the time that took`, to keep the cost
/// small.
const WORK_PER_REPORT: u32 = 300;
/// The bounds on that interval, so that a worker neither floods the server nor seems dead.
const INTERVAL: (Duration, Duration) = (Duration::from_millis(50), Duration::from_millis(400));

/// On a cluster, a task's time is usually no more than this short of the move's.
pub(crate) const MAX_MARGIN: Duration = Duration::from_millis(200);

/// Tells a search when to stop, and takes its interim results. The search's own threads may share
/// it.
pub struct Progress<'a> {
    deadline: Option<Instant>,
    is_cancelled: Arc<AtomicBool>,
    reports: Option<Mutex<Reports<'a>>>,
    worker: WorkerId,
    seat: Option<Mutex<Seat>>,
    mailbox: Arc<Mailbox>,
}

struct Reports<'a> {
    publish: Publish<'a>,
    due: Instant,
    spent: Duration,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(
        worker: WorkerId,
        deadline: Option<Instant>,
        seat: Option<Seat>,
        mailbox: Arc<Mailbox>,
    ) -> Self {
        let (is_cancelled, reports) = Default::default();
        Self { deadline, is_cancelled, reports, worker, seat: seat.map(Mutex::new), mailbox }
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn reporting(self, publish: Publish<'a>, is_cancelled: Arc<AtomicBool>) -> Self {
        let reports = Reports { publish, due: Instant::now() + INTERVAL.0, spent: Duration::ZERO };
        Self { reports: Some(Mutex::new(reports)), is_cancelled, ..self }
    }

    fn is_wanted(&self, now: Instant) -> bool {
        self.deadline.is_none_or(|deadline| now < deadline) && !self.is_cancelled.load(Relaxed)
    }

    /// Whether the search should go on. When a snapshot is due, it first publishes `children`, which
    /// are totals so far. Otherwise it only reads the clock.
    pub fn go_on(&self, children: impl FnOnce() -> Vec<Child>) -> bool {
        let now = Instant::now();
        if !self.is_wanted(now) {
            return false;
        }
        // While one thread publishes, the others search.
        let reports = self.reports.as_ref().and_then(|reports| reports.try_lock().ok());
        let Some(mut reports) = reports.filter(|reports| now >= reports.due) else { return true };
        let round_trip = (reports.publish)(children());
        let cost = now.elapsed();
        reports.spent += cost;
        reports.due =
            now + cost + (WORK_PER_REPORT * (cost + round_trip)).clamp(INTERVAL.0, INTERVAL.1);
        true
    }

    /// When an exchange is due, publishes the top of `tree`. When the other workers' totals have come, gives them
    /// to it. Call it as often as [`go_on`](Self::go_on), with the `visits` that this search has made.
    ///
    /// On threads alone and without a time limit, searches exchange in a fixed order, so that they repeat. This
    /// then waits until each earlier one has shared or ended. Otherwise it never waits.
    pub fn share(&self, visits: u64, tree: &mut impl SharedTree) {
        // While one thread shares, the others search.
        if let Some(mut seat) = self.seat.as_ref().and_then(|seat| seat.try_lock().ok()) {
            seat.share(visits, tree);
        }
    }

    /// Where the coordinator's own search hands out jobs.
    pub fn jobs(&self) -> &Mailbox {
        &self.mailbox
    }

    /// For a helper or a worker: answers the coordinator's jobs with `work`, on so many `threads`, until the task
    /// ends or `work` fails.
    pub fn serve_jobs(
        &self,
        threads: NonZeroUsize,
        work: impl Fn(&[u8]) -> Result<Vec<u8>, SearchError> + Sync,
    ) -> Result<(), SearchError> {
        // No last snapshot has to arrive, so the coordinator may use the margin too.
        let go_on =
            || Instant::now().checked_sub(MAX_MARGIN).is_none_or(|then| self.is_wanted(then));
        self.mailbox.serve(self.worker, threads, go_on, work)
    }

    /// The time that publishing and sharing have taken from this search so far.
    pub fn time_publishing(&self) -> Duration {
        let reports = self.reports.as_ref().and_then(|reports| reports.lock().ok());
        reports.map_or(Duration::ZERO, |reports| reports.spent)
            + self.with_seat(|seat| seat.spent).unwrap_or_default()
    }

    /// How often this search has published the top of its tree.
    pub fn exchanges(&self) -> u64 {
        self.with_seat(|seat| seat.made).unwrap_or(0)
    }

    /// For a team that searches in this search's place.
    pub(crate) fn hand_over(&self) -> Option<Arc<Exchange>> {
        self.with_seat(|seat| seat.leave())
    }

    /// Counts the exchanges of that team's own search as this one's.
    pub(crate) fn take_over(&self, inner: &Progress<'_>) {
        let done = inner.with_seat(|seat| (seat.made, seat.spent));
        if let Some((mut seat, (made, spent))) =
            self.seat.as_ref().and_then(|seat| seat.lock().ok()).zip(done)
        {
            (seat.made, seat.spent) = (seat.made + made, seat.spent + spent);
        }
    }

    fn with_seat<T>(&self, read: impl FnOnce(&Seat) -> T) -> Option<T> {
        Some(read(&*self.seat.as_ref()?.lock().ok()?))
    }
}

impl fmt::Debug for Progress<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Progress").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}
