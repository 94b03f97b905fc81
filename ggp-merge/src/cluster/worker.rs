//! A worker: it searches whatever coordinators post, for as long as it is left running.

use std::collections::{BTreeMap, BTreeSet};
use std::string::ToString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::vec::Vec;
use std::{fmt, thread};

use redis::RedisResult;

use super::Cluster;
use super::store::Store;
use crate::warning::Warner;
use crate::{
    Child, Progress, Search, SearchError, Snapshot, Stamp, Task, Warning, Weight, WorkerId,
};

/// Workers' ids are random, and at least this.
pub(super) const MIN_ID: WorkerId = WorkerId(1 << 32);

/// How often an idle worker looks for tasks without being woken, or tries a dead server again.
const RETRY_INTERVAL: Duration = Duration::from_millis(250);

/// Searches for any [`Team`](crate::Team) that uses the same [`Cluster`], one task at a time.
pub struct Worker {
    cluster: Cluster,
    id: WorkerId,
    weight: Weight,
    warner: Warner,
    /// The number of its last snapshot. It only rises, so a restarted search replaces the one that
    /// was cut off.
    sequence: u64,
    /// The open tasks that it has done since it connected.
    done: BTreeSet<Stamp>,
    /// For each open task, its snapshot with the most visits, which must survive a broken
    /// connection.
    best: BTreeMap<Stamp, Snapshot>,
}

impl Worker {
    /// A worker with a new id and a weight of 1.
    pub fn new(cluster: Cluster) -> Self {
        let id = WorkerId(crate::team::random() | MIN_ID.0);
        Self {
            cluster,
            id,
            weight: Weight::default(),
            warner: Warner::default(),
            sequence: 0,
            done: BTreeSet::new(),
            best: BTreeMap::new(),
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

    fn connect_and_serve(
        &mut self,
        search: &mut (impl Search + ?Sized),
        stop: &AtomicBool,
    ) -> RedisResult<()> {
        let (mut store, mut listener) = (Store::open(&self.cluster)?, self.cluster.connect()?);
        let mut subscription = listener.as_pubsub();
        subscription.subscribe(store.wake_channel())?;
        subscription.set_read_timeout(Some(RETRY_INTERVAL))?;
        // The server may have lost what it was sent.
        self.done.clear();
        while !stop.load(Relaxed) {
            let open = store.open_stamps(self.id)?;
            self.done.retain(|stamp| open.contains(stamp));
            self.best.retain(|stamp, _| open.contains(stamp));
            // Workers order the tasks differently, and so spread over the coordinators.
            let waiting = open.into_iter().filter(|stamp| !self.done.contains(stamp));
            match waiting.min_by_key(|stamp| stamp.0 ^ self.id.0) {
                Some(stamp) => self.run_task(stamp, &mut store, search, stop)?,
                None => match subscription.get_message() {
                    Err(error) if !error.is_timeout() => return Err(error),
                    _ => {}
                },
            }
            self.warner.mark_recovered(None);
        }
        Ok(())
    }

    fn run_task(
        &mut self,
        stamp: Stamp,
        store: &mut Store,
        search: &mut (impl Search + ?Sized),
        stop: &AtomicBool,
    ) -> RedisResult<()> {
        self.done.insert(stamp);
        if let Some(finished) = self.best.get(&stamp).filter(|best| best.is_final) {
            return store.publish(finished).map(drop);
        }
        let asked = Instant::now();
        let Some((bytes, age)) = store.task(stamp)? else { return Ok(()) };
        let found = match Task::from_bytes(&bytes) {
            Ok(task) => {
                // An empty snapshot tells the coordinator that this worker has begun, and is worth
                // waiting for.
                store.publish(self.snapshot(stamp, Vec::new()))?;
                let time = task.time.map(|time| time.saturating_sub(age + asked.elapsed()));
                self.search(stamp, store, search, &Task { time, ..task.for_worker(self.id) }, stop)?
            }
            Err(error) => Err(std::format!("the task cannot be read: {error}").into()),
        };
        match &found {
            Ok(_) => self.warner.mark_recovered(Some(self.id)),
            Err(cause) => {
                self.warner.warn(Warning::Search { worker: self.id, cause: cause.to_string() })
            }
        }
        // A coordinator with another version of the format cannot read this snapshot, and its
        // warning then names the cause.
        let has_failed = found.is_err();
        let last = self.snapshot(stamp, found.unwrap_or_default());
        (last.is_final, last.has_failed) = (true, has_failed);
        store.publish(last).map(drop)
    }

    fn search(
        &mut self,
        stamp: Stamp,
        store: &mut Store,
        search: &mut (impl Search + ?Sized),
        task: &Task,
        stop: &AtomicBool,
    ) -> RedisResult<Result<Vec<Child>, SearchError>> {
        let mut link = Ok(true);
        let mut publish = |children| {
            link = store.publish(self.snapshot(stamp, children));
            matches!(link, Ok(true)) && !stop.load(Relaxed)
        };
        let deadline = task.time.and_then(|time| Instant::now().checked_add(time));
        let found = search.search(task, &Progress::new(deadline, Some(&mut publish)));
        if let (Err(_), Ok(children)) = (&link, &found) {
            self.snapshot(stamp, children.clone());
        }
        link.map(|_| found)
    }

    /// The next snapshot: of `children`, unless an earlier search of this task had got further.
    fn snapshot(&mut self, stamp: Stamp, children: Vec<Child>) -> &mut Snapshot {
        self.sequence += 1;
        let new = Snapshot::new(stamp, self.id, 0, children);
        let best =
            self.best.remove(&stamp).filter(|best| best.visits() > new.visits()).unwrap_or(new);
        self.best.entry(stamp).or_insert(Snapshot {
            sequence: self.sequence,
            weight: self.weight,
            ..best
        })
    }
}

impl fmt::Debug for Worker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Worker({} on {})", self.id, self.cluster)
    }
}
