//! Self-play, and the errors that it finds in the network.

use std::vec::Vec;

use super::stages::{Episode, Stages};
use crate::network;
use crate::random::Random;
use crate::{Board, Direction, Network};

/// The moves that an actor plays in a batch.
pub(super) const SEGMENT: usize = 8;

/// The λ of TD(λ). Returns are cut off at the end of a segment.
const LAMBDA: f32 = 0.7;

/// A smaller gradient is rounded at random to this or to 0. That keeps its mean, and saves most of the updates.
const MIN_GRADIENT: f32 = 0.05;

const DISCOUNT: f32 = 1.0 - 1.0 / Network::HORIZON as f32;

/// Plays one episode after another, always to the afterstate of least risk.
#[derive(Debug)]
pub(super) struct Actor {
    pub(super) episode: Episode,
    pub(super) random: Random,
    /// Afterstates of the last segment, and which way their logits should go.
    pub(super) gradients: Vec<(Board, f32)>,
    /// The stage of each episode that ended in the last segment, and whether it survived.
    pub(super) outcomes: Vec<(usize, bool)>,
    pub(super) new_starts: Vec<(usize, Board)>,
}

impl Actor {
    pub(super) fn new(episode: Episode, random: Random) -> Self {
        let (gradients, outcomes, new_starts) = Default::default();
        Self { episode, random, gradients, outcomes, new_starts }
    }

    pub(super) fn play_segment(&mut self, network: &Network, stages: &Stages) {
        let (mut risks, mut targets, mut goes_on) =
            ([0.0; SEGMENT], [0.0; SEGMENT], [false; SEGMENT]);
        let mut known_risk = None;
        let mut afterstates = [Board::EMPTY; SEGMENT];
        for step in 0..SEGMENT {
            let afterstate = network::downgrade(self.episode.afterstate);
            afterstates[step] = afterstate;
            risks[step] = known_risk.unwrap_or_else(|| network.risk(afterstate));
            let (cell, spawn) = network.four_odds.draw(afterstate, &mut self.random);
            let best = afterstate.with_spawn(cell, spawn).and_then(|board| safest(network, board));
            targets[step] = best.map_or(1.0, |(_, risk)| DISCOUNT * risk);
            if let Some((next, _)) = best {
                self.new_starts.extend(self.episode.advance(next, 1 << spawn as u32));
            }
            known_risk = best.map(|(_, risk)| risk).filter(|_| self.episode.sum_left > 0);
            goes_on[step] = known_risk.is_some();
            if !goes_on[step] {
                self.outcomes.push((self.episode.stage, best.is_some()));
                self.episode = stages.draw(network, &mut self.random);
            }
        }
        let mut error = 0.0;
        for step in (0..SEGMENT).rev() {
            error = targets[step] - risks[step]
                + if goes_on[step] { LAMBDA * DISCOUNT * error } else { 0.0 };
            // Dividing by the standard deviation of a loss lets small risks be learned too.
            let variance = risks[step] * (1.0 - risks[step]) + 1e-5;
            let gradient = (error / variance.sqrt()).clamp(-10.0, 10.0);
            if self.random.below(1 << 16) < (gradient.abs() / MIN_GRADIENT * 65536.0) as usize {
                self.gradients
                    .push((afterstates[step], gradient.abs().max(MIN_GRADIENT).copysign(gradient)));
            }
        }
    }
}

/// The afterstate of least risk and that risk, or `None` if the game is over.
fn safest(network: &Network, board: Board) -> Option<(Board, f32)> {
    let (mut afterstates, mut sums, mut count) = ([Board::EMPTY; 4], [0; 4], 0);
    for direction in Direction::ALL {
        let slid = board.slide(direction);
        afterstates[count] = slid.unwrap_or(board);
        count += usize::from(slid.is_some());
    }
    network.sums(&afterstates[..count], &mut sums[..count]);
    let (sum, best) = (0..count).map(|slide| (sums[slide], slide)).min()?;
    Some((afterstates[best], network::risk(sum)))
}
