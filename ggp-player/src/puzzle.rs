//! The best line found in a puzzle. It is kept as text, so it outlives a tree and a reasoner.

use gdl::Error;

use crate::machine::Machine;

#[derive(Debug)]
pub(crate) struct Solution {
    pub(crate) goal: u8,
    /// The facts of the state where it starts.
    pub(crate) facts: Vec<String>,
    pub(crate) moves: Vec<String>,
}

impl Solution {
    /// The rest of the line from `state`, whose facts are `facts`, if the line passes through that
    /// state.
    pub(crate) fn rest_from<M: Machine>(
        &self,
        machine: &mut M,
        state: &M::State,
        facts: &[String],
    ) -> Result<Option<Self>, Error> {
        let mut reached = machine.state_of(&self.facts)?;
        for (made, spelling) in self.moves.iter().enumerate() {
            if reached == *state {
                let (facts, moves) = (facts.to_vec(), self.moves[made..].to_vec());
                return Ok(Some(Self { goal: self.goal, facts, moves }));
            }
            let mut legal = machine.legal_moves(&reached, 0)?.into_iter();
            let Some(played) = legal.find(|&one| machine.spell(one) == *spelling) else { break };
            reached = machine.next_state(&reached, &[played])?;
        }
        Ok(None)
    }
}
