//! The table that lets a search slide one line of a board, and leave the rest as they were.

use bytemuck::{Pod, Zeroable};

use crate::line;
use crate::tables::table;

/// The results of sliding one line to either side.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct Slides {
    /// `line ^ slid`, spread down a column: the last column for a slide towards the first cell, and
    /// the column beside it for a slide towards the last cell.
    changes: u64,
    pub(super) values: [i32; 2],
}

static SLIDES: [Slides; 1 << 16] = table!("slides");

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
