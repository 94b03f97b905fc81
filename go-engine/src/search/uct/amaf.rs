//! "All moves as first": for each point and colour, the playouts in which that colour played there first.

use go_core::{Color, PointCounts, PointSet, Size};
use wide::f32x8;

use super::node::{WIDTH, blocks_for};
use super::rewards::Rewards;
use super::tuning::SCORE_SHARE;

/// `BITS[byte]` has the byte's bits on its lanes, as 0.0 and 1.0.
static BITS: [f32x8; 256] = {
    let mut table = [f32x8::ZERO; 256];
    let mut byte = 0;
    while byte < table.len() {
        let (mut bits, mut bit) = ([0.0; WIDTH], 0);
        while bit < WIDTH {
            bits[bit] = (byte >> bit & 1) as f32;
            bit += 1;
        }
        table[byte] = f32x8::from_array(bits);
        byte += 1;
    }
    table
};

/// Sums for a block of moves.
#[derive(Clone, Copy, Default)]
pub(super) struct AmafBlock {
    pub(super) playouts: f32x8,
    pub(super) reward: f32x8,
}

/// The sums over some playouts, laid out as a node's moves are.
#[derive(Default)]
pub(super) struct Amaf([Vec<AmafBlock>; 2]);

impl Amaf {
    pub(super) fn clear(&mut self, size: Size) {
        for blocks in &mut self.0 {
            blocks.clear();
            blocks.resize(blocks_for(size), AmafBlock::default());
        }
    }

    pub(super) fn of(&self, color: Color) -> &[AmafBlock] {
        &self.0[color.index()]
    }

    /// Adds a playout in which `color` earned `reward`, and was the first to play on each of `points`.
    pub(super) fn add_playout(&mut self, color: Color, points: &PointSet, reward: f32) {
        let (side, reward) = (points.size().get(), f32x8::splat(reward));
        let (mut bits, mut count, mut row) = (0u64, 0, 0);
        for block in &mut self.0[color.index()] {
            while count < WIDTH {
                bits |= u64::from(points.row(row)) << count;
                (count, row) = (count + side, row + 1);
            }
            let played = BITS[usize::from(bits as u8)];
            block.playouts += played;
            block.reward += played * reward;
            (bits, count) = (bits >> WIDTH, count - WIDTH);
        }
    }

    /// Adds a leaf's playouts from their `counts` and `rewards`. The counts have only wins, so each playout gets
    /// the leaf's mean for the rest of its reward.
    pub(super) fn add_counts(&mut self, counts: &[PointCounts], rewards: &Rewards) {
        for (color, counts) in Color::BOTH.into_iter().zip(counts.chunks(counts.len() / 2)) {
            let rest = rewards.beside_a_win(color);
            for (block, counts) in self.0[color.index()].iter_mut().zip(counts.chunks(WIDTH)) {
                let (mut played, mut won) = ([0.0; WIDTH], [0.0; WIDTH]);
                for (lane, one) in counts.iter().enumerate() {
                    (played[lane], won[lane]) =
                        (one.first_plays() as f32, one.first_play_wins() as f32);
                }
                block.playouts += f32x8::from_array(played);
                block.reward +=
                    f32x8::from_array(won) * (1.0 - SCORE_SHARE) + f32x8::from_array(played) * rest;
            }
        }
    }

    /// Accounts for a move by `color` on `edge` that came before all these `playouts`: it was the first
    /// there in every one of them, and the opponent in none. `reward` is their sum for `color`.
    pub(super) fn prepend_move(&mut self, color: Color, edge: usize, playouts: f32, reward: f32) {
        for (color, playouts, reward) in [(color, playouts, reward), (!color, 0.0, 0.0)] {
            let block = &mut self.0[color.index()][edge / WIDTH];
            block.playouts.as_mut_array()[edge % WIDTH] = playouts;
            block.reward.as_mut_array()[edge % WIDTH] = reward;
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        for (sums, parts) in self.0.iter_mut().zip(&other.0) {
            for (sum, part) in sums.iter_mut().zip(parts) {
                sum.playouts += part.playouts;
                sum.reward += part.reward;
            }
        }
    }
}
