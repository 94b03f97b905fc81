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

use core::fmt;

use crate::Board;
use crate::line;
use crate::tables::table;

/// What a board or a move is worth, in the heuristic's units.
///
/// It is a whole number of 32nds. Sums of integers do not depend on their order, so neither threads
/// nor turning the board can change a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub(crate) i32);

impl Value {
    /// The same number, exactly.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / f64::from(UNIT)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(formatter)
    }
}

impl Board {
    /// The sum over rows and columns of a bonus for empty cells and for tiles that could merge,
    /// less a penalty for large tiles and for tiles out of order. It can be negative.
    pub fn heuristic(self) -> Value {
        Value(rows_value(self.bits()) + rows_value(line::transpose(self.bits())))
    }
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
