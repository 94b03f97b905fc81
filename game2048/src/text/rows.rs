//! Groups lines of four cells into boards, and never makes one from parts of two.

use std::collections::VecDeque;
use std::vec::Vec;

use super::ParseBoardError;
use super::batch::BadBoard;
use crate::Board;

type Ready = VecDeque<Result<Board, BadBoard>>;

/// Consecutive lines that are not whole boards. Either all of a run's lines are separated by blank
/// lines or none are, so a board with too few rows ends at a blank line and takes none from the
/// next board.
#[derive(Debug, Default)]
pub(super) struct Rows {
    run: Vec<Row>,
    follows_blank: bool,
}

#[derive(Debug)]
struct Row {
    line: u64,
    follows_blank: bool,
    /// `None` for a line that was refused. It may have been meant as a row, or as a label.
    cells: Option<u64>,
}

impl Rows {
    pub(super) fn is_empty(&self) -> bool {
        self.run.is_empty()
    }

    pub(super) fn add_blank(&mut self) {
        self.follows_blank = true;
    }

    pub(super) fn add(&mut self, line: u64, cells: Option<u64>, ready: &mut Ready) {
        let follows_blank = core::mem::take(&mut self.follows_blank);
        let last_run = match self.run.get(1).map(|second| second.follows_blank) {
            Some(false) if follows_blank => self.run.len(),
            Some(true) if !follows_blank => self.run.len() - 1,
            _ => 0,
        };
        group(self.run.drain(..last_run).as_slice(), ready);
        self.run.push(Row { line, follows_blank, cells });
        if self.run.len() == 4 && self.run.iter().all(|row| row.cells.is_some()) {
            self.end(ready);
        }
    }

    pub(super) fn end(&mut self, ready: &mut Ready) {
        group(self.run.drain(..).as_slice(), ready);
    }
}

/// Makes boards from a run. Its refused lines count as labels if whole boards lie between them, or
/// else as rows if the run is then a whole number of boards. Failing both, the whole run is
/// refused.
fn group(run: &[Row], ready: &mut Ready) {
    let board = |rows: &[Row]| {
        let bits = rows.iter().try_fold(0, |bits, row| Some(bits << 16 | row.cells?));
        bits.map(|bits| Ok(Board::from_bits(bits)))
    };
    let between_refusals = run.split(|row| row.cells.is_none());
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
