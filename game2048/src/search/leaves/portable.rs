//! The last ply on any CPU.
//!
//! A spawn changes one row and one column. So a board's four slides are made once, and each spawn
//! then replaces one line of each: 18 table reads for four leaves, where plain code needs 48.

use core::hint::select_unpredictable;

use crate::heuristic::rows_value;
use crate::line;
use crate::search::slides::Slides;

const ILLEGAL: i32 = i32::MIN;

/// For each row, the combined effect of sliding the other three rows to one side.
struct Others {
    /// What the other rows' slides change, in the transposed board.
    changes: [u64; 4],
    values: [i32; 4],
}

impl Others {
    #[inline(always)]
    fn new([a, b, c, d]: [&Slides; 4], side: usize) -> Self {
        let changes =
            [a.change(side), b.change(side) << 4, c.change(side) << 8, d.change(side) << 12];
        let values = [a.values[side], b.values[side], c.values[side], d.values[side]];
        let ([a, b, c, d], [w, x, y, z]) = (changes, values);
        let (change, value) = (a | b | c | d, w + x + y + z);
        Self {
            changes: [change ^ a, change ^ b, change ^ c, change ^ d],
            values: [value - w, value - x, value - y, value - z],
        }
    }
}

/// Both slides along a board's rows.
struct Axis {
    rows: [u16; 4],
    others: [Others; 2],
}

impl Axis {
    #[inline(always)]
    fn new(bits: u64) -> Self {
        let rows @ [a, b, c, d] = line::rows(bits);
        let slides = [Slides::of(a), Slides::of(b), Slides::of(c), Slides::of(d)];
        Self { rows, others: [Others::new(slides, 0), Others::new(slides, 1)] }
    }

    /// The heuristic after `row` gains `tile` and the board slides to `side`, or `ILLEGAL` if nothing
    /// moves. `transposed` has the tile already.
    #[inline(always)]
    fn leaf(&self, side: usize, row: usize, tile: u16, transposed: u64) -> i32 {
        let (slides, others) = (Slides::of(self.rows[row] | tile), &self.others[side]);
        let change = others.changes[row] | slides.change(side) << (4 * row);
        let value = others.values[row] + slides.values[side] + rows_value(transposed ^ change);
        select_unpredictable(change == 0, ILLEGAL, value)
    }
}

pub(super) fn sum_of_best(board: u64, rank: u16, floor: i32) -> i32 {
    let transposed = line::transpose(board);
    let (across, down) = (Axis::new(board), Axis::new(transposed));
    let (mut empties, mut sum) = (line::empties(board), 0);
    while empties != 0 {
        let shift = empties.trailing_zeros() as usize;
        let (row, column) = (shift / 16, shift / 4 % 4);
        let (in_row, in_column) = (rank << (4 * column), rank << (4 * row));
        let spawned = board | u64::from(in_row) << (16 * row);
        let mirrored = transposed | u64::from(in_column) << (16 * column);
        let left = across.leaf(0, row, in_row, mirrored);
        let right = across.leaf(1, row, in_row, mirrored);
        let up = down.leaf(0, column, in_column, spawned);
        let down = down.leaf(1, column, in_column, spawned);
        let best = left.max(right).max(up.max(down));
        sum += select_unpredictable(best == ILLEGAL, 0, best.max(floor));
        empties &= empties - 1;
    }
    sum
}
