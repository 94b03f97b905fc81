//! The eight symmetries of the board, applied to points, moves, sets, boards and positions.

use crate::{Board, Color, Move, Point, PointSet, Position, Size};

const MIRROR_COLUMNS: u8 = 1;
const MIRROR_ROWS: u8 = 2;
const TRANSPOSE: u8 = 4;

/// A rotation or reflection of the board. The default is the identity.
///
/// A symmetry takes up to three steps, in this order, each chosen by a bit of its
/// [`index`](Self::index): bit 0 swaps left and right, bit 1 swaps top and bottom, and bit 2 swaps
/// each point's column with its row.
///
/// ```
/// use go_core::{Point, Size, Symmetry};
///
/// let point: Point = "B1".parse()?;
/// let images = Symmetry::ALL.map(|symmetry| point.transformed(symmetry, Size::NINE).to_string());
/// assert_eq!(images, ["B1", "H1", "B9", "H9", "A2", "A8", "J2", "J8"]);
/// # Ok::<(), go_core::ParsePointError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// The symmetry that moves nothing.
    pub const IDENTITY: Self = Self(0);

    /// All eight, in the order of their indices. The identity is first.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// This symmetry's place in [`ALL`](Self::ALL).
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The symmetry that undoes this one.
    ///
    /// ```
    /// use go_core::{Point, Size, Symmetry};
    ///
    /// let (point, quarter_turn): (Point, _) = ("C4".parse()?, Symmetry::ALL[5]);
    /// let turned = point.transformed(quarter_turn, Size::NINE);
    /// assert_eq!(turned.transformed(quarter_turn.inverse(), Size::NINE), point);
    /// # Ok::<(), go_core::ParsePointError>(())
    /// ```
    #[must_use]
    pub const fn inverse(self) -> Self {
        // The two quarter turns undo each other. Each of the other six undoes itself.
        let is_quarter_turn =
            self.has(TRANSPOSE) && self.has(MIRROR_COLUMNS) != self.has(MIRROR_ROWS);
        if is_quarter_turn { Self(self.0 ^ MIRROR_COLUMNS ^ MIRROR_ROWS) } else { self }
    }

    const fn has(self, step: u8) -> bool {
        self.0 & step != 0
    }
}

impl Point {
    /// Where `symmetry` takes this point on a board of `size`.
    ///
    /// ```
    /// use go_core::{Point, Size, Symmetry};
    ///
    /// let point: Point = "C4".parse()?;
    /// assert_eq!(point.transformed(Symmetry::ALL[1], Size::NINE), "G4".parse()?);
    /// # Ok::<(), go_core::ParsePointError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the point is off the board. [`Size::contains`] tells.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn transformed(self, symmetry: Symmetry, size: Size) -> Self {
        assert!(size.contains(self), "{self} is off the {size}x{size} board");
        let mirror = |step, line| if symmetry.has(step) { size.get() - 1 - line } else { line };
        let (column, row) =
            (mirror(MIRROR_COLUMNS, self.column()), mirror(MIRROR_ROWS, self.row()));
        if symmetry.has(TRANSPOSE) { Self::at(row, column) } else { Self::at(column, row) }
    }
}

impl Move {
    /// The move with its point moved by `symmetry`. A pass stays a pass.
    ///
    /// ```
    /// use go_core::{Move, Size, Symmetry};
    ///
    /// let mirrored = |next: Move| next.transformed(Symmetry::ALL[1], Size::NINE);
    /// assert_eq!(mirrored("C4".parse()?), "G4".parse()?);
    /// assert_eq!(mirrored(Move::Pass), Move::Pass);
    /// # Ok::<(), go_core::ParsePointError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the point is off the board. [`Size::contains`] tells.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn transformed(self, symmetry: Symmetry, size: Size) -> Self {
        match self {
            Self::Play(point) => Self::Play(point.transformed(symmetry, size)),
            Self::Pass => Self::Pass,
        }
    }
}

impl PointSet {
    /// The points where `symmetry` takes the members.
    ///
    /// ```
    /// use go_core::{PointSet, Size, Symmetry};
    ///
    /// let corner = PointSet::from_points(Size::NINE, ["A1".parse()?, "B1".parse()?]);
    /// assert_eq!(corner.transformed(Symmetry::ALL[3]).to_string(), "H9 J9");
    /// # Ok::<(), go_core::ParsePointError>(())
    /// ```
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let size = self.size();
        Self::from_points(size, self.iter().map(|point| point.transformed(symmetry, size)))
    }
}

impl Board {
    /// The board with every stone moved by `symmetry`.
    ///
    /// ```
    /// use go_core::{Board, Symmetry};
    ///
    /// let board: Board = "X O
    ///                     . .".parse()?;
    /// assert_eq!(board.transformed(Symmetry::ALL[1]), "O X\n. .".parse()?);
    /// # Ok::<(), go_core::DiagramError>(())
    /// ```
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        Self::from_legal_stones(Color::BOTH.map(|color| self.stones(color).transformed(symmetry)))
    }
}

impl Position {
    /// The position with its stones, ko and last move all moved by `symmetry`.
    ///
    /// ```
    /// use go_core::{Point, Position, Size, Symmetry};
    ///
    /// let start = Position::new(Size::NINE);
    /// let (left, right): (Point, Point) = ("C4".parse()?, "G4".parse()?);
    /// assert_eq!(start.after(left)?.transformed(Symmetry::ALL[1]), start.after(right)?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let size = self.size();
        Self::from_parts(
            self.board().transformed(symmetry),
            self.to_move(),
            self.ko().map(|point| point.transformed(symmetry, size)),
            self.last_move().map(|last| last.transformed(symmetry, size)),
        )
    }
}
