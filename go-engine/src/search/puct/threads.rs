//! The threads of a search. Each selects a batch of leaves, evaluates it, and backs it up.
//!
//! One lock guards the tree. A thread takes it for a whole batch at a time, since on many cores handing it over
//! costs more than selecting a leaf.

use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use go_core::{Game, Symmetry};

use super::round::{Round, Shortfall};
use super::schedule::{Pace, Schedule};
use super::tree::{ROOT, Tree};
use crate::evaluate::cache::Cache;
use crate::search::{Purpose, Request, RootView, on_threads};
use crate::{EngineError, Evaluator, Leaf};

/// A thread that has nothing to do looks again after this long, or when another backs up.
const IDLE: Duration = Duration::from_millis(10);

/// What the lock guards.
pub(super) struct State<'a> {
    pub(super) tree: &'a mut Tree,
    pub(super) pace: &'a mut Pace,
    /// The leaves that are selected, and will be backed up.
    pub(super) in_flight: u64,
    pub(super) is_over: bool,
    /// Whether it is over because the evaluator has lost its device.
    pub(super) was_declined: bool,
}

/// What the threads share.
pub(super) struct Shared<'a> {
    pub(super) evaluator: &'a dyn Evaluator,
    pub(super) request: &'a Request<'a>,
    /// The request's game, with its colour to move.
    pub(super) game: &'a Game,
    pub(super) seed: u64,
    pub(super) schedule: Schedule,
    pub(super) state: Mutex<State<'a>>,
    pub(super) cache: Mutex<&'a mut Cache>,
    pub(super) has_backed_up: Condvar,
}

impl<'a> Shared<'a> {
    pub(super) fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Evaluates the root, unless it came with the tree.
    pub(super) fn expand_root(&self) -> Result<(), EngineError> {
        let mut round = Round::default();
        if self.lock().tree[ROOT].expansion.is_none() {
            self.select_root(&mut round);
            self.evaluate(&mut round, false)?;
        }
        Ok(())
    }

    /// Searches on so many `threads`, and with the team's workers. Returns how many of those took part.
    pub(super) fn run(&self, threads: NonZeroUsize) -> Result<usize, EngineError> {
        thread::scope(|scope| {
            let dispatcher = self.request.jobs.and_then(|jobs| {
                thread::Builder::new()
                    .spawn_scoped(scope, || (EndOnDrop(self), self.dispatch(jobs)).1)
                    .ok()
            });
            on_threads(threads, || !self.lock().is_over, || self.work())?;
            Ok(dispatcher.map_or(0, |thread| {
                thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
            }))
        })
    }

    /// Runs rounds until the search is over.
    fn work(&self) -> Result<(), EngineError> {
        // After an error or a panic this thread's leaves never come back, so no other may wait for them.
        let _end = EndOnDrop(self);
        let mut round = Round::default();
        while self.select(&mut round) {
            if !self.evaluate(&mut round, self.schedule.time.is_some())? {
                break;
            }
            let root = RootView {
                candidates: &|| self.lock().tree.candidates(self.request),
                analysis: &|| self.lock().tree.analysis(self.request),
                sharing: None,
            };
            if !self.request.should_continue(&root) {
                break;
            }
        }
        Ok(())
    }

    /// Fills the round with leaves to evaluate, of which there may be none. Says whether the search goes on.
    fn select(&self, round: &mut Round) -> bool {
        let state = self.lock();
        let wanted = if state.is_over { 0 } else { self.schedule.batch(state.tree, state.pace) };
        let Some(Shortfall { state, selected, is_stuck }) = self.fill(round, wanted, state) else {
            return true;
        };
        // Pondering lasts until it is stopped, even with a full tree.
        let goes_on = selected > 0 || (wanted > 0 && self.request.purpose == Purpose::Pondering);
        if is_stuck && goes_on {
            drop(self.has_backed_up.wait_timeout(state, IDLE));
        }
        goes_on
    }

    /// Evaluates the round's leaves and backs them up. Says `false` if the evaluator declines, as it may
    /// `on_clock`.
    fn evaluate(&self, round: &mut Round, on_clock: bool) -> Result<bool, EngineError> {
        if round.leaves == 0 {
            return Ok(true);
        }
        let leaves = Vec::from_iter(round.slots[..round.leaves].iter().map(|slot| Leaf {
            symmetry: Symmetry::ALL[self.symmetry(slot)],
            ..Leaf::new(&slot.game, self.request.komi)
        }));
        let started = Instant::now();
        let Some(evaluations) = super::ask(self.evaluator, &leaves, on_clock)? else {
            self.take_back(round);
            self.lock().was_declined = true;
            return Ok(false);
        };
        let elapsed = started.elapsed();
        self.take_evaluations(round, &evaluations);
        self.back_up(round, Some(elapsed));
        Ok(true)
    }
}

struct EndOnDrop<'s, 'a>(&'s Shared<'a>);

impl Drop for EndOnDrop<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().is_over = true;
        self.0.has_backed_up.notify_all();
    }
}
