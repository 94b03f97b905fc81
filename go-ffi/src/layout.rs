//! The two ways in which C numbers a board's points. Both count rows from the top.

use std::ffi::c_int;

use go_core::{Board, Color, Move, Point, PointSet, Size};

use crate::error::{Code, Error};

/// GNU Go's rows have 19 cells and one of border, whatever the board's size, and a row and a cell of
/// border come before them.
const GNUGO_STRIDE: usize = 20;

#[derive(Clone, Copy)]
pub(crate) enum Layout {
    Plain,
    GnuGo,
}

impl Layout {
    /// The number of cells that are read.
    pub(crate) fn length(self, size: Size) -> usize {
        self.index(size, size.get() - 1, size.get() - 1) + 1
    }

    fn index(self, size: Size, from_top: usize, column: usize) -> usize {
        match self {
            Self::Plain => from_top * size.get() + column,
            Self::GnuGo => (from_top + 1) * GNUGO_STRIDE + column + 1,
        }
    }

    pub(crate) fn number(self, size: Size, play: Move) -> c_int {
        match (play, self) {
            (Move::Play(point), _) => {
                self.index(size, size.get() - 1 - point.row(), point.column()) as c_int
            }
            (Move::Pass, Self::Plain) => -1,
            (Move::Pass, Self::GnuGo) => 0,
        }
    }

    pub(crate) fn play(self, size: Size, number: c_int) -> Option<Move> {
        let mut moves = size.points().map(Move::Play).chain([Move::Pass]);
        moves.find(|&play| self.number(size, play) == number)
    }

    pub(crate) fn board(self, size: Size, cells: &[u8]) -> Result<Board, Error> {
        let mut stones = [PointSet::empty(size); 2];
        for point in size.points() {
            let index = self.number(size, point.into());
            match cells[index as usize] {
                0 => {}
                cell => stones
                    [color(cell.into()).ok_or_else(|| bad_cell(index, point, cell))?.index()]
                .insert(point),
            }
        }
        Board::from_stones(stones[0], stones[1]).map_err(|why| Code::NoLiberty.because(why))
    }
}

pub(crate) fn color(number: c_int) -> Option<Color> {
    match number {
        1 => Some(Color::White),
        2 => Some(Color::Black),
        _ => None,
    }
}

fn bad_cell(index: c_int, point: Point, cell: u8) -> Error {
    Code::Cell
        .because(format_args!("cell {index}, which is {point}, holds {cell} and not 0, 1 or 2"))
}
