//! The moves of recent steps, still sliced into bits, from which one lane's line can be read.

use super::choice::{MoveSampler, number};
use super::word::Word;
use crate::Move;
use crate::network::Role;

#[derive(Debug, Default)]
pub(super) struct History {
    /// For each step, the index of every role's chosen move.
    steps: std::collections::VecDeque<Vec<Word>>,
    /// The step after the last.
    end: u64,
}

impl History {
    /// Records the next step, and drops the first one if that is before `oldest`.
    pub(super) fn record(&mut self, step: u64, oldest: u64, samplers: &[MoveSampler]) {
        let is_stale = step - (self.steps.len() as u64) < oldest;
        let mut words = self.steps.pop_front_if(|_| is_stale).unwrap_or_default();
        words.clear();
        samplers.iter().for_each(|sampler| words.extend(&sampler.index));
        self.steps.push_back(words);
        self.end = step + 1;
    }

    pub(super) fn line(
        &self,
        lane: usize,
        steps: std::ops::Range<u64>,
        roles: &[Role],
        samplers: &[MoveSampler],
    ) -> Vec<Move> {
        let mut moves = Vec::new();
        for step in steps {
            let mut words = &self.steps[self.steps.len() - (self.end - step) as usize][..];
            for (role, sampler) in roles.iter().zip(samplers) {
                let index;
                (index, words) = words.split_at(sampler.index.len());
                moves.push(Move((role.first_move + number(index, lane)) as u32));
            }
        }
        moves
    }
}
