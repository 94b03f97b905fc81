//! The label grid: groups found by connected-component labelling.
//!
//! [`LabelGrid`] labels a whole board. A backend with a thread for each point keeps its own
//! [`Labels`], and asks each point's [`Site`] what the rules say there.

mod site;

use core::fmt;

pub use site::{Labels, Site, draw_among, sign};

use crate::{Board, Color, Point, Size};

/// Rows of border below the board, and again above it.
const BORDER_ROWS: usize = 2;
const MAX_CELLS: usize = LabelGrid::cell_count(Size::MAX);

/// A number for each point that tells which group it belongs to.
///
/// The grid has the board's [stride](Size::stride) and two rows of border above and below, so 9x9
/// is 16 columns by 13 rows and every point can look at its four neighbours without a test. An
/// empty point or a cell of the border is 0. A stone has the least [index](Self::index) among the
/// stones of its group, negative for Black and positive for White.
///
/// ```
/// use go_core::{Board, LabelGrid};
///
/// let board: Board = "X . .
///                     X . O
///                     . . O".parse()?;
/// let labels = LabelGrid::new(&board);
/// assert_eq!(labels.label("A3".parse()?), -48);
/// assert_eq!(labels.label("A2".parse()?), -48);
/// assert_eq!(labels.label("C2".parse()?), 34);
/// assert_eq!(labels.liberty_count("C2".parse()?), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct LabelGrid {
    size: Size,
    cells: [i16; MAX_CELLS],
    /// Indexed by a label without its sign.
    liberties: [u16; MAX_CELLS],
}

impl LabelGrid {
    /// Labels the groups of `board` and counts their liberties.
    pub fn new(board: &Board) -> Self {
        let size = board.size();
        let mut grid = Self { size, cells: [0; MAX_CELLS], liberties: [0; MAX_CELLS] };
        for color in Color::BOTH {
            for site in board.stones(color).iter().map(|point| Site::new(size, point)) {
                grid.cells[site.index()] = site.first_label(color);
            }
        }
        while grid.propagate_labels() {}
        let mut liberties = grid.liberties;
        for point in board.empty_points() {
            Site::new(size, point).for_each_adjacent_group(&grid, |group| liberties[group] += 1);
        }
        Self { liberties, ..grid }
    }

    /// The number of cells in the grid for a board of `size`, border included.
    pub const fn cell_count(size: Size) -> usize {
        (size.get() + 2 * BORDER_ROWS) * size.stride()
    }

    /// Where a point of the board lies among the [`cells`](Self::cells).
    pub const fn index(size: Size, point: Point) -> usize {
        (point.row() + BORDER_ROWS) * size.stride() + point.column()
    }

    /// The whole grid, row by row from the lower border.
    pub fn cells(&self) -> &[i16] {
        &self.cells[..Self::cell_count(self.size)]
    }

    /// The label on `point`: 0 if it is empty or off the board.
    pub fn label(&self, point: Point) -> i16 {
        if self.size.contains(point) { self.cells[Self::index(self.size, point)] } else { 0 }
    }

    /// The number of liberties of the group on `point`: 0 if there is none.
    pub fn liberty_count(&self, point: Point) -> usize {
        self.liberties[usize::from(self.label(point).unsigned_abs())].into()
    }

    /// Gives each stone the least label beside it, and says whether any changed.
    fn propagate_labels(&mut self) -> bool {
        let (size, mut changed) = (self.size, false);
        for site in size.points().map(|point| Site::new(size, point)) {
            let least = site.least_label(self);
            changed |= core::mem::replace(&mut self.cells[site.index()], least) != least;
        }
        changed
    }
}

impl Labels for LabelGrid {
    fn label_at(&self, index: usize) -> i16 {
        self.cells[index]
    }

    fn liberties_of(&self, group: usize) -> u32 {
        self.liberties[group].into()
    }
}

impl fmt::Debug for LabelGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.cells().chunks(self.size.stride())).finish()
    }
}
