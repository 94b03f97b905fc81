//! Turns the pictures into one Boolean formula, at compile time.

use super::PICTURES;
use crate::lanes::Lanes;

/// The place of the move among the nine cells of a picture, which are numbered row by row.
const CENTER: usize = 4;

/// The 3x3 neighbourhoods of many points at once. `x[k]` has a bit for each point with an `X` stone in
/// cell `k` of its neighbourhood, and so on.
pub(crate) struct Surroundings<V> {
    pub(crate) x: [V; 9],
    pub(crate) o: [V; 9],
    pub(crate) empty: [V; 9],
}

impl<V: Lanes> Surroundings<V> {
    /// The points that fit a picture. `X` is to move in the bits of `x_moves`.
    ///
    /// Every term tests its cells in the same order, so the compiler computes common prefixes once.
    #[inline(always)]
    pub(crate) fn fit(&self, x_moves: V) -> V {
        let mut fits = V::splat(0);
        macro_rules! each_picture {
            ($($picture:literal)*) => {
                const { assert!(PICTURES.len() == [$($picture),*].len()) };
                $(fits = fits | self.fit_any_symmetry::<$picture>(x_moves);)*
            };
        }
        each_picture!(0 1 2 3 4 5 6 7 8 9);
        fits & self.empty[CENTER]
    }

    #[inline(always)]
    fn fit_any_symmetry<const PICTURE: usize>(&self, x_moves: V) -> V {
        let mut fits = V::splat(0);
        macro_rules! each_symmetry {
            ($($symmetry:literal)*) => {$(
                if const { is_distinct(PICTURE, $symmetry) } {
                    fits = fits | self.fit_one_symmetry::<PICTURE, $symmetry>();
                }
            )*};
        }
        each_symmetry!(0 1 2 3 4 5 6 7);
        if const { mark(PICTURE, 0, CENTER) == b'+' } { fits & x_moves } else { fits }
    }

    #[inline(always)]
    fn fit_one_symmetry<const PICTURE: usize, const SYMMETRY: usize>(&self) -> V {
        let mut fits = V::splat(u64::MAX);
        macro_rules! each_cell {
            ($($cell:literal)*) => {$(
                fits = match const { mark(PICTURE, SYMMETRY, $cell) } {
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

/// The mark in `cell`, with the picture under one of its eight symmetries.
const fn mark(picture: usize, symmetry: usize, cell: usize) -> u8 {
    let (row, column) = if symmetry & 4 == 0 { (cell / 3, cell % 3) } else { (cell % 3, cell / 3) };
    let row = if symmetry & 2 == 0 { row } else { 2 - row };
    let column = if symmetry & 1 == 0 { column } else { 2 - column };
    PICTURES[picture][row].as_bytes()[2 * column]
}

/// Whether the picture under `symmetry` differs from the picture under every earlier one.
const fn is_distinct(picture: usize, symmetry: usize) -> bool {
    let mut earlier = 0;
    while earlier < symmetry {
        let mut cell = 0;
        while cell < 9 && mark(picture, symmetry, cell) == mark(picture, earlier, cell) {
            cell += 1;
        }
        if cell == 9 {
            return false;
        }
        earlier += 1;
    }
    true
}
