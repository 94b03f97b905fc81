//! The table that lets a search slide one line of a board, and leave the rest as they were.

use crate::heuristic::WORTH;
use crate::line::{self, SLID, table};

/// What sliding one line both ways gives.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Slides {
    /// The cells that change, as XORs stood upright: in the last column for a slide to the first
    /// cell, and in the next for a slide to the last.
    changes: u64,
    pub(super) worths: [i32; 2],
}

#[allow(long_running_const_eval)]
static SLIDES: [Slides; 1 << 16] = table!(|line| {
    let [first, last] = SLID[line as usize];
    Slides {
        changes: line::upright(line ^ first) | line::upright(line ^ last) << 4,
        worths: [WORTH[first as usize], WORTH[last as usize]],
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
