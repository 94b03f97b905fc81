//! The coordinator's side of a search: how long it waits for workers, and when it warns about them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::Cluster;
use super::poller::{OpenTask, PollResult, Poller, Shared, State};
use crate::exchange::Wake;
use crate::search::MAX_MARGIN;
use crate::warning::Warner;
use crate::{Level, Mailbox, Task, Warning, WorkerId};

/// Searches end `min(time / MARGIN_DIVISOR, MAX_MARGIN)` early, so that the last snapshots can
/// arrive.
const MARGIN_DIVISOR: u32 = 10;

/// On a slow link the margin is at least `min(ROUND_TRIPS * round trip, time / 2)`.
const ROUND_TRIPS: u32 = 3;

/// A worker that has not begun this long after the post is not waited for.
const START_GRACE: Duration = Duration::from_millis(250);

/// Without a time limit, the coordinator waits up to `2 * its own search's time + EXTRA_WAIT` after
/// that search.
const EXTRA_WAIT: Duration = Duration::from_secs(1);

/// A server that had less time than this to answer causes no warning.
const MIN_FAIR_WAIT: Duration = Duration::from_millis(10);

pub(crate) struct Coordinator {
    cluster: Cluster,
    shared: Arc<Shared>,
    warner: Warner,
    /// The workers that have taken part, and have not left.
    participants: BTreeSet<WorkerId>,
    checked: Instant,
}

/// An open task. Dropping it closes the task.
pub(crate) struct PostedTask<'a> {
    coordinator: &'a mut Coordinator,
    open_task: Arc<OpenTask>,
    deadline: Option<Instant>,
}

impl Coordinator {
    pub(crate) fn new(cluster: Cluster, warner: Warner) -> Self {
        let shared = Arc::new(Shared::default());
        let poller = Poller::new(cluster.clone(), shared.clone(), warner.clone());
        // Nobody joins it, since it may be stuck on a socket.
        if let Err(error) = thread::Builder::new().spawn(|| poller.run()) {
            warner.warn(cluster.warning(Some(&error.into())));
        }
        Self { cluster, shared, warner, participants: BTreeSet::new(), checked: Instant::now() }
    }

    /// What tells the poller that the open task has something to send.
    pub(crate) fn wake(&self) -> Wake {
        let shared = self.shared.clone();
        Arc::new(move || shared.change(|state| state.has_news = true))
    }

    pub(crate) fn post(&mut self, mut open_task: OpenTask) -> PostedTask<'_> {
        let deadline = open_task.task.time.and_then(|time| open_task.started.checked_add(time));
        let transit = ROUND_TRIPS * self.shared.state().round_trip;
        let margin =
            |time: Duration| (time / MARGIN_DIVISOR).min(MAX_MARGIN).max(transit.min(time / 2));
        open_task.task.time = open_task.task.time.map(|time| time - margin(time));
        let open_task = Arc::new(open_task);
        self.shared.change(|state| state.open_task = Some(open_task.clone()));
        PostedTask { coordinator: self, open_task, deadline }
    }

    /// Warns about the workers that have left. One that is only late, or busy with another match,
    /// has not.
    fn check_workers(
        &mut self,
        PollResult { membership, level, refused, .. }: &PollResult,
        failed: Option<Instant>,
        mailbox: &Mailbox,
    ) {
        self.warner.mark_recovered(None);
        // Workers need a moment to come back after the server.
        if failed > Some(std::mem::replace(&mut self.checked, Instant::now())) {
            self.participants.clear();
        }
        let finished = level.snapshots().filter(|snapshot| snapshot.is_final);
        let mut finished = BTreeSet::from_iter(finished.map(|snapshot| snapshot.worker));
        // Workers that do jobs go on until the task is closed.
        finished.append(&mut mailbox.mail().present);
        finished.difference(refused).for_each(|&worker| self.warner.mark_recovered(Some(worker)));
        self.participants.extend(level.snapshots().map(|snapshot| snapshot.worker));
        let was_one_killed = membership.listeners < membership.alive.len();
        let has_left = |worker: &WorkerId| {
            !finished.contains(worker) && (was_one_killed || !membership.alive.contains(worker))
        };
        self.participants
            .extract_if(.., has_left)
            .for_each(|worker| self.warner.warn(Warning::Left(worker)));
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        self.shared.change(|state| state.has_quit = true);
    }
}

impl PostedTask<'_> {
    /// The task, with the margin taken from its time.
    pub(crate) fn task(&self) -> &Task {
        &self.open_task.task
    }

    /// Waits for the workers that have begun, up to the deadline, and returns their snapshots.
    pub(crate) fn collect(self) -> Level {
        let (now, started) = (Instant::now(), self.open_task.started);
        let deadline = self.deadline.unwrap_or(now + 2 * (now - started) + EXTRA_WAIT);
        let shared = &self.coordinator.shared;
        shared.change(|state| state.waiting_since = Some(now));
        // The answers to jobs are in already, so any poll will do.
        let has_jobs = self.open_task.mailbox.mail().is_used;
        let is_fresh = |poll: &PollResult| poll.asked >= now;
        let is_last = |poll: &PollResult| has_jobs || is_fresh(poll) && self.is_complete(poll);
        let is_ready = |state: &State| state.is_down || state.poll.as_ref().is_some_and(is_last);
        let wait = deadline.saturating_duration_since(now);
        let mut state = shared.wait(wait, is_ready);
        let (poll, failed, is_down) = (state.poll.take(), state.failed, state.is_down);
        drop(state);

        // Workers are checked only if the server has answered, so that one fault gives one warning.
        let coordinator = &mut *self.coordinator;
        match &poll {
            _ if is_down || failed > Some(started) => {}
            Some(poll) if has_jobs || is_fresh(poll) => {
                coordinator.check_workers(poll, failed, &self.open_task.mailbox)
            }
            // One late answer is no fault. If the server has stopped, the next move finds that out.
            Some(_) => {}
            None if started.elapsed() < MIN_FAIR_WAIT => {}
            None => {
                coordinator.warner.warn(coordinator.cluster.warning(None));
                coordinator.participants.clear();
            }
        }
        poll.map_or(Level::new(self.open_task.stamp), |poll| poll.level)
    }

    fn is_complete(&self, PollResult { asked, membership, level, refused }: &PollResult) -> bool {
        let begun = BTreeSet::from_iter(
            level.snapshots().map(|one| one.worker).chain(refused.iter().copied()),
        );
        let have_begun = membership.alive.is_subset(&begun)
            || begun.len() >= membership.listeners
            || *asked > self.open_task.started + START_GRACE;
        let is_done = |one: &crate::Snapshot| one.is_final || refused.contains(&one.worker);
        have_begun && level.snapshots().all(is_done)
    }
}

impl Drop for PostedTask<'_> {
    fn drop(&mut self) {
        self.coordinator.shared.change(|state| {
            (state.open_task, state.waiting_since, state.poll) = (None, None, None)
        });
    }
}
