//! A thread that posts the coordinator's task and polls for snapshots, so that the search never
//! blocks on a socket.

use std::collections::BTreeSet;
use std::string::ToString;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::vec::Vec;

use redis::{RedisError, RedisResult};

use super::gossip::Gossip;
use super::store::{Membership, Store};
use super::{Cluster, JOB_INTERVAL};
use crate::exchange::Exchange;
use crate::jobs::Answer;
use crate::team::check_moves;
use crate::warning::Warner;
use crate::{Key, Level, Mailbox, SearchError, Snapshot, Stamp, Task, Warning, WorkerId};

/// How often it renews the task and reads the level during a search, and otherwise pings.
const RENEWAL_INTERVAL: Duration = Duration::from_millis(250);

/// How often it reads the level while the coordinator waits for workers to finish.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// What the coordinator and the poller share. Neither holds the lock while it waits for anything.
#[derive(Default)]
pub(super) struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) open_task: Option<Arc<OpenTask>>,
    /// When the coordinator finished its own search and began to wait.
    pub(super) waiting_since: Option<Instant>,
    pub(super) poll: Option<PollResult>,
    /// When the server last failed.
    pub(super) failed: Option<Instant>,
    /// Whether no command has succeeded since that failure.
    pub(super) is_down: bool,
    /// How long the first poll for the latest task took.
    pub(super) round_trip: Duration,
    /// Whether the open task has a share or jobs to send.
    pub(super) has_news: bool,
    pub(super) has_quit: bool,
}

/// A task that workers are searching.
pub(crate) struct OpenTask {
    pub(crate) stamp: Stamp,
    pub(crate) task: Task,
    pub(crate) legal: BTreeSet<Key>,
    pub(crate) started: Instant,
    /// `None` if only roots are merged.
    pub(crate) exchange: Option<Arc<Exchange>>,
    pub(crate) mailbox: Arc<Mailbox>,
}

/// All that has been read from the server for the open task.
pub(super) struct PollResult {
    /// When the latest poll was sent.
    pub(super) asked: Instant,
    pub(super) membership: Membership,
    /// The workers when the task was first posted.
    pub(super) at_start: Membership,
    pub(super) level: Level,
    /// The workers whose last snapshot was left out.
    pub(super) refused: BTreeSet<WorkerId>,
}

impl Shared {
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut self.state());
        self.changed.notify_all();
        outcome
    }

    /// Waits until `is_ready` is true or `time` has passed.
    pub(super) fn wait(
        &self,
        time: Duration,
        is_ready: impl Fn(&State) -> bool,
    ) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_timeout_while(self.state(), time, |state| !is_ready(state));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

pub(super) struct Poller {
    cluster: Cluster,
    shared: Arc<Shared>,
    warner: Warner,
    store: Option<Store>,
    /// The task that is on the server, when it was last posted, and the workers at that time.
    posted: Option<(Arc<OpenTask>, Instant, Membership)>,
    /// It outlasts a broken connection, so that its shares keep their order.
    gossip: Option<Gossip>,
}

impl Poller {
    pub(super) fn new(cluster: Cluster, shared: Arc<Shared>, warner: Warner) -> Self {
        Self { cluster, shared, warner, store: None, posted: None, gossip: None }
    }

    pub(super) fn run(mut self) {
        loop {
            let (open_task, waiting_since, has_quit) = {
                let mut state = self.shared.state();
                state.has_news = false;
                (state.open_task.clone(), state.waiting_since, state.has_quit)
            };
            let outcome = self.synchronise(open_task.as_ref(), waiting_since.is_some());
            match &outcome {
                Ok(()) => self.shared.change(|state| state.is_down = false),
                Err(error) => self.fail(error),
            }
            if has_quit {
                return;
            }
            let has_jobs = open_task.as_ref().is_some_and(|task| task.mailbox.mail().is_used);
            let pause = match outcome {
                Ok(()) if waiting_since.is_some() => POLL_INTERVAL,
                Ok(()) if has_jobs => JOB_INTERVAL,
                _ => RENEWAL_INTERVAL,
            };
            let stamp = |open_task: &Option<Arc<OpenTask>>| {
                open_task.as_ref().map(|open_task| open_task.stamp)
            };
            drop(self.shared.wait(pause, |state| {
                state.has_quit
                    || state.has_news && outcome.is_ok()
                    || state.waiting_since != waiting_since
                    || stamp(&state.open_task) != stamp(&open_task)
            }));
        }
    }

    fn fail(&mut self, error: &RedisError) {
        self.posted = None;
        // The coordinator must not count a recovery after the warning, nor stop waiting before it.
        self.shared.state().failed = Some(Instant::now());
        self.warner.warn(self.cluster.warning(Some(error)));
        self.shared.change(|state| state.is_down = true);
    }

    /// Closes any earlier task, posts this one, and reads its snapshots. It keeps the connection
    /// only if all of that succeeds.
    fn synchronise(
        &mut self,
        open_task: Option<&Arc<OpenTask>>,
        is_waiting: bool,
    ) -> RedisResult<()> {
        let mut store =
            self.store.take().map_or_else(|| Store::open(&self.cluster)?.with_bell(), Ok)?;
        let is_over = |posted: &mut (Arc<OpenTask>, _, _)| {
            open_task.is_none_or(|open_task| open_task.stamp != posted.0.stamp)
        };
        if let Some((over, asked, membership)) = self.posted.take_if(is_over) {
            // No one waits for a last poll after jobs, but it may show a worker that could not do them.
            if over.mailbox.mail().is_used {
                self.record(&over, asked, membership, store.level(over.stamp)?);
            }
            store.close(over.stamp)?;
        }
        match open_task {
            Some(open_task) => {
                self.poll(&mut store, open_task, is_waiting)?;
                if self.shared.state().waiting_since.is_none() {
                    self.carry_shares(&mut store, open_task)?;
                    carry_jobs(&mut store, open_task)?;
                }
            }
            None => store.ping()?,
        }
        self.store = Some(store);
        Ok(())
    }

    fn carry_shares(
        &mut self,
        store: &mut Store,
        OpenTask { stamp, exchange, .. }: &OpenTask,
    ) -> RedisResult<()> {
        let Some(exchange) = exchange else { return Ok(()) };
        self.gossip.take_if(|gossip| gossip.stamp != *stamp);
        let new = || Gossip::new(exchange.clone(), *stamp, WorkerId(0));
        for (worker, cause) in self.gossip.get_or_insert_with(new).carry(store)? {
            self.warner.warn(Warning::Snapshot { worker, cause: cause.to_string() });
        }
        Ok(())
    }

    /// Renews the task if that is due, and then, or while the coordinator `is_waiting`, reads the level.
    fn poll(
        &mut self,
        store: &mut Store,
        open_task: &Arc<OpenTask>,
        is_waiting: bool,
    ) -> RedisResult<()> {
        let (OpenTask { stamp, task, started, exchange, .. }, asked) =
            (&**open_task, Instant::now());
        let (membership, level) = match &self.posted {
            Some((_, time, _)) if time.elapsed() < RENEWAL_INTERVAL && !is_waiting => return Ok(()),
            Some((_, time, membership)) if time.elapsed() < RENEWAL_INTERVAL => {
                (membership.clone(), store.level(*stamp)?)
            }
            _ => {
                let time = task.time.map(|time| time.saturating_sub(started.elapsed()));
                let read =
                    store.post(*stamp, &Task { time, ..task.clone() }, exchange.is_some())?;
                self.posted = Some((open_task.clone(), Instant::now(), read.0.clone()));
                read
            }
        };
        self.record(open_task, asked, membership, level);
        Ok(())
    }

    fn record(
        &self,
        open_task: &OpenTask,
        asked: Instant,
        membership: Membership,
        fields: Vec<(WorkerId, Vec<u8>)>,
    ) {
        let mut poll = PollResult {
            asked,
            at_start: membership.clone(),
            membership,
            level: Level::new(open_task.stamp),
            refused: BTreeSet::new(),
        };
        for (worker, bytes) in fields {
            if let Err(cause) = admit(&mut poll.level, &open_task.legal, worker, &bytes) {
                self.warner.warn(Warning::Snapshot { worker, cause: cause.to_string() });
                poll.refused.insert(worker);
            }
        }
        self.shared.change(|state| {
            if state.open_task.as_ref().is_some_and(|open| open.stamp == open_task.stamp) {
                // A server that has restarted no longer has what it gave before.
                match state.poll.take() {
                    Some(earlier) => {
                        poll.level.merge(earlier.level).expect("both are for the open task");
                        poll.at_start = earlier.at_start;
                    }
                    None => state.round_trip = asked.elapsed(),
                }
                state.poll = Some(poll);
            }
        });
    }
}

/// Sends the jobs of the cluster's workers, and fetches their answers.
fn carry_jobs(store: &mut Store, OpenTask { stamp, mailbox, .. }: &OpenTask) -> RedisResult<()> {
    let mut mail = mailbox.mail();
    if !mail.is_used {
        return Ok(());
    }
    let queues = mail.jobs.split_off(&WorkerId::FIRST_REMOTE);
    drop(mail);
    let bytes = queues
        .into_iter()
        .map(|(worker, jobs)| (worker, jobs.iter().map(|(job, _)| job.to_bytes()).collect()));
    // An answer that cannot be read is lost, and its job is taken back.
    let answers =
        store.swap_jobs(*stamp, bytes)?.into_iter().flat_map(|bytes| Answer::from_bytes(&bytes));
    answers
        .filter(|answer| answer.worker >= WorkerId::FIRST_REMOTE)
        .for_each(|answer| mailbox.put_answer(answer));
    Ok(())
}

fn admit(
    level: &mut Level,
    legal: &BTreeSet<Key>,
    worker: WorkerId,
    bytes: &[u8],
) -> Result<(), SearchError> {
    let snapshot = Snapshot::from_bytes(bytes)?;
    if snapshot.stamp != level.stamp() {
        return Err("it is stale, from another position".into());
    }
    if snapshot.worker != worker || worker < WorkerId::FIRST_REMOTE {
        return Err("it has another worker's id".into());
    }
    if snapshot.has_failed {
        return Err("the worker could not search, and its own log says why".into());
    }
    check_moves(&snapshot, legal)?;
    Ok(level.insert(snapshot)?)
}
