//! What playouts are worth to each side.

use std::ops::AddAssign;

use go_core::{Color, Komi, Score, Size, Totals};

use super::tuning::SCORE_SHARE;

/// Some playouts' totals, with their rewards.
#[derive(Clone, Copy, Default)]
pub(super) struct Rewards {
    pub(super) totals: Totals,
    black_reward: f32,
}

impl Rewards {
    /// One playout's reward, from 0 to 1. Its margin is `0.5 + 0.5 * lead / area`.
    pub(super) fn of_one(totals: Totals, size: Size, komi: Komi) -> Self {
        let lead = Score::new(totals.balance as i32, komi).lead(Color::Black) as f32;
        let margin = 0.5 + 0.5 * (lead / size.area() as f32).clamp(-1.0, 1.0);
        let win = totals.win_rate(Color::Black) as f32;
        Self { totals, black_reward: win + SCORE_SHARE * (margin - win) }
    }

    pub(super) fn playouts(&self) -> f32 {
        self.totals.playouts as f32
    }

    /// The sum of `color`'s rewards.
    pub(super) fn reward(&self, color: Color) -> f32 {
        if color == Color::Black { self.black_reward } else { self.playouts() - self.black_reward }
    }
}

impl AddAssign for Rewards {
    fn add_assign(&mut self, other: Self) {
        self.totals += other.totals;
        self.black_reward += other.black_reward;
    }
}
