//! Corrects an evaluator's error in a local fight, wherever in the tree that fight comes up.
//!
//! This is David Wu's subtree value bias correction, from KataGo. Nodes share a bucket when their last two
//! moves, and the stones around the last one, are the same. Each reports how far the search below it
//! differs from its own evaluation, and the bucket's mean error corrects them all.

use std::collections::HashMap;

use go_core::{Color, Game, Move, Point};

use crate::evaluate::cache::mix;

/// An error counts by `visits below the node ^ WEIGHT_EXPONENT`, so that one large subtree does not drown
/// out the others.
const WEIGHT_EXPONENT: f32 = 0.85;

/// A node's bucket, and what the node last added to it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Observation {
    bucket: Option<u64>,
    error: f32,
    weight: f32,
}

impl Observation {
    /// For the position that `game` has reached. One that follows a pass has no bucket.
    pub(super) fn new(game: &Game) -> Self {
        let mut moves = game.moves().rev();
        let bucket = moves.next().and_then(|(color, last)| {
            let before = moves.next().map_or(Move::Pass, |(_, play)| play);
            let words = [color.index(), last.index(game.size()), before.index(game.size())];
            Some(words.into_iter().map(|word| word as u64).fold(window(game, last.point()?), mix))
        });
        Self { bucket, error: 0.0, weight: 0.0 }
    }

    /// For when the table has been emptied.
    pub(super) fn forget(&mut self) {
        (self.error, self.weight) = (0.0, 0.0);
    }
}

/// The stones in the 5x5 square around `center`, as 50 bits.
fn window(game: &Game, center: Point) -> u64 {
    let mut bits = 0;
    for stones in Color::BOTH.map(|color| game.board().stones(color)) {
        for row in center.row().saturating_sub(2)..=center.row() + 2 {
            bits = bits << 5 | u64::from(stones.row(row) << 2 >> center.column() & 0b11111);
        }
    }
    bits
}

/// For each bucket, the sum of `weight * error` and the sum of the weights.
#[derive(Default)]
pub(super) struct BiasTable(HashMap<u64, [f64; 2]>);

impl BiasTable {
    pub(super) const ENTRY_BYTES: usize = 32;

    /// Replaces a node's report: `visits` below it found its evaluation to be `error` too low.
    pub(super) fn report(&mut self, observation: &mut Observation, error: f32, visits: f32) {
        let Some(bucket) = observation.bucket else { return };
        let (old, weight) = (*observation, libm::powf(visits, WEIGHT_EXPONENT));
        let [sum, weights] = self.0.entry(bucket).or_default();
        *sum += f64::from(weight * error) - f64::from(old.weight * old.error);
        *weights += f64::from(weight) - f64::from(old.weight);
        (observation.error, observation.weight) = (error, weight);
    }

    /// The mean error in a node's bucket.
    pub(super) fn mean_error(&self, observation: &Observation) -> f32 {
        match observation.bucket.and_then(|bucket| self.0.get(&bucket)) {
            Some(&[sum, weights]) if weights > 1e-3 => (sum / weights) as f32,
            _ => 0.0,
        }
    }
}
