//! The coordinator's side of a search: how long it waits for workers, and whom it warns of.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::Cluster;
use super::courier::{Courier, Desk, Order, Reading, State};
use crate::warning::Warner;
use crate::{Key, Level, Stamp, Task, Warning, WorkerId};

/// Searches end early by one part in this many of the time, so that the last snapshots arrive...
const PARTS_OF_TIME: u32 = 10;
/// ...but by no more than this.
const MOST_MARGIN: Duration = Duration::from_millis(200);

/// On a slow link they end this many round trips early, if that leaves half the time.
const ROUND_TRIPS: u32 = 3;

/// A worker that has not begun this long after the post is not waited for.
const GRACE: Duration = Duration::from_millis(250);

/// Without a time limit, workers get twice as long again as the coordinator took, and this.
const PATIENCE: Duration = Duration::from_secs(1);

/// A server that had less time than this to answer is not blamed.
const LEAST_FAIR_WAIT: Duration = Duration::from_millis(10);

pub(crate) struct Coordinator {
    cluster: Cluster,
    desk: Arc<Desk>,
    warner: Warner,
    /// Those who have taken part, and have not left.
    regulars: BTreeSet<WorkerId>,
    judged: Instant,
}

/// An open task. Dropping it closes the task.
pub(crate) struct Round<'a> {
    coordinator: &'a mut Coordinator,
    order: Arc<Order>,
    deadline: Option<Instant>,
}

impl Coordinator {
    pub(crate) fn new(cluster: Cluster, warner: Warner) -> Self {
        let desk = Arc::new(Desk::default());
        let courier = Courier::new(cluster.clone(), desk.clone(), warner.clone());
        // Nobody joins it, since it may be stuck on a socket.
        if let Err(error) = thread::Builder::new().spawn(|| courier.run()) {
            warner.warn(cluster.warning(Some(&error.into())));
        }
        Self { cluster, desk, warner, regulars: BTreeSet::new(), judged: Instant::now() }
    }

    pub(crate) fn post(
        &mut self,
        stamp: Stamp,
        task: &Task,
        legal: &BTreeSet<Key>,
        started: Instant,
    ) -> Round<'_> {
        let deadline = task.time.and_then(|time| started.checked_add(time));
        let transit = ROUND_TRIPS * self.desk.state().round_trip;
        let margin =
            |time: Duration| (time / PARTS_OF_TIME).min(MOST_MARGIN).max(transit.min(time / 2));
        let time = task.time.map(|time| time - margin(time));
        let order = Arc::new(Order {
            stamp,
            task: Task { time, ..task.clone() },
            legal: legal.clone(),
            started,
        });
        self.desk.change(|state| state.order = Some(order.clone()));
        Round { coordinator: self, order, deadline }
    }

    /// A worker that is only late, or busy with another match, is no fault.
    fn judge(&mut self, Reading { roster, level, refused, .. }: &Reading, failed: Option<Instant>) {
        self.warner.mend(None);
        // Workers need a moment to come back after the server.
        if failed > Some(std::mem::replace(&mut self.judged, Instant::now())) {
            self.regulars.clear();
        }
        let finished = level.snapshots().filter(|snapshot| snapshot.is_final);
        let finished = BTreeSet::from_iter(finished.map(|snapshot| snapshot.worker));
        finished.difference(refused).for_each(|&worker| self.warner.mend(Some(worker)));
        self.regulars.extend(level.snapshots().map(|snapshot| snapshot.worker));
        let was_one_killed = roster.listeners < roster.alive.len();
        let has_left = |worker: &WorkerId| {
            !finished.contains(worker) && (was_one_killed || !roster.alive.contains(worker))
        };
        self.regulars
            .extract_if(.., has_left)
            .for_each(|worker| self.warner.warn(Warning::Left(worker)));
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.desk.change(|state| state.has_quit = true);
    }
}

impl Round<'_> {
    /// With the time that searches get.
    pub(crate) fn task(&self) -> &Task {
        &self.order.task
    }

    /// Waits for the workers that are worth it, and returns whatever has come.
    pub(crate) fn collect(self) -> Level {
        let (now, started) = (Instant::now(), self.order.started);
        let deadline = self.deadline.unwrap_or(now + 2 * (now - started) + PATIENCE);
        let desk = &self.coordinator.desk;
        desk.change(|state| state.urgent_since = Some(now));
        let is_ready = |state: &State| {
            let is_fresh = |reading: &Reading| reading.asked >= now && self.is_complete(reading);
            state.is_down || state.reading.as_ref().is_some_and(is_fresh)
        };
        let wait = deadline.saturating_duration_since(now);
        let mut state = desk.wait(wait, is_ready);
        let (reading, failed, is_down) = (state.reading.take(), state.failed, state.is_down);
        drop(state);

        // Workers are judged only by a server that answers, so that one fault gives one warning.
        let coordinator = &mut *self.coordinator;
        match &reading {
            _ if is_down || failed > Some(started) => {}
            Some(reading) if reading.asked >= now => coordinator.judge(reading, failed),
            _ if wait < LEAST_FAIR_WAIT => {}
            _ => {
                coordinator.warner.warn(coordinator.cluster.warning(None));
                coordinator.regulars.clear();
            }
        }
        reading.map_or(Level::new(self.order.stamp), |reading| reading.level)
    }

    fn is_complete(&self, Reading { asked, roster, level, refused }: &Reading) -> bool {
        let begun = BTreeSet::from_iter(
            level.snapshots().map(|one| one.worker).chain(refused.iter().copied()),
        );
        let have_begun = roster.alive.is_subset(&begun)
            || begun.len() >= roster.listeners
            || *asked > self.order.started + GRACE;
        let is_done = |one: &crate::Snapshot| one.is_final || refused.contains(&one.worker);
        have_begun && level.snapshots().all(is_done)
    }
}

impl Drop for Round<'_> {
    fn drop(&mut self) {
        self.coordinator
            .desk
            .change(|state| (state.order, state.urgent_since, state.reading) = (None, None, None));
    }
}
