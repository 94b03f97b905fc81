//! The thread that talks to the server while a worker searches, so that the search never blocks on a socket. If
//! the server is lost, the search goes on, and this thread connects again.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::vec::Vec;

use redis::RedisResult;

use super::gossip::Gossip;
use super::store::Store;
use super::{Cluster, JOB_INTERVAL, RETRY_INTERVAL};
use crate::jobs::Job;
use crate::warning::Warner;
use crate::{Mailbox, Snapshot, Stamp, WorkerId};

/// After the server has come back, the coordinator gets this long to post its task again.
const REPOST_TIME: Duration = Duration::from_millis(600);

/// What a search and its link share.
#[derive(Default)]
pub(super) struct Outbox {
    state: Mutex<State>,
    changed: Condvar,
    pub(super) is_cancelled: Arc<AtomicBool>,
}

#[derive(Default)]
pub(super) struct State {
    /// The newest, until it is sent.
    pub(super) snapshot: Option<Snapshot>,
    /// How long the last took to send.
    pub(super) round_trip: Duration,
    pub(super) is_over: bool,
    has_news: bool,
}

impl Outbox {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state, and wakes the link.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        state.has_news = true;
        self.changed.notify_all();
        change(&mut state)
    }
}

pub(super) struct Link<'a> {
    pub(super) cluster: &'a Cluster,
    pub(super) warner: &'a Warner,
    pub(super) stamp: Stamp,
    pub(super) worker: WorkerId,
    pub(super) outbox: &'a Outbox,
    pub(super) gossip: Gossip,
    pub(super) mailbox: &'a Mailbox,
    pub(super) stop: &'a AtomicBool,
}

impl Link<'_> {
    /// Runs until the search is over. Returns `store`, unless the server has failed meanwhile.
    pub(super) fn run(mut self, store: Store) -> Option<Store> {
        let (mut store, mut failed) = (Some(store), None::<Instant>);
        loop {
            let has_jobs = store.is_some() && self.mailbox.mail().is_used;
            let pause = if has_jobs { JOB_INTERVAL } else { RETRY_INTERVAL };
            let is_idle =
                |state: &mut State| !state.is_over && (!state.has_news || store.is_none());
            let waited =
                self.outbox.changed.wait_timeout_while(self.outbox.state(), pause, is_idle);
            let mut state = waited.unwrap_or_else(PoisonError::into_inner).0;
            if state.is_over {
                return store.filter(|_| failed.is_none());
            }
            state.has_news = false;
            drop(state);

            let opened = store.take().map_or_else(|| Store::open(self.cluster), Ok);
            let is_wanted = match opened.and_then(|mut open| Ok((self.carry(&mut open)?, open))) {
                Ok((is_open, open)) => {
                    if failed.is_some() {
                        self.warner.mark_reachable();
                    }
                    store = Some(open);
                    is_open || failed.is_some_and(|failed| failed.elapsed() < REPOST_TIME)
                }
                Err(error) => {
                    self.warner.warn(self.cluster.warning(Some(&error)));
                    self.warner.mark_task_failed(&error);
                    failed = Some(Instant::now());
                    true
                }
            };
            if !is_wanted || self.stop.load(Relaxed) {
                self.outbox.is_cancelled.store(true, Relaxed);
                self.mailbox.close();
            }
        }
    }

    /// Sends what there is to send, and fetches what answers it. Says `false` if it finds the task closed.
    fn carry(&mut self, store: &mut Store) -> RedisResult<bool> {
        let (snapshot, mut is_open) = (self.outbox.state().snapshot.take(), true);
        if let Some(snapshot) = snapshot {
            let started = Instant::now();
            is_open = store.publish(&snapshot)?;
            self.outbox.state().round_trip = started.elapsed();
        }
        // The coordinator warns of bad shares.
        self.gossip.carry(store)?;
        let mut mail = self.mailbox.mail();
        if mail.is_used {
            let answers = std::mem::take(&mut mail.answers);
            drop(mail);
            let answers = Vec::from_iter(answers.iter().map(|answer| answer.to_bytes()));
            let jobs;
            (jobs, is_open) = store.swap_answers(self.stamp, self.worker, &answers)?;
            // A job that cannot be read is lost, and the coordinator takes it back.
            for job in jobs.iter().flat_map(|bytes| Job::from_bytes(bytes)) {
                self.mailbox.put_job(self.worker, job);
            }
        }
        Ok(is_open)
    }
}
