//! The thread that keeps a team's workers supplied with leaves. They only evaluate, and all is for one tree.

use std::time::{Duration, Instant};

use ggp_merge::{Mailbox, Returned};

use super::jobs;
use super::round::Round;
use super::threads::Shared;
use super::tree::ROOT;

/// How long it waits for an answer before it looks at the tree again.
const WAIT: Duration = Duration::from_millis(2);

/// Each message has a cost, so a job has about this much work, unless that would take over `1 / MIN_JOBS` of the
/// leaves that the tree allows in flight. It has `MIN_LEAVES` even then.
const JOB_TIME: Duration = Duration::from_millis(5);
const MIN_JOBS: usize = 16;
const MIN_LEAVES: usize = 4;

impl Shared<'_> {
    /// Runs until the search is over. Returns how many workers took part.
    pub(super) fn dispatch(&self, mailbox: &Mailbox) -> usize {
        let (mut dispatcher, mut spare) = (mailbox.dispatcher::<Round>(), Vec::new());
        let deadline = self.schedule.time.and_then(|time| self.schedule.started.checked_add(time));
        let is_wanted = |pending| {
            let (state, has_time) =
                (self.lock(), deadline.is_none_or(|deadline| Instant::now() < deadline));
            // The leaves that are out are part of the visits that were asked for.
            !state.is_over
                || pending > 0 && has_time && !self.schedule.has_room(state.tree, state.in_flight)
        };
        while is_wanted(dispatcher.pending()) {
            while dispatcher.send(deadline, || self.next_job(&mut spare)) {}
            let read = |round: &mut Round, bytes: &[u8]| {
                let evaluations = jobs::read_answer(self.game.size(), round.leaves, bytes)?;
                self.take_evaluations(round, &evaluations);
                Ok(())
            };
            match dispatcher.receive(WAIT, read) {
                Some(Returned::Answered(round)) => self.back_up(spare.push_mut(round), None),
                Some(Returned::Lost(round)) => self.take_back(spare.push_mut(round)),
                None => {}
            }
        }
        let workers = dispatcher.workers();
        dispatcher.finish().iter_mut().for_each(|round| self.take_back(round));
        workers
    }

    /// Selects a batch, unless the tree has as many leaves in flight as is good for it.
    fn next_job(&self, spare: &mut Vec<Round>) -> Option<(Vec<u8>, Round)> {
        let state = self.lock();
        let most = self.schedule.most_in_flight(state.tree) as usize;
        let usual = state
            .pace
            .leaves_in(JOB_TIME)
            .min(most / MIN_JOBS)
            .max(self.schedule.batch)
            .clamp(MIN_LEAVES, jobs::MAX_LEAVES);
        let wanted = usual.min(most.saturating_sub(state.tree[ROOT].in_flight as usize));
        if state.is_over || wanted == 0 {
            return None;
        }
        let mut round = spare.pop().unwrap_or_default();
        drop(self.fill(&mut round, wanted, state));
        if round.leaves == 0 {
            spare.push(round);
            return None;
        }
        let leaves = round.slots[..round.leaves]
            .iter()
            .map(|slot| (self.symmetry(slot), &slot.path.moves[..]));
        Some((jobs::write_job(self.game.size(), leaves), round))
    }
}
