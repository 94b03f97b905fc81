//! What the network says about one role.

use std::collections::BTreeMap;

use super::circuit::{Circuit, Wire};
use crate::terms::Term;

#[derive(Debug)]
pub(crate) struct Role {
    /// Every move that it could ever have.
    pub(crate) moves: Vec<Term>,
    /// The slot of its first move. A [`Move`](crate::Move) is its slot.
    pub(crate) first_move: usize,
    pub(crate) legal: Vec<Wire>,
    /// Every value that it could get, lowest first.
    pub(crate) goals: Vec<(u8, Wire)>,
    /// The index in `goals` of the lowest that holds, in binary, so that reading a lane takes few
    /// steps.
    pub(crate) goal_index: Vec<Wire>,
    /// Whether it has no goal, or several.
    pub(crate) has_bad_goal: Wire,
}

impl Role {
    pub(super) fn new(
        circuit: &mut Circuit,
        first_move: usize,
        moves: Vec<(Term, Wire)>,
        values: Vec<(u8, Wire)>,
    ) -> Self {
        // The first goal is always 0, which is also what a role without a goal gets.
        let mut goals = BTreeMap::from([(0, Wire::FALSE)]);
        for (value, wire) in values {
            let held = goals.entry(value).or_insert(Wire::FALSE);
            *held = circuit.or([*held, wire]);
        }
        let (mut any, mut lowest, mut faults) = (Wire::FALSE, Vec::new(), Vec::new());
        for &wire in goals.values() {
            lowest.push(circuit.and([wire, !any]));
            faults.push(circuit.and([wire, any]));
            any = circuit.or([any, wire]);
        }
        let digits = 0..goals.len().next_power_of_two().ilog2();
        let goal_index = Vec::from_iter(digits.map(|digit| {
            let indices = (0..lowest.len()).filter(|index| index >> digit & 1 == 1);
            circuit.or(indices.map(|index| lowest[index]))
        }));
        let has_bad_goal = circuit.or(faults.into_iter().chain([!any]));
        let (moves, legal) = moves.into_iter().unzip();
        Self {
            moves,
            first_move,
            legal,
            goals: goals.into_iter().collect(),
            goal_index,
            has_bad_goal,
        }
    }
}
