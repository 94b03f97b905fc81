//! Counts the sequences of joint moves, to check a reasoner or a rule sheet.

use rustc_hash::FxHashMap;

use crate::budget::bytes_of_table;
use crate::{Budget, Error, Move, State, StateMachine};

/// One state may have more joint moves than there is time for.
const CHILDREN_PER_CHECK: usize = 16;

/// The sequences of joint moves of one length. Counts stop at `u128::MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Perft {
    /// All the sequences. None passes through a terminal state.
    pub sequences: u128,
    /// Those that end in a terminal state.
    pub terminal: u128,
}

/// States, each with the number of sequences that reach it.
#[derive(Default)]
struct Layer {
    states: FxHashMap<State, u128>,
    state_bytes: usize,
}

/// Counts the sequences of exactly `depth` joint moves from the initial state.
///
/// Transpositions are expanded once, as far as the budget's memory allows. With less memory the
/// count is the same, but takes longer.
pub fn perft(
    machine: &mut (impl StateMachine + ?Sized),
    depth: u32,
    budget: &Budget,
) -> Result<Perft, Error> {
    let mut counts = Perft::default();
    // Breadth first while memory lasts. When the next layer is full, it is finished before the rest
    // of this one.
    let mut layers = vec![(depth, vec![(machine.initial_state()?, 1)])];
    let mut free_bytes = budget.memory();
    while let Some((depth_left, mut states)) = layers.pop() {
        let mut next = Layer::default();
        while next.states.is_empty() || next.bytes() < free_bytes / 4 {
            let Some((state, paths)) = states.pop() else { break };
            budget.check(0)?;
            free_bytes = free_bytes.saturating_add(entry_bytes(&state)).min(budget.memory());
            let is_terminal = machine.is_terminal(&state)?;
            if depth_left == 0 {
                counts.sequences = counts.sequences.saturating_add(paths);
                counts.terminal =
                    counts.terminal.saturating_add(if is_terminal { paths } else { 0 });
            } else if !is_terminal {
                next.add_children(machine, &state, paths, budget)?;
            }
        }
        layers.extend((!states.is_empty()).then_some((depth_left, states)));
        if !next.states.is_empty() {
            free_bytes = free_bytes.saturating_sub(next.states.keys().map(entry_bytes).sum());
            layers.push((depth_left - 1, next.states.into_iter().collect()));
        }
    }
    Ok(counts)
}

fn entry_bytes(state: &State) -> usize {
    state.bytes() + size_of::<(State, u128)>()
}

impl Layer {
    fn bytes(&self) -> usize {
        self.state_bytes + bytes_of_table::<(State, u128)>(self.states.capacity())
    }

    fn add_children(
        &mut self,
        machine: &mut (impl StateMachine + ?Sized),
        state: &State,
        paths: u128,
        budget: &Budget,
    ) -> Result<(), Error> {
        let roles = 0..machine.rules().roles().len();
        let legal = roles.map(|role| machine.legal_moves(state, role));
        let legal = legal.collect::<Result<Vec<_>, _>>()?;
        let joint_moves = legal.iter().fold(1_usize, |count, own| count.saturating_mul(own.len()));
        for mut rest in 0..joint_moves {
            if rest % CHILDREN_PER_CHECK == CHILDREN_PER_CHECK - 1 {
                budget.check(0)?;
            }
            let pick = |own: &Vec<Move>| {
                let picked = own[rest % own.len()];
                rest /= own.len();
                picked
            };
            let child = machine.next_state(state, &Vec::from_iter(legal.iter().map(pick)))?;
            let bytes = child.bytes();
            let sum = self.states.entry(child).or_insert_with(|| {
                self.state_bytes += bytes;
                0
            });
            *sum = sum.saturating_add(paths);
            if self.bytes() > budget.memory() {
                return Err(Error::Memory(budget.memory()));
            }
        }
        Ok(())
    }
}
