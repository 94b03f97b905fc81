//! Workers that grow no tree of their own, but do jobs for the coordinator's: evaluating its leaves, say.
//!
//! Jobs and answers pass through a [`Mailbox`] in each process. Helpers on threads share the coordinator's. On a
//! cluster, the threads that talk to the server carry them from one mailbox to another.

mod dispatcher;

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::vec::Vec;
use std::{fmt, panic, thread};

pub use dispatcher::{Dispatcher, Returned};

use crate::exchange::Wake;
use crate::warning::Warner;
use crate::{SearchError, WorkerId};

/// An idle worker says this often that it is ready, in case its answers were lost.
const READY_INTERVAL: Duration = Duration::from_millis(50);

/// Some work, in whatever encoding the game chooses. Its number is never 0.
#[derive(Debug, PartialEq)]
pub(crate) struct Job {
    pub(crate) number: u64,
    pub(crate) bytes: Vec<u8>,
}

/// What a worker made of a job. With the number 0, it only says that the worker is ready.
#[derive(Debug, PartialEq)]
pub(crate) struct Answer {
    pub(crate) worker: WorkerId,
    pub(crate) number: u64,
    /// How many jobs the worker does at once.
    pub(crate) threads: u64,
    /// How long the worker had the job, and how much of that it worked on it.
    pub(crate) held: Duration,
    pub(crate) work: Duration,
    pub(crate) bytes: Vec<u8>,
}

/// The jobs of one task, as one process has them. [`Progress::jobs`](crate::Progress::jobs) gives it.
pub struct Mailbox {
    mail: Mutex<Mail>,
    has_jobs: Condvar,
    has_answers: Condvar,
    /// How many jobs have gone out. No number is used twice, even by a second dispatcher.
    sent: AtomicU64,
    wake: Option<Wake>,
    warner: Warner,
}

// `wake` only takes a lock, and no panic leaves the mail half changed.
impl panic::UnwindSafe for Mailbox {}
impl panic::RefUnwindSafe for Mailbox {}

#[derive(Default)]
pub(crate) struct Mail {
    /// For each worker, with the time that each came.
    pub(crate) jobs: BTreeMap<WorkerId, VecDeque<(Job, Instant)>>,
    pub(crate) answers: VecDeque<Answer>,
    /// Whether the task is one of jobs, and whether it has ended.
    pub(crate) is_used: bool,
    is_closed: bool,
    /// For each worker that the dispatcher heard from, whether it was still answering at the end.
    pub(crate) stayed: BTreeMap<WorkerId, bool>,
}

impl Mailbox {
    pub(crate) fn new(wake: Option<Wake>, warner: Warner) -> Arc<Self> {
        let (mail, has_jobs, has_answers, sent) = Default::default();
        Arc::new(Self { mail, has_jobs, has_answers, sent, wake, warner })
    }

    /// Begins to hand out jobs. Only the coordinator's own search may, with one dispatcher at a time.
    pub fn dispatcher<Ticket>(&self) -> Dispatcher<'_, Ticket> {
        self.mail().is_used = true;
        self.wake_link();
        Dispatcher::new(self)
    }

    pub(crate) fn mail(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake_link(&self) {
        self.wake.iter().for_each(|wake| wake());
    }

    pub(crate) fn put_job(&self, worker: WorkerId, job: Job) {
        self.mail().jobs.entry(worker).or_default().push_back((job, Instant::now()));
        self.has_jobs.notify_all();
    }

    pub(crate) fn put_answer(&self, answer: Answer) {
        self.mail().answers.push_back(answer);
        self.has_answers.notify_all();
    }

    pub(crate) fn close(&self) {
        self.mail().is_closed = true;
        self.has_jobs.notify_all();
    }

    /// Does `worker`'s jobs on so many `threads`, until the mailbox is closed or `go_on` says to stop.
    pub(crate) fn serve(
        &self,
        worker: WorkerId,
        threads: NonZeroUsize,
        go_on: impl Fn() -> bool + Sync,
        work: impl Fn(&[u8]) -> Result<Vec<u8>, SearchError> + Sync,
    ) -> Result<(), SearchError> {
        let answer = |number, held, work, bytes| {
            self.put_answer(Answer {
                worker,
                number,
                threads: threads.get() as u64,
                held,
                work,
                bytes,
            });
            self.wake_link();
        };
        let (say_ready, has_failed) =
            (|| answer(0, Duration::ZERO, Duration::ZERO, Vec::new()), AtomicBool::new(false));
        let serve = |is_first: bool| {
            while go_on() && !has_failed.load(Relaxed) {
                let is_idle = |mail: &mut Mail| {
                    !mail.is_closed && mail.jobs.get(&worker).is_none_or(VecDeque::is_empty)
                };
                let waited = self.has_jobs.wait_timeout_while(self.mail(), READY_INTERVAL, is_idle);
                let mut mail = waited.unwrap_or_else(PoisonError::into_inner).0;
                if mail.is_closed {
                    break;
                }
                let next = mail.jobs.get_mut(&worker).and_then(VecDeque::pop_front);
                drop(mail);
                if let Some((job, came)) = next {
                    let started = Instant::now();
                    let bytes =
                        work(&job.bytes).inspect_err(|_| has_failed.store(true, Relaxed))?;
                    answer(job.number, came.elapsed(), started.elapsed(), bytes);
                } else if is_first {
                    say_ready();
                }
            }
            Ok(())
        };
        // In the coordinator's process, the dispatcher says whether there are jobs.
        self.mail().is_used |= worker >= WorkerId::FIRST_REMOTE;
        say_ready();
        thread::scope(|scope| {
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, || serve(false)).ok();
            let others = Vec::from_iter((1..threads.get()).map_while(spawn));
            serve(true)?;
            others.into_iter().try_for_each(|other| {
                other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
            })
        })
    }
}

impl fmt::Debug for Mailbox {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Mailbox").finish_non_exhaustive()
    }
}
