//! The trait that a game's search implements, and how it reports its progress.

use std::boxed::Box;
use std::fmt;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::vec::Vec;

use crate::{Child, Task};

/// Why a search has no answer, such as a position that it cannot read.
pub type SearchError = Box<dyn core::error::Error + Send + Sync>;

/// Any search of any game. A closure with the same signature is one too.
pub trait Search {
    /// Searches the task's position from the task's seed, and returns the root's children.
    ///
    /// It should call [`Progress::go_on`] every few milliseconds, and stop when that says to or when
    /// it has made the task's visits.
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError>;
}

impl<F: FnMut(&Task, &Progress<'_>) -> Result<Vec<Child>, SearchError>> Search for F {
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError> {
        self(task, progress)
    }
}

/// Publishes children, and says whether they are still wanted.
pub(crate) type Publish<'a> = &'a mut (dyn FnMut(Vec<Child>) -> bool + Send);

/// After publishing, a search works for `WORK_PER_REPORT * the time that took`, to keep the cost
/// small.
const WORK_PER_REPORT: u32 = 300;
/// The bounds on that interval, so that a worker neither floods the server nor seems dead.
const INTERVAL: (Duration, Duration) = (Duration::from_millis(50), Duration::from_millis(400));

/// Tells a search when to stop, and takes its interim results. The search's own threads may share
/// it.
pub struct Progress<'a> {
    deadline: Option<Instant>,
    is_cancelled: AtomicBool,
    reports: Option<Mutex<Reports<'a>>>,
}

struct Reports<'a> {
    publish: Publish<'a>,
    due: Instant,
    spent: Duration,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(deadline: Option<Instant>, publish: Option<Publish<'a>>) -> Self {
        let reports =
            |publish| Reports { publish, due: Instant::now() + INTERVAL.0, spent: Duration::ZERO };
        Self {
            deadline,
            is_cancelled: AtomicBool::new(false),
            reports: publish.map(reports).map(Mutex::new),
        }
    }

    /// Whether the search should go on. When a snapshot is due, it first publishes `children`, which
    /// are totals so far. Otherwise it only reads the clock.
    pub fn go_on(&self, children: impl FnOnce() -> Vec<Child>) -> bool {
        let now = Instant::now();
        if self.deadline.is_some_and(|deadline| now >= deadline) || self.is_cancelled.load(Relaxed)
        {
            return false;
        }
        // While one thread publishes, the others search.
        let reports = self.reports.as_ref().and_then(|reports| reports.try_lock().ok());
        let Some(mut reports) = reports.filter(|reports| now >= reports.due) else { return true };
        let is_wanted = (reports.publish)(children());
        let cost = now.elapsed();
        reports.spent += cost;
        reports.due = now + cost + (WORK_PER_REPORT * cost).clamp(INTERVAL.0, INTERVAL.1);
        self.is_cancelled.store(!is_wanted, Relaxed);
        is_wanted
    }

    /// The time that publishing has taken from this search so far, waiting included.
    pub fn time_publishing(&self) -> Duration {
        let reports = self.reports.as_ref().and_then(|reports| reports.lock().ok());
        reports.map_or(Duration::ZERO, |reports| reports.spent)
    }
}

impl fmt::Debug for Progress<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Progress").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}
