//! Groups lines of four cells into boards, and never makes one from parts of two.

use std::collections::VecDeque;
use std::vec::Vec;

use super::ParseBoardError;
use super::batch::BadBoard;

pub(super) type Ready = VecDeque<Result<[u8; 16], BadBoard>>;

/// What a line that is not a whole board holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cells {
    /// Four cells that are all written out.
    Written([u8; 4]),
    /// A spreadsheet's row with some blank cells.
    Sparse([u8; 4]),
    /// A spreadsheet's row of four blanks: a row of a board, or a gap between two.
    Blank,
    /// It may have been meant as a row, or as a label.
    Refused,
}

/// Consecutive lines that are not whole boards. Either all of a run's lines are separated by empty
/// lines or none are, so a board with too few rows ends at an empty line and takes none from the
/// next board.
#[derive(Debug, Default)]
pub(super) struct Rows {
    run: Vec<Row>,
    follows_empty: bool,
    /// Whether the run starts right under a board's last row.
    follows_board: bool,
}

#[derive(Clone, Copy, Debug)]
struct Row {
    line: u64,
    follows_empty: bool,
    cells: Cells,
}

impl Rows {
    pub(super) fn is_empty(&self) -> bool {
        self.run.is_empty()
    }

    pub(super) fn add_empty_line(&mut self) {
        self.follows_empty = true;
        self.follows_board &= !self.run.is_empty();
    }

    pub(super) fn add(&mut self, line: u64, cells: Cells, ready: &mut Ready) {
        let follows_empty = core::mem::take(&mut self.follows_empty);
        match self.run.get(1).map(|second| second.follows_empty) {
            Some(false) if follows_empty => self.end(ready),
            Some(true) if !follows_empty => self.end_at(self.run.len() - 1, ready),
            _ => {}
        }
        self.run.push(Row { line, follows_empty, cells });
        // A board is given at once if no later line could change how it is read.
        let is_whole = match &self.run[..] {
            rows @ [_, _, _, _] => {
                rows.iter().all(|row| matches!(row.cells, Cells::Written(_) | Cells::Sparse(_)))
            }
            [Row { cells: Cells::Blank, .. }, rows @ ..] if rows.len() == 4 => {
                rows.iter().all(|row| matches!(row.cells, Cells::Written(_)))
            }
            _ => false,
        };
        if is_whole {
            self.end(ready);
            self.follows_board = true;
        }
    }

    pub(super) fn end(&mut self, ready: &mut Ready) {
        self.end_at(self.run.len(), ready);
    }

    fn end_at(&mut self, length: usize, ready: &mut Ready) {
        let run = Vec::from_iter(self.run.drain(..length));
        match without_gaps(&run, core::mem::take(&mut self.follows_board)) {
            Some(rows) => group(&rows, ready),
            None => ready
                .push_back(Err(BadBoard { line: run[0].line, cause: ParseBoardError::BlankRows })),
        }
    }
}

/// Drops the blank rows that lie between boards, or returns `None` if it cannot tell which they are.
fn without_gaps(run: &[Row], follows_board: bool) -> Option<Vec<Row>> {
    let is_blank = |row: &Row| row.cells == Cells::Blank;
    // The usual layout has one blank row between each two boards.
    let gap = if follows_board { 0 } else { 4 };
    if run.len() % 5 == gap && run.iter().skip(gap).step_by(5).all(is_blank) {
        let rows = run.iter().enumerate().filter(|(index, _)| index % 5 != gap);
        return Some(rows.map(|(_, &row)| row).collect());
    }
    // With fewer than four blank rows, the count of rows says whether they belong to boards.
    let are_few = run.iter().filter(|row| is_blank(row)).count() < 4;
    if are_few && run.len().is_multiple_of(4) {
        return Some(run.into());
    }
    let is_sparse = run.iter().any(|row| matches!(row.cells, Cells::Sparse(_)));
    let boards_lie_between = run.split(is_blank).all(|rows| rows.len() % 4 == 0);
    let are_gaps = !run.iter().any(is_blank)
        || (boards_lie_between && (are_few || !is_sparse))
        || run.iter().all(|row| matches!(row.cells, Cells::Blank | Cells::Refused));
    are_gaps.then(|| run.iter().copied().filter(|row| !is_blank(row)).collect())
}

/// Makes boards from a run. Its refused lines count as labels if whole boards lie between them, or
/// else as rows if the run is then a whole number of boards. Failing both, the whole run is
/// refused.
fn group(run: &[Row], ready: &mut Ready) {
    let board = |rows: &[Row]| {
        let mut ranks = [0; 16];
        for (ranks, row) in ranks.as_chunks_mut().0.iter_mut().zip(rows) {
            match row.cells {
                Cells::Written(cells) | Cells::Sparse(cells) => *ranks = cells,
                Cells::Blank => {}
                Cells::Refused => return None,
            }
        }
        rows.iter().any(|row| row.cells != Cells::Blank).then_some(Ok(ranks))
    };
    let between_refusals = run.split(|row| row.cells == Cells::Refused);
    if between_refusals.clone().all(|rows| rows.len() % 4 == 0) {
        ready.extend(between_refusals.flat_map(|rows| rows.chunks(4)).filter_map(board));
    } else if run.len().is_multiple_of(4) {
        ready.extend(run.chunks(4).filter_map(board));
    } else {
        ready.push_back(Err(BadBoard {
            line: run[0].line,
            cause: ParseBoardError::RowCount(run.len()),
        }));
    }
}
