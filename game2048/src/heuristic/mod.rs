//! The static evaluation of a board. The terms and their weights are those of nneonneo's 2048-ai.
//!
//! A board is worth the sum over its four rows and four columns of:
//!
//! ```text
//! 200000 + 270 * empty cells + 700 * tiles that could merge
//!        - 47 * monotonicity - 11 * sum(rank^3.5)
//! ```
//!
//! `monotonicity` is `min(rises, falls)`, where each adds up the differences of `rank^4` between
//! neighbours. It is 0 for a line that is in order.

#[cfg_attr(
    not(target_arch = "x86_64"),
    allow(dead_code, reason = "the vector kernel uses the most")
)]
mod weights;

pub(crate) use weights::*;

use core::ops::RangeInclusive;

use crate::tables::table;
use crate::{Board, Depth, Evaluator, Value, line};

/// Outside [`Mode::Exact`](crate::Mode::Exact), a search counts a live board as at least this. The formula can
/// be negative, and a lost game is worth 0, so without a floor the search would not tell a bad board from death.
pub(crate) const LIVE_FLOOR: i32 = 50_000 * UNIT;

/// [`Board::heuristic`] as an [`Evaluator`]. It needs no weights, and has a vector kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heuristic;

impl Evaluator for Heuristic {
    fn value(&self, afterstate: Board) -> f64 {
        afterstate.heuristic().to_f64()
    }

    fn range(&self) -> RangeInclusive<f64> {
        0.0..=f64::from(MAX_VALUE / UNIT)
    }

    fn depth(&self, board: Board) -> Depth {
        Depth::for_board(board)
    }

    fn kernel(&self) -> Option<Heuristic> {
        Some(Self)
    }
}

impl Board {
    /// The sum over rows and columns of a bonus for empty cells and for tiles that could merge,
    /// less a penalty for large tiles and for tiles out of order. It can be negative.
    pub fn heuristic(self) -> Value {
        Value::new(f64::from(board_value(self.bits())) / f64::from(UNIT))
    }
}

/// The heuristic in fixed point.
#[inline(always)]
pub(crate) fn board_value(bits: u64) -> i32 {
    rows_value(bits) + rows_value(line::transpose(bits))
}

/// Each row's or column's term of the heuristic, in fixed point.
pub(crate) static LINE_VALUES: [i32; 1 << 16] = table!("values");

#[inline(always)]
pub(crate) fn rows_value(bits: u64) -> i32 {
    let [a, b, c, d] = line::rows(bits);
    LINE_VALUES[a as usize]
        + LINE_VALUES[b as usize]
        + LINE_VALUES[c as usize]
        + LINE_VALUES[d as usize]
}
