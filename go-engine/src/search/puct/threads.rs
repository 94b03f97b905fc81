//! The threads of a search. Each selects a batch of leaves, evaluates it, and backs it up.
//!
//! One lock guards the tree. It is held for a few microseconds a leaf, and an evaluation takes hundreds.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use go_core::{Game, PointSet, Scoring, Symmetry};

use super::bias::Observation;
use super::schedule::{Pace, Schedule};
use super::select::{Path, Reached};
use super::tree::{ROOT, Tree};
use crate::evaluate::Expansion;
use crate::evaluate::cache::{Cache, mix};
use crate::search::{Purpose, Request, RootView};
use crate::{EngineError, Evaluation, Evaluator, Leaf};

/// A round ends after this many leaves that needed no evaluation, so that the clock is looked at.
const MAX_FREE_LEAVES: usize = 64;

/// A thread that has nothing to do looks again after this long, or when another backs up.
const IDLE: Duration = Duration::from_millis(10);

/// What the lock guards.
pub(super) struct State<'a> {
    pub(super) tree: &'a mut Tree,
    pub(super) cache: &'a mut Cache,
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
    pub(super) has_backed_up: Condvar,
}

/// A selected leaf.
struct Slot {
    path: Path,
    game: Game,
    legal: PointSet,
    key: u64,
}

/// A thread's buffers. The first `leaves` slots wait for their evaluations.
#[derive(Default)]
struct Round {
    slots: Vec<Slot>,
    leaves: usize,
    /// Paths that ran into a waiting leaf. They keep their virtual losses while the batch fills.
    collisions: Vec<Path>,
    weights: Vec<f32>,
}

impl<'a> Shared<'a> {
    pub(super) fn lock(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Evaluates the root, unless it came with the tree.
    pub(super) fn expand_root(&self) -> Result<(), EngineError> {
        let mut round = Round::default();
        if self.lock().tree[ROOT].expansion.is_none() {
            self.select_leaf(&mut round, self.lock());
            let expansions = self.evaluate(&round, false)?;
            self.back_up(&mut round, expansions.unwrap_or_default());
        }
        Ok(())
    }

    /// Runs rounds until the search is over.
    pub(super) fn work(&self) -> Result<(), EngineError> {
        // After an error or a panic this thread's leaves never come back, so no other may wait for them.
        let _end = EndOnDrop(self);
        let mut round = Round::default();
        while self.select(&mut round) {
            let Some(expansions) = self.evaluate(&round, self.schedule.time.is_some())? else {
                self.take_back(&round);
                break;
            };
            self.back_up(&mut round, expansions);
            let root = RootView {
                candidates: &|| self.lock().tree.candidates(self.request),
                analysis: &|| self.lock().tree.analysis(self.request),
            };
            if !self.request.should_continue(&root) {
                break;
            }
        }
        Ok(())
    }

    /// Fills the round with leaves to evaluate, of which there may be none. Says whether the search goes on.
    fn select(&self, round: &mut Round) -> bool {
        let mut state = self.lock();
        let wanted = if state.is_over { 0 } else { self.schedule.batch(state.tree, state.pace) };
        let mut selected = 0;
        while round.leaves < wanted
            && round.collisions.len() < wanted
            && selected < wanted + MAX_FREE_LEAVES
            && self.schedule.has_room(state.tree, state.in_flight)
        {
            self.select_leaf(round, state);
            (state, selected) = (self.lock(), selected + 1);
        }
        let is_stuck = selected == round.collisions.len();
        round.collisions.drain(..).for_each(|path| state.tree.abandon(&path));
        // Pondering lasts until it is stopped, even with a full tree.
        let goes_on = selected > 0 || (wanted > 0 && self.request.purpose == Purpose::Pondering);
        if is_stuck && goes_on {
            drop(self.has_backed_up.wait_timeout(state, IDLE));
        }
        goes_on
    }

    /// Selects one leaf. It is backed up at once if it is a finished game or in the cache.
    fn select_leaf(&self, round: &mut Round, mut state: MutexGuard<'_, State<'a>>) {
        if round.slots.len() == round.leaves {
            let (game, legal) = (self.game.clone(), PointSet::empty(self.game.size()));
            round.slots.push(Slot { path: Path::default(), game, legal, key: 0 });
        }
        let slot = &mut round.slots[round.leaves];
        let first = if self.request.may_pass { state.tree.owed_pass() } else { None };
        match state.tree.select(first, &mut slot.path) {
            Reached::End => return state.tree.back_up(&slot.path, &mut round.weights),
            Reached::Pending => return round.collisions.push(std::mem::take(&mut slot.path)),
            Reached::New => state.in_flight += 1,
        }
        drop(state);

        slot.game.clone_from(self.game);
        for &play in &slot.path.moves {
            let color = slot.game.position().to_move();
            slot.game.play_allowing_repetition(color, play).expect("a node has only legal moves");
        }
        slot.legal = slot.game.legal_points(slot.game.position().to_move());
        slot.key = Cache::key(&slot.game, &slot.legal);
        let known = if self.is_end(slot) && slot.game.rules().scoring == Scoring::Area {
            Some(Arc::new(Expansion::of_finished(&slot.game, self.request.komi)))
        } else {
            self.lock().cache.get(slot.key)
        };
        match known {
            Some(expansion) => self.expand(&mut self.lock(), slot, expansion, &mut round.weights),
            None => round.leaves += 1,
        }
    }

    /// Whether two passes have ended the game. Where players agree on dead stones, the root's own pass does
    /// not count as an end, since a count of the board as it stands could make it look like a win.
    fn is_end(&self, slot: &Slot) -> bool {
        let min_depth = if slot.game.rules().friendly_pass { 2 } else { 1 };
        slot.game.is_over() && slot.path.moves.len() >= min_depth
    }

    /// Gives `None` if the evaluator declines, as it may `on_clock`.
    fn evaluate(
        &self,
        round: &Round,
        on_clock: bool,
    ) -> Result<Option<Vec<Arc<Expansion>>>, EngineError> {
        let slots = &round.slots[..round.leaves];
        if slots.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let leaves = Vec::from_iter(slots.iter().map(|slot| {
            let symmetry = Symmetry::ALL[mix(slot.key, self.seed) as usize % Symmetry::ALL.len()];
            Leaf { symmetry, ..Leaf::new(&slot.game, self.request.komi) }
        }));
        let started = Instant::now();
        let Some(evaluations) = super::ask(self.evaluator, &leaves, on_clock)? else {
            return Ok(None);
        };
        self.lock().pace.record(leaves.len(), started.elapsed());
        let expand = |(evaluation, slot): (&Evaluation, &Slot)| {
            Arc::new(Expansion::new(evaluation, &slot.legal))
        };
        Ok(Some(evaluations.iter().zip(slots).map(expand).collect()))
    }

    /// Leaves the round's leaves for later paths to find.
    fn take_back(&self, round: &Round) {
        let mut state = self.lock();
        round.slots[..round.leaves].iter().for_each(|slot| state.tree.abandon(&slot.path));
        state.in_flight -= round.leaves as u64;
        state.was_declined = true;
    }

    fn back_up(&self, round: &mut Round, expansions: Vec<Arc<Expansion>>) {
        let mut state = self.lock();
        for (slot, expansion) in round.slots.iter().zip(expansions) {
            state.cache.insert(slot.key, &expansion);
            self.expand(&mut state, slot, expansion, &mut round.weights);
        }
        if std::mem::take(&mut round.leaves) > 0 {
            self.has_backed_up.notify_all();
        }
    }

    /// Gives a leaf its expansion, without the moves that may not be searched there, and backs it up.
    fn expand(
        &self,
        state: &mut State<'_>,
        slot: &Slot,
        mut expansion: Arc<Expansion>,
        weights: &mut Vec<f32>,
    ) {
        let Slot { path, game, .. } = slot;
        if self.is_end(slot) {
            // A territory count needs the dead stones, so there the evaluator's value stands in for it.
            expansion = Arc::new(Arc::unwrap_or_clone(expansion).with_moves(Box::default()));
        } else if !self.request.restrictions.is_empty() {
            let (color, depth) = (game.position().to_move(), path.moves.len());
            let moves =
                self.request.allowed(color, depth, expansion.moves.iter().copied(), |edge| edge.0);
            expansion = Arc::new(Arc::unwrap_or_clone(expansion).with_moves(moves.into()));
        }
        let leaf = &mut state.tree[path.nodes[path.moves.len()]];
        (leaf.expansion, leaf.observation) = (Some(expansion), Observation::new(game));
        state.tree.back_up(path, weights);
        state.in_flight -= 1;
    }
}

struct EndOnDrop<'s, 'a>(&'s Shared<'a>);

impl Drop for EndOnDrop<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().is_over = true;
        self.0.has_backed_up.notify_all();
    }
}
