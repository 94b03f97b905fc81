//! Turns the pictures into one Boolean formula, at compile time.

use super::PICTURES;
use crate::lanes::Lanes;

/// The place of the move among the nine cells of a picture, which are numbered row by row.
const CENTER: usize = 4;

/// For each of the nine cells, a bit for every point that has such a thing in that cell.
pub(crate) struct Surroundings<V> {
    pub(crate) x: [V; 9],
    pub(crate) o: [V; 9],
    pub(crate) empty: [V; 9],
}

impl<V: Lanes> Surroundings<V> {
    /// The points that fit a picture. `X` is to move in the bits of `x_moves`.
    ///
    /// Each term names its cells in one order, so the compiler computes a shared start once.
    #[inline(always)]
    pub(crate) fn fit(&self, x_moves: V) -> V {
        let mut fits = V::splat(0);
        macro_rules! each_picture {
            ($($picture:literal)*) => {
                const { assert!(PICTURES.len() == [$($picture),*].len()) };
                $(fits = fits | self.fit_any_way::<$picture>(x_moves);)*
            };
        }
        each_picture!(0 1 2 3 4 5 6 7 8 9);
        fits & self.empty[CENTER]
    }

    #[inline(always)]
    fn fit_any_way<const PICTURE: usize>(&self, x_moves: V) -> V {
        let mut fits = V::splat(0);
        macro_rules! each_way {
            ($($way:literal)*) => {$(
                if const { is_new_way(PICTURE, $way) } {
                    fits = fits | self.fit_one_way::<PICTURE, $way>();
                }
            )*};
        }
        each_way!(0 1 2 3 4 5 6 7);
        if const { mark(PICTURE, 0, CENTER) == b'+' } { fits & x_moves } else { fits }
    }

    #[inline(always)]
    fn fit_one_way<const PICTURE: usize, const WAY: usize>(&self) -> V {
        let mut fits = V::splat(u64::MAX);
        macro_rules! each_cell {
            ($($cell:literal)*) => {$(
                fits = match const { mark(PICTURE, WAY, $cell) } {
                    b'X' => fits & self.x[$cell],
                    b'O' => fits & self.o[$cell],
                    b'x' => fits & !self.x[$cell],
                    b'o' => fits & !self.o[$cell],
                    b'.' => fits & self.empty[$cell],
                    // A corner is off the board if the side beside it is.
                    b'#' if $cell % 2 == 1 => fits & !(self.x[$cell] | self.o[$cell] | self.empty[$cell]),
                    _ => fits,
                };
            )*};
        }
        each_cell!(1 7 3 5 0 2 6 8);
        fits
    }
}

/// The mark in `cell`, when the picture lies in one of its eight ways.
const fn mark(picture: usize, way: usize, cell: usize) -> u8 {
    let (row, column) = if way & 4 == 0 { (cell / 3, cell % 3) } else { (cell % 3, cell / 3) };
    let row = if way & 2 == 0 { row } else { 2 - row };
    let column = if way & 1 == 0 { column } else { 2 - column };
    PICTURES[picture][row].as_bytes()[2 * column]
}

/// Whether the picture looks unlike it does in every earlier way.
const fn is_new_way(picture: usize, way: usize) -> bool {
    let mut earlier = 0;
    while earlier < way {
        let mut cell = 0;
        while cell < 9 && mark(picture, way, cell) == mark(picture, earlier, cell) {
            cell += 1;
        }
        if cell == 9 {
            return false;
        }
        earlier += 1;
    }
    true
}
