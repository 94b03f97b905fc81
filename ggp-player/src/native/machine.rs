//! A game in Rust, as the search sees it.
//!
//! Its position has a line for each joint move since the start, with each move's index among its
//! role's legal moves. The last line is a hash of the state.

use std::hash::BuildHasher;

use fastrand::Rng;
use gdl::{Error, MAX_MOVES, Totals};
use rustc_hash::FxBuildHasher;

use super::GameState;
use crate::machine::{Job, Machine, Outcome, Searchable};

#[derive(Clone)]
pub(super) struct Start<S>(pub(super) S);

pub(super) struct NativeMachine<S: GameState> {
    start: S,
    random: Rng,
    job: Option<Job<S>>,
    /// Kept to reuse their memory: a role's legal moves, and a playout's moves so far.
    legal: Vec<S::Move>,
    played: Vec<S::Move>,
}

impl<S: GameState> Searchable for Start<S> {
    type Machine = NativeMachine<S>;

    fn new_machine(&self) -> NativeMachine<S> {
        let (start, random) = (self.0.clone(), Rng::with_seed(0));
        NativeMachine { start, random, job: None, legal: Vec::new(), played: Vec::new() }
    }
}

pub(super) fn moves_of<S: GameState>(state: &S, role: usize) -> Vec<S::Move> {
    let mut moves = Vec::new();
    state.legal_moves(role, &mut moves);
    moves
}

/// The legal moves of each role that has any.
pub(super) fn moves_of_movers<S: GameState>(state: &S) -> Vec<Vec<S::Move>> {
    (0..state.roles()).map(|role| moves_of(state, role)).filter(|own| !own.is_empty()).collect()
}

pub(super) fn write_joint_move(indices: &[usize]) -> String {
    Vec::from_iter(indices.iter().map(usize::to_string)).join(" ")
}

fn read_joint_move<S: GameState>(state: &S, line: &str) -> Option<Vec<S::Move>> {
    let (legal, indices) = (moves_of_movers(state), Vec::from_iter(line.split(' ')));
    let moves = legal
        .iter()
        .zip(&indices)
        .map(|(own, index)| own.get(index.parse::<usize>().ok()?).copied());
    (state.goal(0).is_none() && legal.len() == indices.len()).then(|| moves.collect())?
}

pub(super) fn fingerprint(state: &impl GameState) -> String {
    format!("{:016x}", FxBuildHasher.hash_one(state))
}

fn goal(state: &impl GameState, role: usize) -> u8 {
    state.goal(role).unwrap_or(0).min(100)
}

impl<S: GameState> NativeMachine<S> {
    /// Plays random moves, and returns how many joint moves that took.
    fn play_out(&mut self, state: &mut S) -> u32 {
        self.played.clear();
        for count in 0..MAX_MOVES {
            if state.goal(0).is_some() {
                return count;
            }
            let first = self.played.len();
            for role in 0..state.roles() {
                self.legal.clear();
                state.legal_moves(role, &mut self.legal);
                self.played.extend(self.random.choice(&self.legal));
            }
            match &self.played[first..] {
                [] => return count,
                moves => state.play(moves),
            }
        }
        MAX_MOVES
    }
}

impl<S: GameState> Machine for NativeMachine<S> {
    type State = S;
    /// `None` is the only move of a role that waits.
    type Move = Option<S::Move>;

    fn roles(&self) -> usize {
        self.start.roles()
    }

    fn bytes(state: &S) -> usize {
        state.heap_bytes()
    }

    fn state_of(&mut self, lines: &[String]) -> Result<S, Error> {
        let replay = || {
            let ((hash, history), mut state) = (lines.split_last()?, self.start.clone());
            for line in history {
                state.play(&read_joint_move(&state, line)?);
            }
            (fingerprint(&state) == *hash).then_some(state)
        };
        replay()
            .ok_or_else(|| Error::Foreign("a position from another start or other rules".into()))
    }

    fn is_terminal(&mut self, state: &S) -> Result<bool, Error> {
        Ok(state.goal(0).is_some())
    }

    fn goal(&mut self, state: &S, role: usize) -> Result<u8, Error> {
        Ok(goal(state, role))
    }

    fn legal_moves(&mut self, state: &S, role: usize) -> Result<Vec<Self::Move>, Error> {
        let mut moves = Vec::from_iter(moves_of(state, role).into_iter().map(Some));
        let mut others = (0..state.roles()).filter(|&other| other != role);
        if moves.is_empty() && others.any(|other| !moves_of(state, other).is_empty()) {
            moves.push(None);
        }
        Ok(moves)
    }

    fn next_state(&mut self, state: &S, moves: &[Self::Move]) -> Result<S, Error> {
        let mut next = state.clone();
        self.played.clear();
        self.played.extend(moves.iter().flatten());
        next.play(&self.played);
        Ok(next)
    }

    fn spell(&self, played: Self::Move) -> String {
        played.map(|played| played.to_string()).unwrap_or_default()
    }

    fn lanes(&self) -> u32 {
        1
    }

    fn reset_playouts(&mut self, seed: u64) {
        (self.random, self.job) = (Rng::with_seed(seed), None);
    }

    fn vacancies(&self) -> u32 {
        self.job.is_none().into()
    }

    fn submit(&mut self, job: Job<S>) -> Result<(), Error> {
        debug_assert!(job.playouts == 1 && self.job.is_none(), "there is one lane");
        self.job = Some(job);
        Ok(())
    }

    fn advance(&mut self, outcomes: &mut Vec<Outcome<Self::Move>>) -> Result<(), Error> {
        let Some(Job { mut state, ticket, line_from, .. }) = self.job.take() else { return Ok(()) };
        let mut totals = Totals::new(state.roles());
        (totals.playouts, totals.moves) = (1, self.play_out(&mut state).into());
        (0..state.roles()).for_each(|role| totals.goals[role] = goal(&state, role).into());
        let is_over = state.goal(0).is_some();
        totals.unfinished = (!is_over).into();
        let is_wanted = is_over && line_from.is_some_and(|least| goal(&state, 0) >= least);
        let line =
            is_wanted.then(|| (goal(&state, 0), self.played.iter().copied().map(Some).collect()));
        outcomes.push(Outcome { ticket, totals, line });
        Ok(())
    }
}
