//! Where episodes start. This is carousel shaping (Jaśkowski, 2018), with more weight on the hard stages.
//!
//! A stage is the part of a game in which the sum of the tiles grows by 1024. Its number, written in binary, says
//! which walls stand on the board, and each wall takes a cell from the small tiles.

use std::vec::Vec;

use crate::random::Random;
use crate::{Board, Network};

const STAGE_SUM: u32 = 1024;

/// A stage starts this far past its multiple of 1024, by when the wall has usually been made.
const MARGIN: u32 = 64;

/// The stage before 65536, with six walls. Stages 0 to 31 lead to 32768, and the rest are downgraded to those.
pub(super) const LAST: usize = 32;

/// After so many moves, the first three stages are drawn more often. They decide few games, but their open boards
/// are like no others, and are the ones that people ask about most.
const HARD_STAGES_FIRST: u64 = 1_400_000_000;

/// How many starts are kept for each stage.
pub(super) const STARTS: usize = 256;

/// Afterstates with which episodes have entered each stage.
#[derive(Debug)]
pub(super) struct Stages(pub(super) [Vec<Board>; LAST + 1]);

/// An episode: one stage of one game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Episode {
    pub(super) afterstate: Board,
    pub(super) stage: usize,
    /// How much more the sum of the tiles is to grow.
    pub(super) sum_left: u32,
}

impl Stages {
    pub(super) fn new() -> Self {
        Self(core::array::from_fn(|_| Vec::new()))
    }

    /// Each wall doubles a stage's chance to be drawn. Few games get to the last stage, so it counts as four walls.
    pub(super) fn draw(&self, network: &Network, random: &mut Random) -> Episode {
        let favours_openings = network.moves >= HARD_STAGES_FIRST;
        let weight = |stage: usize| match stage {
            1.. if self.0[stage].is_empty() => 0,
            LAST => 1 << 4,
            0 if favours_openings => 1 << 5,
            1 | 2 if favours_openings => 1 << 3,
            _ => 1 << stage.count_ones(),
        };
        let mut ticket = random.below((0..=LAST).map(weight).sum());
        let mut stage = 0;
        while let Some(rest) = ticket.checked_sub(weight(stage)) {
            (ticket, stage) = (rest, stage + 1);
        }
        let afterstate = match &self.0[stage][..] {
            [] => network.four_odds.spawn(Board::EMPTY, random),
            starts => starts[random.below(starts.len())],
        };
        let end = if stage == LAST { 64 } else { stage as u32 + 1 } * STAGE_SUM + MARGIN;
        Episode { afterstate, stage, sum_left: end.saturating_sub(afterstate.tiles().iter().sum()) }
    }

    pub(super) fn add(&mut self, stage: usize, start: Board, random: &mut Random) {
        match &mut self.0[stage] {
            starts if starts.len() < STARTS => starts.push(start),
            starts => starts[random.below(STARTS)] = start,
        }
    }
}

impl Episode {
    /// Goes on to the next afterstate, whose sum is larger by `spawned`. Returns a stage that it gives a start to.
    pub(super) fn advance(&mut self, afterstate: Board, spawned: u32) -> Option<(usize, Board)> {
        let was_early = self.sum_left > STAGE_SUM / 2;
        (self.afterstate, self.sum_left) = (afterstate, self.sum_left.saturating_sub(spawned));
        if self.stage < LAST - 1 {
            return (self.sum_left == 0).then_some((self.stage + 1, afterstate));
        }
        if self.stage == LAST || !was_early || self.sum_left > STAGE_SUM / 2 {
            return None;
        }
        // Half way to 32768, the tiles from 512 to 16384 stand as the six walls of the last stage would.
        let ranks = afterstate.ranks();
        let has_six = (9..15).all(|rank| ranks.contains(&rank)) && !ranks.contains(&15);
        has_six.then(|| (LAST, Board::from_ranks(ranks.map(|rank| rank + u8::from(rank >= 9)))))
    }
}
