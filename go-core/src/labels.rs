//! The label grid: groups found by passing the least label from stone to stone.

use core::fmt;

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
        for (color, sign) in [(Color::Black, -1), (Color::White, 1)] {
            for point in board.stones(color) {
                let index = Self::index(size, point);
                grid.cells[index] = sign * index as i16;
            }
        }
        while grid.take_lower_labels() {}
        for point in board.empty_points() {
            grid.count_liberty(Self::index(size, point));
        }
        grid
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

    fn neighbor_labels(&self, index: usize) -> [i16; 4] {
        let stride = self.size.stride();
        [index - stride, index - 1, index + 1, index + stride].map(|index| self.cells[index])
    }

    /// Gives each stone the least label beside it, and says whether any changed.
    fn take_lower_labels(&mut self) -> bool {
        let mut changed = false;
        for point in self.size.points() {
            let index = Self::index(self.size, point);
            for other in self.neighbor_labels(index) {
                let own = self.cells[index];
                if other.signum() == own.signum() && other.abs() < own.abs() {
                    self.cells[index] = other;
                    changed = true;
                }
            }
        }
        changed
    }

    /// An empty point counts once for each group, however many of its stones it touches.
    fn count_liberty(&mut self, index: usize) {
        let labels = self.neighbor_labels(index);
        for (seen, &label) in labels.iter().enumerate() {
            if label != 0 && !labels[..seen].contains(&label) {
                self.liberties[usize::from(label.unsigned_abs())] += 1;
            }
        }
    }
}

impl fmt::Debug for LabelGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.cells().chunks(self.size.stride())).finish()
    }
}
