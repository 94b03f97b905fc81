//! A worker: it searches whatever coordinators post, for as long as it is left running.

use std::collections::{BTreeMap, BTreeSet};
use std::string::ToString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::vec::Vec;
use std::{fmt, panic, thread};

use redis::RedisResult;

use super::gossip::Gossip;
use super::link::{Link, Outbox};
use super::store::{PostedTask, Store};
use super::{Cluster, RETRY_INTERVAL};
use crate::exchange::{Exchange, Wake};
use crate::warning::Warner;
use crate::{
    Child, Mailbox, Progress, Search, SearchError, Snapshot, Stamp, Task, Warning, Weight, WorkerId,
};

/// How often an idle worker looks for tasks, if no bell tells it of them.
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Searches for any [`Team`](crate::Team) that uses the same [`Cluster`], one task at a time.
pub struct Worker {
    cluster: Cluster,
    id: WorkerId,
    weight: Weight,
    warner: Warner,
    /// The open tasks that it has done since it connected.
    done: BTreeSet<Stamp>,
    /// Its last snapshot for each open task, which must survive a broken connection.
    finished: BTreeMap<Stamp, Snapshot>,
}

impl Worker {
    /// A worker with a new id and a weight of 1.
    pub fn new(cluster: Cluster) -> Self {
        let id = WorkerId(crate::team::random() | WorkerId::FIRST_REMOTE.0);
        Self {
            cluster,
            id,
            weight: Weight::default(),
            warner: Warner::default(),
            done: BTreeSet::new(),
            finished: BTreeMap::new(),
        }
    }

    /// Sets how much its visits and its vote count.
    #[must_use]
    pub fn with_weight(self, weight: Weight) -> Self {
        Self { weight, ..self }
    }

    /// Has `warn` called for what goes wrong.
    #[must_use]
    pub fn with_warnings(self, warn: impl Fn(&Warning) + Send + Sync + 'static) -> Self {
        self.warner.send_to(warn);
        self
    }

    /// The name that coordinators' warnings give it.
    pub fn id(&self) -> WorkerId {
        self.id
    }

    /// Serves for ever. Whenever the server is lost, it tries again until it is back.
    pub fn serve(&mut self, search: &mut (impl Search + ?Sized)) -> ! {
        loop {
            self.serve_until(search, &AtomicBool::new(false));
        }
    }

    /// Serves until soon after `stop` is set. Whenever the server is lost, it tries again.
    pub fn serve_until(&mut self, search: &mut (impl Search + ?Sized), stop: &AtomicBool) {
        while !stop.load(Relaxed) {
            if let Err(error) = self.connect_and_serve(search, stop) {
                self.warner.warn(self.cluster.warning(Some(&error)));
                thread::sleep(RETRY_INTERVAL);
            }
        }
    }

    /// Serves until `stop` is set or the server fails.
    fn connect_and_serve(
        &mut self,
        search: &mut (impl Search + ?Sized),
        stop: &AtomicBool,
    ) -> RedisResult<()> {
        let mut store = Store::open(&self.cluster)?;
        let mut listener = self.cluster.connect(store.node())?;
        let mut subscription = listener.as_pubsub();
        // A user without channels can still poll.
        store.is_polling = match subscription.subscribe(store.bell()) {
            Err(error) if error.code().is_none() => return Err(error),
            outcome => outcome.is_err(),
        };
        // The server may have lost what it was sent.
        self.done.clear();
        let (mut hears_bell, mut was_rung) = (!store.is_polling, false);
        while !stop.load(Relaxed) {
            let open = store.open_stamps(self.id)?;
            self.done.retain(|stamp| open.contains(stamp));
            self.finished.retain(|stamp, _| open.contains(stamp));
            // Workers order the tasks differently, and so spread over the coordinators.
            let waiting = open.into_iter().filter(|stamp| !self.done.contains(stamp));
            if let Some(stamp) = waiting.min_by_key(|stamp| stamp.0 ^ self.id.0) {
                let outcome = self.run_task(stamp, store, search, stop);
                let kept = outcome.inspect_err(|error| self.warner.mark_task_failed(error))?;
                let Some(kept) = kept else { return Ok(()) };
                // A task that came without a ring may be from a user who has no channels.
                (store, hears_bell) = (kept, was_rung);
            } else {
                subscription.set_read_timeout(Some(if hears_bell {
                    RETRY_INTERVAL
                } else {
                    POLL_INTERVAL
                }))?;
                match subscription.get_message() {
                    Ok(_) => (hears_bell, was_rung) = (true, true),
                    Err(error) if error.is_timeout() => was_rung = false,
                    Err(error) => return Err(error),
                }
            }
            self.warner.mark_reachable();
        }
        Ok(())
    }

    /// Gives `store` back, unless the server failed in mid-search.
    fn run_task(
        &mut self,
        stamp: Stamp,
        mut store: Store,
        search: &mut (impl Search + ?Sized),
        stop: &AtomicBool,
    ) -> RedisResult<Option<Store>> {
        self.done.insert(stamp);
        if let Some(finished) = self.finished.get(&stamp) {
            return store.publish(finished).map(|_| Some(store));
        }
        let asked = Instant::now();
        let Some(PostedTask { bytes, age, is_shared }) = store.task(stamp)? else {
            return Ok(Some(store));
        };
        let (found, mut store) = match Task::from_bytes(&bytes) {
            Ok(task) => {
                let time = task.time.map(|time| time.saturating_sub(age + asked.elapsed()));
                self.search(
                    stamp,
                    store,
                    search,
                    (&Task { time, ..task.for_worker(self.id) }, is_shared),
                    stop,
                )
            }
            Err(error) => {
                (Err(std::format!("the task cannot be read: {error}").into()), Some(store))
            }
        };
        match &found {
            Ok(_) => self.warner.mark_recovered(Some(self.id)),
            Err(cause) => {
                self.warner.warn(Warning::Search { worker: self.id, cause: cause.to_string() })
            }
        }
        // A coordinator with another version of the format cannot read this snapshot, and its
        // warning then names the cause.
        let (has_failed, last) =
            (found.is_err(), self.snapshot(stamp, u64::MAX, found.unwrap_or_default()));
        let last =
            self.finished.entry(stamp).or_insert(Snapshot { is_final: true, has_failed, ..last });
        if let Some(store) = &mut store {
            store.publish(last)?;
            // Only a whole task shows that the server takes all its commands.
            self.warner.mark_recovered(None);
        }
        Ok(store)
    }

    fn search(
        &self,
        stamp: Stamp,
        store: Store,
        search: &mut (impl Search + ?Sized),
        (task, is_shared): (&Task, bool),
        stop: &AtomicBool,
    ) -> (Result<Vec<Child>, SearchError>, Option<Store>) {
        let (Self { cluster, warner, id: worker, .. }, outbox) =
            (self, Arc::new(Outbox::default()));
        let to_wake = outbox.clone();
        let wake: Wake = Arc::new(move || to_wake.change(|_| ()));
        let (exchange, mailbox) =
            (Exchange::new(stamp, Some(wake.clone())), &Mailbox::new(Some(wake), warner.clone()));
        let (seat, mut sequence) = (exchange.seats(is_shared.into(), None).pop(), 0);
        let mut publish = |children| {
            sequence += 1;
            let snapshot = self.snapshot(stamp, sequence, children);
            outbox.change(|state| (state.snapshot = Some(snapshot), state.round_trip).1)
        };
        // An empty snapshot tells the coordinator that this worker has begun, and is worth waiting for.
        publish(Vec::new());
        let deadline = task.time.and_then(|time| Instant::now().checked_add(time));
        let progress = Progress::new(*worker, deadline, seat, mailbox.clone())
            .reporting(&mut publish, outbox.is_cancelled.clone());
        let gossip = Gossip::new(exchange, stamp, *worker);
        let link = Link {
            cluster,
            warner,
            stamp,
            worker: *worker,
            outbox: &outbox,
            gossip,
            mailbox,
            stop,
        };
        thread::scope(|scope| {
            let link = match thread::Builder::new().spawn_scoped(scope, || link.run(store)) {
                Ok(link) => link,
                Err(error) => return (Err(error.into()), None),
            };
            let ending = EndOnDrop(&outbox);
            let found = search.search(task, &progress);
            drop(ending);
            (found, link.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })
    }

    fn snapshot(&self, stamp: Stamp, sequence: u64, children: Vec<Child>) -> Snapshot {
        Snapshot { weight: self.weight, ..Snapshot::new(stamp, self.id, sequence, children) }
    }
}

/// Ends the link, even if the search panics.
struct EndOnDrop<'a>(&'a Outbox);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.change(|state| state.is_over = true);
    }
}

impl fmt::Debug for Worker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Worker({} on {})", self.id, self.cluster)
    }
}
