//! One line's term of the heuristic, which `src/heuristic/mod.rs` defines.

use crate::weights::*;

const EMPTY_WEIGHT: i32 = 270 * UNIT;

/// `round(11 * rank^3.5 * UNIT)` for each rank. It is written out because `powf` differs between systems.
#[rustfmt::skip]
const SUM_PENALTY: [i32; 16] = [
    0, 352, 3_982, 16_461, 45_056, 98_387, 186_240, 319_437, 509_750,
    769_824, 1_113_122, 1_553_879, 2_107_061, 2_788_331, 3_614_022, 4_601_104,
];

/// The part of a line's value that does not depend on the order of its cells.
pub(crate) fn cells_value([a, b, c, d]: [u8; 4]) -> i32 {
    let empty_cells = (a == 0) as i32 + (b == 0) as i32 + (c == 0) as i32 + (d == 0) as i32;
    let sum_penalty = SUM_PENALTY[a as usize]
        + SUM_PENALTY[b as usize]
        + SUM_PENALTY[c as usize]
        + SUM_PENALTY[d as usize];
    empty_cells * EMPTY_WEIGHT - sum_penalty
}

pub(crate) fn value(ranks: [u8; 4]) -> i32 {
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
        let rise = fourth_power(rank) as i32 - fourth_power(ranks[cell - 1]) as i32;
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
