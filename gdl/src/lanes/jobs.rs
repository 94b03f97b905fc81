//! The jobs that wait for lanes, or have games in them.

use std::collections::VecDeque;

use crate::{Job, Outcome};

#[derive(Debug)]
pub(super) struct Running {
    pub(super) job: Job,
    pub(super) outcome: Outcome,
    /// Its playouts that have no lane yet.
    pub(super) unstarted: u32,
}

/// The jobs, by number. A job keeps its number until it ends.
#[derive(Debug, Default)]
pub(super) struct Jobs {
    running: Vec<Option<Running>>,
    free: Vec<usize>,
    /// The jobs that have unstarted playouts, oldest first, and the total of those playouts.
    pub(super) queue: VecDeque<usize>,
    pub(super) unstarted: u64,
}

impl Jobs {
    pub(super) fn is_empty(&self) -> bool {
        self.free.len() == self.running.len()
    }

    pub(super) fn add(&mut self, job: Job, roles: usize) {
        let number = self.free.pop().unwrap_or_else(|| {
            self.running.push(None);
            self.running.len() - 1
        });
        self.queue.push_back(number);
        self.unstarted += u64::from(job.playouts);
        let (outcome, unstarted) = (Outcome::new(&job, roles), job.playouts);
        self.running[number] = Some(Running { job, outcome, unstarted });
    }

    #[inline]
    pub(super) fn get(&mut self, number: usize) -> &mut Running {
        self.running[number].as_mut().expect("lanes and the queue name only running jobs")
    }

    /// Moves the job to `outcomes`, if all its playouts have ended.
    #[inline]
    pub(super) fn close_if_done(&mut self, number: usize, outcomes: &mut Vec<Outcome>) {
        let is_done = |one: &mut Running| one.outcome.totals.playouts == one.job.playouts.into();
        if let Some(done) = self.running[number].take_if(is_done) {
            outcomes.push(done.outcome);
            self.free.push(number);
        }
    }
}
