//! The boards that a spawn and a slide lead to.

use core::hint::select_unpredictable;

use super::slides::Slides;
use crate::line;
use crate::tables::SLID;

/// The four slides after each spawn of one rank, with 0 for an illegal one.
pub(super) struct Replies {
    board: u64,
    rank: u16,
    rows: [u16; 4],
    columns: [u16; 4],
    /// The XOR that each slide applies to the board without a spawn.
    changes: [u64; 4],
    empties: u64,
}

impl Replies {
    #[inline(always)]
    pub(super) fn new(board: u64, rank: u16) -> Self {
        let (rows, columns) = (line::rows(board), line::rows(line::transpose(board)));
        let mut changes = [0; 4];
        for index in 0..4 {
            let own = line_changes(index, rows[index], index, columns[index]);
            for direction in 0..4 {
                changes[direction] |= own[direction];
            }
        }
        Self { board, rank, rows, columns, changes, empties: line::empties(board) }
    }
}

/// The XOR that each of the four slides applies to one row or one column.
#[inline(always)]
fn line_changes(row: usize, row_cells: u16, column: usize, column_cells: u16) -> [u64; 4] {
    let ([left, right], down) = (SLID[usize::from(row_cells)], Slides::of(column_cells));
    [
        down.change(0) << (4 * column),
        down.change(1) << (4 * column),
        u64::from(left ^ row_cells) << (16 * row),
        u64::from(right ^ row_cells) << (16 * row),
    ]
}

impl Iterator for Replies {
    type Item = [u64; 4];

    #[inline(always)]
    fn next(&mut self) -> Option<[u64; 4]> {
        let shift = core::num::NonZero::new(self.empties)?.trailing_zeros() as usize;
        self.empties &= self.empties - 1;
        let (row, column) = (shift / 16, shift / 4 % 4);
        let spawned = self.board | u64::from(self.rank) << shift;
        let row_cells = self.rows[row] | self.rank << (4 * column);
        let column_cells = self.columns[column] | self.rank << (4 * row);
        let mut slides = line_changes(row, row_cells, column, column_cells);
        let lines = [line::COLUMN << (4 * column), 0xffff << (16 * row)];
        for (direction, slid) in slides.iter_mut().enumerate() {
            let change = self.changes[direction] & !lines[direction / 2] | *slid;
            *slid = select_unpredictable(change == 0, 0, spawned ^ change);
        }
        Some(slides)
    }
}
