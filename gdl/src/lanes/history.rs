//! The moves of recent steps, still sliced into bits, from which one lane's line can be read.

use super::choice::{Chooser, number};
use super::word::Word;
use crate::Move;
use crate::network::Role;

#[derive(Debug, Default)]
pub(super) struct History {
    /// For each step, every role's chosen place.
    steps: std::collections::VecDeque<Vec<Word>>,
    /// The step after the last.
    end: u64,
}

impl History {
    /// Adds `step`, which follows the last, and forgets one if it is before `oldest`.
    pub(super) fn record(&mut self, step: u64, oldest: u64, choosers: &[Chooser]) {
        let is_stale = step - (self.steps.len() as u64) < oldest;
        let mut words = self.steps.pop_front_if(|_| is_stale).unwrap_or_default();
        words.clear();
        choosers.iter().for_each(|chooser| words.extend(&chooser.place));
        self.steps.push_back(words);
        self.end = step + 1;
    }

    pub(super) fn line(
        &self,
        lane: usize,
        steps: std::ops::Range<u64>,
        roles: &[Role],
        choosers: &[Chooser],
    ) -> Vec<Move> {
        let mut moves = Vec::new();
        for step in steps {
            let mut words = &self.steps[self.steps.len() - (self.end - step) as usize][..];
            for (role, chooser) in roles.iter().zip(choosers) {
                let place;
                (place, words) = words.split_at(chooser.place.len());
                moves.push(Move((role.first_move + number(place, lane)) as u32));
            }
        }
        moves
    }
}
