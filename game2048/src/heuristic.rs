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

use core::fmt;

use crate::Board;
use crate::line::{self, table};

/// Values and weights are fixed-point numbers, in which this stands for 1.
const UNIT: i32 = 32;
pub(crate) const ALIVE_BONUS: i32 = 200_000 * UNIT;
const EMPTY_WEIGHT: i32 = 270 * UNIT;
pub(crate) const MERGE_WEIGHT: i32 = 700 * UNIT;
pub(crate) const MONOTONICITY_WEIGHT: i32 = -47 * UNIT;

/// `round(11 * rank^3.5 * UNIT)` for each rank. It is written out because `core` has no `powf`.
#[rustfmt::skip]
const SUM_PENALTY: [i32; 16] = [
    0, 352, 3_982, 16_461, 45_056, 98_387, 186_240, 319_437, 509_750,
    769_824, 1_113_122, 1_553_879, 2_107_061, 2_788_331, 3_614_022, 4_601_104,
];

/// An upper bound on the value of any board.
pub(crate) const MAX_VALUE: i32 = 8 * (ALIVE_BONUS + 4 * MERGE_WEIGHT);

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
#[allow(long_running_const_eval)]
pub(crate) static LINE_VALUES: [i32; 1 << 16] = table!(|line| value(line::ranks(line)));

#[inline(always)]
pub(crate) fn rows_value(bits: u64) -> i32 {
    let [a, b, c, d] = line::rows(bits);
    LINE_VALUES[a as usize]
        + LINE_VALUES[b as usize]
        + LINE_VALUES[c as usize]
        + LINE_VALUES[d as usize]
}

/// `rank^4`, in which monotonicity is measured.
pub(crate) const fn fourth_power(rank: u8) -> u16 {
    (rank as u16).pow(4)
}

/// The part of a line's value that does not depend on the order of its cells.
pub(crate) const fn cells_value([a, b, c, d]: [u8; 4]) -> i32 {
    let empty_cells = (a == 0) as i32 + (b == 0) as i32 + (c == 0) as i32 + (d == 0) as i32;
    let sum_penalty = SUM_PENALTY[a as usize]
        + SUM_PENALTY[b as usize]
        + SUM_PENALTY[c as usize]
        + SUM_PENALTY[d as usize];
    empty_cells * EMPTY_WEIGHT - sum_penalty
}

const fn value(ranks: [u8; 4]) -> i32 {
    // Compile-time calls are slow, so each power is computed once.
    const POWERS: [i32; 16] = {
        let (mut powers, mut rank) = ([0; 16], 0);
        while rank < 16 {
            powers[rank] = fourth_power(rank as u8) as i32;
            rank += 1;
        }
        powers
    };
    let (mut merging, mut falls, mut rises) = (0, 0, 0);
    let (mut last_tile, mut run, mut cell) = (ranks[0], 1, 1);
    while cell < 4 {
        let rank = ranks[cell];
        if rank != 0 {
            run = if rank == last_tile { run + 1 } else { 1 };
            // A lone tile cannot merge, so the second tile of a run counts for the first as well.
            merging += if run == 2 { 2 } else { (run > 2) as i32 };
            last_tile = rank;
        }
        let rise = POWERS[rank as usize] - POWERS[ranks[cell - 1] as usize];
        if rise > 0 {
            rises += rise
        } else {
            falls -= rise
        }
        cell += 1;
    }
    let monotonicity = if falls < rises { falls } else { rises };
    ALIVE_BONUS + cells_value(ranks) + merging * MERGE_WEIGHT + monotonicity * MONOTONICITY_WEIGHT
}
