//! A batch of leaves on its way: selected, looked up in the cache, given its evaluations, and backed up.

use std::iter;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use go_core::{Game, Move, PointSet, Scoring, Symmetry};

use super::back_up::Scratch;
use super::bias::Observation;
use super::select::{Path, Reached};
use super::threads::{Shared, State};
use crate::Evaluation;
use crate::endgame::passing::follows_pass;
use crate::evaluate::Expansion;
use crate::evaluate::cache::{Cache, mix};

/// A round ends after this many leaves that needed no evaluation, so that the clock is looked at.
const MAX_FREE_LEAVES: usize = 64;

/// A selected leaf.
pub(super) struct Slot {
    pub(super) path: Path,
    pub(super) game: Game,
    legal: PointSet,
    key: u64,
    observation: Observation,
    /// What the leaf is to get, once that is known.
    expansion: Option<Arc<Expansion>>,
}

/// A thread's buffers. The first `leaves` slots are in flight.
#[derive(Default)]
pub(super) struct Round {
    pub(super) slots: Vec<Slot>,
    pub(super) leaves: usize,
    /// Paths that ran into a waiting leaf. They keep their virtual losses while the batch fills.
    collisions: Vec<Path>,
    scratch: Scratch,
}

/// How a round ended that did not simply get its leaves. The tree is still locked, so that a thread can wait for
/// it to change.
pub(super) struct Shortfall<'s, 'a> {
    pub(super) state: MutexGuard<'s, State<'a>>,
    /// The paths that were taken, and whether all ran into waiting leaves.
    pub(super) selected: usize,
    pub(super) is_stuck: bool,
}

impl<'a> Shared<'a> {
    fn cache(&self) -> MutexGuard<'_, &'a mut Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Selects the root of a new tree, whatever the limits.
    pub(super) fn select_root(&self, round: &mut Round) {
        self.select_leaf(round, &mut self.lock());
        self.look_up(round, 0);
    }

    /// Selects up to `wanted` leaves that need an evaluation.
    pub(super) fn fill<'s>(
        &'s self,
        round: &mut Round,
        wanted: usize,
        mut state: MutexGuard<'s, State<'a>>,
    ) -> Option<Shortfall<'s, 'a>> {
        let mut selected = 0;
        loop {
            let first = round.leaves;
            while round.leaves.max(round.collisions.len()) < wanted
                && selected < wanted + MAX_FREE_LEAVES
                && self.schedule.has_room(state.tree, state.in_flight)
            {
                self.select_leaf(round, &mut state);
                selected += 1;
            }
            if round.leaves == first {
                break;
            }
            drop(state);
            if !self.look_up(round, first) && round.collisions.is_empty() {
                return None;
            }
            state = self.lock();
        }
        let is_stuck = selected == round.collisions.len();
        round.collisions.drain(..).for_each(|path| state.tree.abandon(&path));
        Some(Shortfall { state, selected, is_stuck })
    }

    /// Selects one leaf. A finished game that the tree knows is backed up at once.
    fn select_leaf(&self, round: &mut Round, state: &mut State<'_>) {
        if round.slots.len() == round.leaves {
            let (game, legal) = (self.game.clone(), PointSet::empty(self.game.size()));
            let (path, key, observation, expansion) = Default::default();
            round.slots.push(Slot { path, game, legal, key, observation, expansion });
        }
        let path = &mut round.slots[round.leaves].path;
        let first = if self.request.may_pass { state.tree.owed_pass() } else { None };
        match state.tree.select(first, path) {
            Reached::End => state.tree.back_up(iter::once(&*path), &mut round.scratch),
            Reached::Pending => round.collisions.push(std::mem::take(path)),
            Reached::New => {
                (state.in_flight, round.leaves) = (state.in_flight + 1, round.leaves + 1)
            }
        }
    }

    /// Plays the paths of the leaves from `first` on. Those that end the game or are in the cache are backed
    /// up, and leave the round. Says whether there were any.
    fn look_up(&self, round: &mut Round, first: usize) -> bool {
        let mut waiting = first;
        for place in first..round.leaves {
            let slot = &mut round.slots[place];
            slot.game.clone_from(self.game);
            for &play in &slot.path.moves {
                let color = slot.game.position().to_move();
                slot.game
                    .play_allowing_repetition(color, play)
                    .expect("a node has only legal moves");
            }
            slot.legal = slot.game.legal_points(slot.game.position().to_move());
            (slot.key, slot.observation) =
                (Cache::key(&slot.game, &slot.legal), Observation::new(&slot.game));
            let known = if self.is_end(slot) && slot.game.rules().scoring == Scoring::Area {
                Some(Arc::new(Expansion::of_finished(&slot.game, self.request.komi)))
            } else {
                self.cache().get(slot.key)
            };
            slot.expansion = known.map(|expansion| self.searchable(slot, expansion));
            if slot.expansion.is_none() {
                round.slots.swap(waiting, place);
                waiting += 1;
            }
        }
        let has_known = waiting < round.leaves;
        if has_known {
            self.lock().expand(round, waiting);
        }
        has_known
    }

    /// Whether two passes have ended the game. Where players agree on dead stones, the root's own pass does
    /// not count as an end, since a count of the board as it stands could make it look like a win. Play resumes
    /// instead. Under area scoring it then takes two more passes, or the opponent could have its dead stones counted.
    fn is_end(&self, slot: &Slot) -> bool {
        let (rules, path) = (slot.game.rules(), &slot.path.moves);
        let resumes =
            || path.first() == Some(&Move::Pass) && follows_pass(self.game, self.request.color);
        let min_depth = match rules.friendly_pass {
            false => 1,
            true if rules.scoring == Scoring::Area && resumes() => 3,
            true => 2,
        };
        slot.game.is_over() && path.len() >= min_depth
    }

    /// The place in `Symmetry::ALL` of the way that a leaf is shown to the evaluator.
    pub(super) fn symmetry(&self, slot: &Slot) -> usize {
        mix(slot.key, self.seed) as usize % Symmetry::ALL.len()
    }

    /// Gives the round's leaves their expansions, from checked `evaluations`.
    pub(super) fn take_evaluations(&self, round: &mut Round, evaluations: &[Evaluation]) {
        for (slot, evaluation) in round.slots.iter_mut().zip(evaluations) {
            let expansion = Arc::new(Expansion::new(evaluation, &slot.legal));
            self.cache().insert(slot.key, &expansion);
            slot.expansion = Some(self.searchable(slot, expansion));
        }
    }

    /// `elapsed` is the time that this engine's own evaluator took.
    pub(super) fn back_up(&self, round: &mut Round, elapsed: Option<Duration>) {
        let mut state = self.lock();
        elapsed.inspect(|&elapsed| state.pace.record(round.leaves, elapsed));
        state.expand(round, 0);
        drop(state);
        self.has_backed_up.notify_all();
    }

    /// Leaves the round's leaves for later paths to find.
    pub(super) fn take_back(&self, round: &mut Round) {
        let mut state = self.lock();
        round.slots[..round.leaves].iter().for_each(|slot| state.tree.abandon(&slot.path));
        state.in_flight -= std::mem::take(&mut round.leaves) as u64;
    }

    /// A leaf's `expansion`, without the moves that may not be searched there.
    fn searchable(&self, slot: &Slot, expansion: Arc<Expansion>) -> Arc<Expansion> {
        let moves = if self.is_end(slot) {
            // A territory count needs the dead stones, so there the evaluator's value stands in for it.
            Vec::new()
        } else if self.request.restrictions.is_empty() {
            return expansion;
        } else {
            let (color, depth) = (slot.game.position().to_move(), slot.path.moves.len());
            self.request.allowed(color, depth, expansion.moves.iter().copied(), |edge| edge.0)
        };
        Arc::new(Arc::unwrap_or_clone(expansion).with_moves(moves.into()))
    }
}

impl State<'_> {
    /// Puts the round's leaves from `first` on in the tree, and backs them up.
    fn expand(&mut self, round: &mut Round, first: usize) {
        let slots = &mut round.slots[first..round.leaves];
        for Slot { path, observation, expansion, .. } in &mut *slots {
            let leaf = &mut self.tree[path.nodes[path.moves.len()]];
            (leaf.expansion, leaf.observation) = (expansion.take(), *observation);
        }
        self.tree.back_up(slots.iter().map(|slot| &slot.path), &mut round.scratch);
        self.in_flight -= slots.len() as u64;
        round.leaves = first;
    }
}
