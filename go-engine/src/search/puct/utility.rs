//! What a win rate and a score are worth to the search.

use std::f32::consts::FRAC_PI_2;

use go_core::Size;

use super::Puct;
use crate::evaluate::Expansion;

/// The widths of the two curves, in points, are these times the board's side.
const WIDE: f32 = 3.1;
const NARROW: f32 = 1.2;

/// The narrow curve is centred on this share of the root's score, so that evening the game still pays.
const CENTER_SHARE: f32 = 0.8;

/// The utility function of one search. Utilities are from Black's side.
#[derive(Clone, Copy)]
pub(super) struct Utility {
    pub(super) puct: Puct,
    side: f32,
    center: f32,
}

impl Utility {
    pub(super) fn new(puct: Puct, size: Size, root_score: f32) -> Self {
        let side = size.get() as f32;
        let most_shift = 0.75 * side;
        let center =
            root_score - ((1.0 - CENTER_SHARE) * root_score).clamp(-most_shift, most_shift);
        Self { puct, side, center }
    }

    /// `2 * win rate - 1 + score_utility * s(score, WIDE) + relative_score_utility * s(score - center, NARROW)`
    pub(super) fn of(&self, &Expansion { win_rate, score, score_stdev, .. }: &Expansion) -> f32 {
        // s(x, w) = x / sqrt(x² + w²). Averaging it over a normal score is close to widening it like this.
        let curve = |points: f32, width: f32| {
            let width_squared = (width * self.side).powi(2) + FRAC_PI_2 * score_stdev * score_stdev;
            points / (points * points + width_squared).sqrt()
        };
        2.0 * win_rate - 1.0
            + self.puct.score_utility * curve(score, WIDE)
            + self.puct.relative_score_utility * curve(score - self.center, NARROW)
    }

    /// No utility is further from 0 than this.
    pub(super) fn limit(&self) -> f32 {
        1.0 + self.puct.score_utility + self.puct.relative_score_utility
    }
}
