//! The stones on a board: groups, liberties and captures.

use core::fmt;

use crate::{Color, Point, PointSet, Size};

/// Stones on a board, every group with a liberty. It knows nothing of turns or ko: that is a
/// [`Position`](crate::Position).
///
/// A board reads from a diagram, top row first, and prints as one.
///
/// ```
/// use go_core::{Board, Color};
///
/// let mut board: Board = ". X .
///                         X O X
///                         . . .".parse()?;
/// assert_eq!(board.liberties("B2".parse()?).to_string(), "B1");
///
/// let captured = board.place(Color::Black, "B1".parse()?)?;
/// assert_eq!(captured.to_string(), "B2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    stones: [PointSet; 2],
}

impl Board {
    /// An empty board.
    pub const fn new(size: Size) -> Self {
        Self { stones: [PointSet::empty(size); 2] }
    }

    /// A board with the given stones, if they could stand on one.
    pub fn from_stones(black: PointSet, white: PointSet) -> Result<Self, SetupError> {
        if black.size() != white.size() {
            return Err(SetupError::DifferentSizes);
        }
        if let Some(point) = (black & white).iter().next() {
            return Err(SetupError::BothColors(point));
        }
        let board = Self::from_legal_stones([black, white]);
        let beside_empty = board.empty_points().neighbors();
        let no_liberty = (black | white) - beside_empty.fill(black) - beside_empty.fill(white);
        no_liberty.iter().next().map_or(Ok(board), |point| Err(SetupError::NoLiberty(point)))
    }

    pub(crate) const fn from_legal_stones(stones: [PointSet; 2]) -> Self {
        Self { stones }
    }

    /// The size.
    #[inline]
    pub const fn size(&self) -> Size {
        self.stones[0].size()
    }

    /// The colour of the stone on `point`, if there is one.
    #[inline]
    pub fn stone(&self, point: Point) -> Option<Color> {
        Color::BOTH.into_iter().find(|color| self.stones[color.index()].contains(point))
    }

    /// All the stones of one colour.
    #[inline]
    pub const fn stones(&self, color: Color) -> PointSet {
        self.stones[color.index()]
    }

    /// The points without a stone.
    #[inline]
    pub fn empty_points(&self) -> PointSet {
        !(self.stones[0] | self.stones[1])
    }

    /// The group that has a stone on `point`. It is empty if the point is.
    pub fn group(&self, point: Point) -> PointSet {
        match self.stone(point) {
            Some(color) => self.only(point).fill(self.stones(color)),
            None => PointSet::empty(self.size()),
        }
    }

    /// Every group of one colour.
    pub fn groups(&self, color: Color) -> impl Iterator<Item = PointSet> + use<> {
        let (board, mut rest) = (*self, self.stones(color));
        core::iter::from_fn(move || {
            let group = board.group(rest.iter().next()?);
            rest -= group;
            Some(group)
        })
    }

    /// The liberties of the group that has a stone on `point`.
    pub fn liberties(&self, point: Point) -> PointSet {
        self.group(point).neighbors() & self.empty_points()
    }

    /// The empty points whose neighbours are all `color`'s, with at most one enemy stone on their
    /// diagonals, or none if they lie on the edge.
    ///
    /// ```
    /// use go_core::{Board, Color};
    ///
    /// let board: Board = ". X . X
    ///                     X X X O
    ///                     . . O .
    ///                     . . . .".parse()?;
    /// assert_eq!(board.eyes(Color::Black).to_string(), "A4");
    /// # Ok::<(), go_core::DiagramError>(())
    /// ```
    pub fn eyes(&self, color: Color) -> PointSet {
        let enclosed = self.empty_points() - (!self.stones(color)).neighbors();
        let enemy = self.stones(!color);
        let is_eye = |point: &Point| {
            let columns = 0b101 << point.column() >> 1;
            let rows = [point.row().wrapping_sub(1), point.row() + 1];
            let enemies: u32 =
                rows.iter().map(|&row| (enemy.row(row) & columns).count_ones()).sum();
            enemies <= u32::from(point.neighbors(self.size()).count() == 4)
        };
        PointSet::from_points(self.size(), enclosed.iter().filter(is_eye))
    }

    /// Places a stone and returns the stones that it captures. A refused stone changes nothing.
    pub fn place(&mut self, color: Color, point: Point) -> Result<PointSet, IllegalMove> {
        let size = self.size();
        if !size.contains(point) {
            return Err(IllegalMove::OffBoard);
        }
        if self.stone(point).is_some() {
            return Err(IllegalMove::Occupied);
        }
        let mut empty = self.empty_points();
        empty.remove(point);

        let enemy = &self.stones[(!color).index()];
        let mut captured = PointSet::empty(size);
        for neighbor in point.neighbors(size).filter(|&neighbor| enemy.contains(neighbor)) {
            if !self.only(neighbor).reaches(enemy, &empty) {
                captured |= self.group(neighbor);
            }
        }
        if captured.is_empty() && !self.only(point).reaches(&self.stones[color.index()], &empty) {
            return Err(IllegalMove::Suicide);
        }
        self.stones[color.index()].insert(point);
        self.stones[(!color).index()] -= captured;
        Ok(captured)
    }

    /// Takes any stones on `points` off the board, as players do with dead stones.
    ///
    /// # Panics
    ///
    /// If `points` comes from a board of another size.
    pub fn remove(&mut self, points: PointSet) {
        self.stones = self.stones.map(|stones| stones - points);
    }

    #[inline]
    fn only(&self, point: Point) -> PointSet {
        PointSet::from_points(self.size(), [point])
    }
}

/// Why a move is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The point is not on this board.
    OffBoard,
    /// The point has a stone.
    Occupied,
    /// The stone's group would have no liberty.
    Suicide,
    /// The move retakes a ko at once.
    Ko,
    /// The move repeats an earlier board.
    Superko,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OffBoard => "the point is off the board",
            Self::Occupied => "the point is occupied",
            Self::Suicide => "the move is suicide",
            Self::Ko => "the move retakes a ko",
            Self::Superko => "the move repeats an earlier position",
        })
    }
}

impl core::error::Error for IllegalMove {}

/// Why stones do not make a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// The black and the white stones come from boards of different sizes.
    DifferentSizes,
    /// The point has a stone of each colour.
    BothColors(Point),
    /// The group on this point has no liberty.
    NoLiberty(Point),
    /// A move on this point would not retake a ko.
    NoKo(Point),
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DifferentSizes => f.write_str("the stones come from boards of different sizes"),
            Self::BothColors(point) => write!(f, "{point} has a stone of each colour"),
            Self::NoLiberty(point) => write!(f, "the group at {point} has no liberty"),
            Self::NoKo(point) => write!(f, "there is no ko at {point}"),
        }
    }
}

impl core::error::Error for SetupError {}
