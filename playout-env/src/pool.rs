//! Threads that share one step's work with their caller.
//!
//! A step takes tens of microseconds and must not allocate. rayon allocates for a job from outside its pool, and puts
//! the caller to sleep meanwhile. Here the caller works too, and waits only for helpers that have begun. So a helper
//! that is late costs nothing, and neither does one that a `fork` has left behind.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use std::{hint, mem};

/// A helper looks for the next job for this long before it sleeps, since waking it can take as long as a step.
const SPIN: Duration = Duration::from_micros(50);

/// It gets the number of the thread that runs it.
type Job<'a> = &'a (dyn Fn(usize) + Sync);

#[derive(Default)]
struct Shared {
    /// A helper holds the lock for reading while it runs the job.
    job: RwLock<Option<Job<'static>>>,
    jobs_posted: AtomicU64,
    has_panicked: AtomicBool,
    is_closed: AtomicBool,
}

pub(crate) struct Pool {
    shared: Arc<Shared>,
    helpers: Vec<Thread>,
}

impl Pool {
    /// If the system refuses a thread, the others take its share.
    pub(crate) fn new(threads: usize) -> Self {
        let shared = Arc::<Shared>::default();
        let spawn = |number| {
            let shared = Arc::clone(&shared);
            let helper = thread::Builder::new().spawn(move || shared.help(number)).ok()?;
            Some(helper.thread().clone())
        };
        let helpers = (1..threads).map_while(spawn).collect();
        Self { shared, helpers }
    }

    /// Calls `work` with each item, in any order.
    pub(crate) fn for_each<I>(&mut self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: DoubleEndedIterator + Send,
    {
        if self.helpers.is_empty() {
            return items.for_each(work);
        }
        // Threads take from both ends, so that an item more often finds its memory in the same core's cache.
        let items = Mutex::new(items);
        let take = |number: usize| {
            let mut items = items.lock().unwrap_or_else(PoisonError::into_inner);
            if number.is_multiple_of(2) { items.next() } else { items.next_back() }
        };
        self.run(&|number| std::iter::from_fn(|| take(number)).for_each(&work));
    }

    fn run(&mut self, job: Job<'_>) {
        struct Withdraw<'a>(&'a Shared);
        impl Drop for Withdraw<'_> {
            fn drop(&mut self) {
                self.0.set_job(None);
            }
        }
        let withdraw = Withdraw(&self.shared);
        // SAFETY: helpers use the job only while they hold the lock for reading. `withdraw` takes it out under the
        // lock for writing before this function returns or unwinds, so no use outlives the borrow.
        self.shared.set_job(Some(unsafe { mem::transmute::<Job<'_>, Job<'static>>(job) }));
        self.wake();
        job(0);
        drop(withdraw);
        assert!(
            !self.shared.has_panicked.swap(false, Ordering::Relaxed),
            "a helper thread panicked"
        );
    }

    fn wake(&self) {
        self.shared.jobs_posted.fetch_add(1, Ordering::Release);
        self.helpers.iter().for_each(Thread::unpark);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Ordering::Relaxed);
        self.wake();
    }
}

impl Shared {
    /// It does not sleep on the lock, which a helper holds only for the rest of one item.
    fn set_job(&self, job: Option<Job<'static>>) {
        loop {
            match self.job.try_write() {
                Ok(mut slot) => return *slot = job,
                Err(TryLockError::Poisoned(slot)) => return *slot.into_inner() = job,
                Err(TryLockError::WouldBlock) => thread::yield_now(),
            }
        }
    }

    fn help(&self, number: usize) {
        let mut seen = 0;
        while !self.is_closed.load(Ordering::Relaxed) {
            let idle_since = Instant::now();
            while self.jobs_posted.load(Ordering::Acquire) == seen {
                if idle_since.elapsed() < SPIN { hint::spin_loop() } else { thread::park() }
            }
            seen = self.jobs_posted.load(Ordering::Acquire);
            if let Ok(slot) = self.job.try_read()
                && let Some(job) = *slot
                && panic::catch_unwind(AssertUnwindSafe(|| job(number))).is_err()
            {
                self.has_panicked.store(true, Ordering::Relaxed);
            }
        }
    }
}
