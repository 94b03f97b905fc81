//! The coordinator's thread for talking to the server, so that its own never waits on a socket.

use std::collections::BTreeSet;
use std::string::ToString;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::vec::Vec;

use redis::{RedisError, RedisResult};

use super::Cluster;
use super::store::{Roster, Store};
use crate::team::check_moves;
use crate::warning::Warner;
use crate::{Key, Level, SearchError, Snapshot, Stamp, Task, Warning, WorkerId};

/// How often it renews the task and reads the level during a search, and otherwise pings.
const RENEWAL: Duration = Duration::from_millis(250);

/// How often it reads the level while the coordinator waits for workers to finish.
const POLL: Duration = Duration::from_millis(2);

/// What the two threads share. Neither holds the lock while it waits for anything.
#[derive(Default)]
pub(super) struct Desk {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) order: Option<Arc<Order>>,
    /// Since when the coordinator has been waiting.
    pub(super) urgent_since: Option<Instant>,
    pub(super) reading: Option<Reading>,
    /// When the server last failed.
    pub(super) failed: Option<Instant>,
    /// Whether nothing has succeeded since.
    pub(super) is_down: bool,
    /// What the first reading of the last order took.
    pub(super) round_trip: Duration,
    pub(super) has_quit: bool,
}

/// An open task.
pub(super) struct Order {
    pub(super) stamp: Stamp,
    pub(super) task: Task,
    pub(super) legal: BTreeSet<Key>,
    pub(super) started: Instant,
}

/// What the server has had for the order so far.
pub(super) struct Reading {
    /// When it was last asked.
    pub(super) asked: Instant,
    pub(super) roster: Roster,
    pub(super) level: Level,
    /// Those whose last snapshot was left out.
    pub(super) refused: BTreeSet<WorkerId>,
}

impl Desk {
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let outcome = change(&mut self.state());
        self.changed.notify_all();
        outcome
    }

    /// Until `is_ready`, or for `time`.
    pub(super) fn wait(
        &self,
        time: Duration,
        is_ready: impl Fn(&State) -> bool,
    ) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_timeout_while(self.state(), time, |state| !is_ready(state));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

pub(super) struct Courier {
    cluster: Cluster,
    desk: Arc<Desk>,
    warner: Warner,
    store: Option<Store>,
    /// The task on the server, when it was last posted, and the workers then.
    posted: Option<(Stamp, Instant, Roster)>,
}

impl Courier {
    pub(super) fn new(cluster: Cluster, desk: Arc<Desk>, warner: Warner) -> Self {
        Self { cluster, desk, warner, store: None, posted: None }
    }

    pub(super) fn run(mut self) {
        loop {
            let (order, urgent_since, has_quit) = {
                let state = self.desk.state();
                (state.order.clone(), state.urgent_since, state.has_quit)
            };
            let outcome = self.deliver(order.as_deref());
            match &outcome {
                Ok(()) => self.desk.change(|state| state.is_down = false),
                Err(error) => self.fail(error),
            }
            if has_quit {
                return;
            }
            let pause = if urgent_since.is_some() && outcome.is_ok() { POLL } else { RENEWAL };
            let stamp = |order: &Option<Arc<Order>>| order.as_ref().map(|order| order.stamp);
            drop(self.desk.wait(pause, |state| {
                state.has_quit
                    || state.urgent_since != urgent_since
                    || stamp(&state.order) != stamp(&order)
            }));
        }
    }

    fn fail(&mut self, error: &RedisError) {
        self.posted = None;
        self.warner.warn(self.cluster.warning(Some(error)));
        self.desk.change(|state| (state.failed, state.is_down) = (Some(Instant::now()), true));
    }

    /// Brings the server into line with `order`, and reads its level. It keeps the connection only
    /// if all went well.
    fn deliver(&mut self, order: Option<&Order>) -> RedisResult<()> {
        let mut store = self.store.take().map_or_else(|| Store::open(&self.cluster), Ok)?;
        let is_over =
            |posted: &mut (Stamp, _, _)| order.is_none_or(|order| order.stamp != posted.0);
        if let Some((stamp, ..)) = self.posted.take_if(is_over) {
            store.close(stamp)?;
        }
        match order {
            Some(order) => self.exchange(&mut store, order)?,
            None => store.ping()?,
        }
        self.store = Some(store);
        Ok(())
    }

    fn exchange(&mut self, store: &mut Store, order: &Order) -> RedisResult<()> {
        let roster = match &self.posted {
            Some((_, time, roster)) if time.elapsed() < RENEWAL => roster.clone(),
            _ => {
                let time = order.task.time.map(|time| time.saturating_sub(order.started.elapsed()));
                let roster = store.post(order.stamp, &Task { time, ..order.task.clone() })?;
                self.posted.insert((order.stamp, Instant::now(), roster)).2.clone()
            }
        };
        let asked = Instant::now();
        self.record(order, asked, roster, store.level(order.stamp)?);
        Ok(())
    }

    fn record(
        &self,
        order: &Order,
        asked: Instant,
        roster: Roster,
        fields: Vec<(WorkerId, Vec<u8>)>,
    ) {
        let mut reading =
            Reading { asked, roster, level: Level::new(order.stamp), refused: BTreeSet::new() };
        for (worker, bytes) in fields {
            if let Err(cause) = admit(&mut reading.level, &order.legal, worker, &bytes) {
                self.warner.warn(Warning::Snapshot { worker, cause: cause.to_string() });
                reading.refused.insert(worker);
            }
        }
        self.desk.change(|state| {
            if state.order.as_ref().is_some_and(|open| open.stamp == order.stamp) {
                // A server that has restarted no longer has what it gave before.
                match state.reading.take() {
                    Some(earlier) => {
                        reading.level.merge(earlier.level).expect("both are for the open order")
                    }
                    None => state.round_trip = asked.elapsed(),
                }
                state.reading = Some(reading);
            }
        });
    }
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
    // The low ids are the coordinator's own threads.
    if snapshot.worker != worker || worker < super::worker::LEAST_ID {
        return Err("it has another worker's id".into());
    }
    if snapshot.has_failed {
        return Err("the worker could not search, and its own log says why".into());
    }
    check_moves(&snapshot, legal)?;
    Ok(level.insert(snapshot)?)
}
