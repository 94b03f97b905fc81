//! The coordinator's side of a search: how long it waits for workers, and when it warns about them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::Cluster;
use super::poller::{OpenTask, PollResult, Poller, Shared, State};
use super::roster::{Attendance, Roster};
use crate::exchange::Wake;
use crate::search::MAX_MARGIN;
use crate::warning::Warner;
use crate::{Level, Mailbox, Task, WorkerId};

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
    roster: Roster,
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
        Self { cluster, shared, warner, roster: Roster::default(), checked: Instant::now() }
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

    /// Notes who took part in a task, and warns about those who have left.
    fn check_workers(
        &mut self,
        PollResult { membership, at_start, level, refused, .. }: &PollResult,
        failed: Option<Instant>,
        mailbox: &Mailbox,
    ) {
        if failed > Some(std::mem::replace(&mut self.checked, Instant::now())) {
            self.roster.forget_present();
        }
        let mut attendance = Attendance::default();
        let with_jobs =
            std::mem::take(&mut mailbox.mail().stayed).split_off(&WorkerId::FIRST_REMOTE);
        for (worker, has_finished) in
            level.snapshots().map(|one| (one.worker, one.is_final)).chain(with_jobs)
        {
            attendance.began.insert(worker);
            attendance.finished.extend(has_finished.then_some(worker));
        }
        attendance
            .finished
            .difference(refused)
            .for_each(|&worker| self.warner.mark_recovered(Some(worker)));
        self.roster.update(at_start, &membership.alive, &attendance, &self.warner);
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
        let (poll, failed) = (state.poll.take(), state.failed);
        let has_failed = state.is_down || failed > Some(started);
        // Under the lock, so that it cannot undo the warning about a failure that comes next.
        if poll.is_some() && !has_failed {
            self.coordinator.warner.mark_recovered(None);
        }
        drop(state);

        // Workers are checked only if the server has answered, so that one fault gives one warning.
        let coordinator = &mut *self.coordinator;
        match &poll {
            _ if has_failed => {}
            // An early poll will do, after a search that overran. If the server has stopped since, the next move
            // finds that out.
            Some(poll) => coordinator.check_workers(poll, failed, &self.open_task.mailbox),
            None if started.elapsed() < MIN_FAIR_WAIT => {}
            None => {
                coordinator.warner.warn(coordinator.cluster.warning(None));
                coordinator.roster.forget_present();
            }
        }
        poll.map_or(Level::new(self.open_task.stamp), |poll| poll.level)
    }

    fn is_complete(
        &self,
        PollResult { asked, membership, level, refused, .. }: &PollResult,
    ) -> bool {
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
