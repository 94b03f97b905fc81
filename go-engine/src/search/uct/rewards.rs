//! What playouts are worth to each side.

use std::ops::AddAssign;

use go_core::{Color, Komi, Size, Totals};

use super::tuning::SCORE_SHARE;

/// Some playouts' totals, with their rewards.
#[derive(Clone, Copy, Default)]
pub(super) struct Rewards {
    pub(super) totals: Totals,
    black_reward: f32,
}

impl Rewards {
    /// The rewards of one leaf's playouts, each from 0 to 1. Their margin is `0.5 + 0.5 * mean lead / area`.
    pub(super) fn new(totals: Totals, size: Size, komi: Komi) -> Self {
        let lead = (totals.mean_balance() - komi.get()) as f32;
        let margin = 0.5 + 0.5 * (lead / size.area() as f32).clamp(-1.0, 1.0);
        let (win, playouts) = (totals.win_rate(Color::Black) as f32, totals.playouts as f32);
        Self { totals, black_reward: playouts * (win + SCORE_SHARE * (margin - win)) }
    }

    pub(super) fn playouts(&self) -> f32 {
        self.totals.playouts as f32
    }

    /// The sum of `color`'s rewards.
    pub(super) fn reward(&self, color: Color) -> f32 {
        if color == Color::Black { self.black_reward } else { self.playouts() - self.black_reward }
    }

    /// What `color` gets for a playout beside its win, on average: for the margin, and for a draw.
    pub(super) fn beside_a_win(&self, color: Color) -> f32 {
        (self.reward(color) - (1.0 - SCORE_SHARE) * self.totals.wins(color) as f32)
            / self.playouts()
    }
}

impl AddAssign for Rewards {
    fn add_assign(&mut self, other: Self) {
        self.totals += other.totals;
        self.black_reward += other.black_reward;
    }
}
