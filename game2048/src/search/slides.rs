//! The table that lets a search slide one line of a board, and leave the rest as they were.

use crate::heuristic::LINE_VALUES;
use crate::line::{self, SLID, table};

/// The results of sliding one line to either side.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Slides {
    /// `line ^ slid`, spread down a column: the last column for a slide towards the first cell, and
    /// the column beside it for a slide towards the last cell.
    changes: u64,
    pub(super) values: [i32; 2],
}

#[allow(long_running_const_eval)]
static SLIDES: [Slides; 1 << 16] = table!(|line| {
    let [first, last] = SLID[line as usize];
    Slides {
        changes: line::upright(line ^ first) | line::upright(line ^ last) << 4,
        values: [LINE_VALUES[first as usize], LINE_VALUES[last as usize]],
    }
});

impl Slides {
    #[inline(always)]
    pub(super) fn of(line: u16) -> &'static Self {
        &SLIDES[usize::from(line)]
    }

    #[inline(always)]
    pub(super) fn change(&self, side: usize) -> u64 {
        self.changes >> (4 * side) & line::COLUMN
    }
}
