//! How good a board looks. The terms and their weights are those of nneonneo's 2048-ai.

use core::fmt;

use crate::Board;
use crate::line::{self, table};

/// The steps of a [`Value`] in one unit. The weights are in steps.
const UNIT: i32 = 32;
pub(crate) const ALIVE: i32 = 200_000 * UNIT;
const PER_EMPTY_CELL: i32 = 270 * UNIT;
pub(crate) const PER_MERGING_TILE: i32 = 700 * UNIT;
pub(crate) const PER_DISORDER: i32 = -47 * UNIT;

/// For each rank, 11 units times the rank to the power 3.5, rounded. `core` has no `powf`.
#[rustfmt::skip]
const BULK: [i32; 16] = [
    0, 352, 3_982, 16_461, 45_056, 98_387, 186_240, 319_437, 509_750,
    769_824, 1_113_122, 1_553_879, 2_107_061, 2_788_331, 3_614_022, 4_601_104,
];

/// No board is worth more.
pub(crate) const MOST: i32 = 8 * (ALIVE + 4 * PER_MERGING_TILE);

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
        Value(rows_worth(self.bits()) + rows_worth(line::transpose(self.bits())))
    }
}

/// Each line's part of the heuristic, in the steps of a [`Value`].
#[allow(long_running_const_eval)]
pub(crate) static WORTH: [i32; 1 << 16] = table!(|line| worth(line::ranks(line)));

#[inline(always)]
pub(crate) fn rows_worth(bits: u64) -> i32 {
    let [a, b, c, d] = line::rows(bits);
    WORTH[a as usize] + WORTH[b as usize] + WORTH[c as usize] + WORTH[d as usize]
}

/// What disorder is measured in.
pub(crate) const fn height(rank: u8) -> u16 {
    (rank as u16).pow(4)
}

/// The part of a line's worth that does not depend on the order of its cells.
pub(crate) const fn cells_worth([a, b, c, d]: [u8; 4]) -> i32 {
    let empty_cells = (a == 0) as i32 + (b == 0) as i32 + (c == 0) as i32 + (d == 0) as i32;
    let bulk = BULK[a as usize] + BULK[b as usize] + BULK[c as usize] + BULK[d as usize];
    empty_cells * PER_EMPTY_CELL - bulk
}

const fn worth(ranks: [u8; 4]) -> i32 {
    // Compile-time calls are slow, so each height is found once.
    const HEIGHTS: [i32; 16] = {
        let (mut heights, mut rank) = ([0; 16], 0);
        while rank < 16 {
            heights[rank] = height(rank as u8) as i32;
            rank += 1;
        }
        heights
    };
    let (mut merging, mut falls, mut rises) = (0, 0, 0);
    let (mut last_tile, mut run, mut cell) = (ranks[0], 1, 1);
    while cell < 4 {
        let rank = ranks[cell];
        if rank != 0 {
            run = if rank == last_tile { run + 1 } else { 1 };
            // A run counts from its second tile, which brings in the first.
            merging += if run == 2 { 2 } else { (run > 2) as i32 };
            last_tile = rank;
        }
        let rise = HEIGHTS[rank as usize] - HEIGHTS[ranks[cell - 1] as usize];
        if rise > 0 {
            rises += rise
        } else {
            falls -= rise
        }
        cell += 1;
    }
    let disorder = if falls < rises { falls } else { rises };
    ALIVE + cells_worth(ranks) + merging * PER_MERGING_TILE + disorder * PER_DISORDER
}
