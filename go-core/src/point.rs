//! Points and moves, and their names.

use core::{fmt, str::FromStr};

use crate::Size;

/// Go leaves out I, which looks like J.
pub(crate) const COLUMN_LETTERS: &[u8; Size::MAX.get()] = b"ABCDEFGHJKLMNOPQRST";

/// An intersection. A1 is the lower left corner, at column 0 and row 0, on every size of board.
/// Points sort row by row from A1.
///
/// ```
/// use go_core::Point;
///
/// let point: Point = "j3".parse()?;
/// assert_eq!((point.column(), point.row()), (8, 2));
/// assert_eq!(point.to_string(), "J3");
/// # Ok::<(), go_core::ParsePointError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    row: u8,
    column: u8,
}

impl Point {
    /// The point at `column` and `row`, counted from 0, or `None` if no board has it.
    #[inline]
    pub const fn new(column: usize, row: usize) -> Option<Self> {
        if column < Size::MAX.get() && row < Size::MAX.get() {
            Some(Self::at(column, row))
        } else {
            None
        }
    }

    #[inline]
    pub(crate) const fn at(column: usize, row: usize) -> Self {
        Self { row: row as u8, column: column as u8 }
    }

    /// The column, from 0 at the left.
    #[inline]
    pub const fn column(self) -> usize {
        self.column as usize
    }

    /// The row, from 0 at the bottom.
    #[inline]
    pub const fn row(self) -> usize {
        self.row as usize
    }

    /// The points joined to this one by a line, on a board of `size`.
    pub fn neighbors(self, size: Size) -> impl Iterator<Item = Self> + Clone {
        [(0, -1), (-1, 0), (1, 0), (0, 1)].into_iter().filter_map(move |(right, up)| {
            let column = self.column().checked_add_signed(right)?;
            let row = self.row().checked_add_signed(up)?;
            Self::new(column, row).filter(|&point| size.contains(point))
        })
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (letter, number) = (COLUMN_LETTERS[self.column()], self.row + 1);
        let (short, long) = ([letter, b'0' + number], [letter, b'1', b'0' + number % 10]);
        // Going through `pad` lets `{:>4}` line points up.
        f.pad(str::from_utf8(if number < 10 { &short } else { &long }).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Point {
    type Err = ParsePointError;

    /// Reads a name such as `D4`, in either case.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (letter, digits) = text.as_bytes().split_first()?;
            let column = COLUMN_LETTERS.iter().position(|l| l.eq_ignore_ascii_case(letter))?;
            digits.first().filter(|digit| digit.is_ascii_digit())?;
            let number: usize = text.get(1..)?.parse().ok()?;
            Self::new(column, number.checked_sub(1)?)
        };
        parse().ok_or(ParsePointError)
    }
}

/// A stone on a point, or a pass.
///
/// ```
/// use go_core::{Move, Point};
///
/// assert_eq!("PASS".parse(), Ok(Move::Pass));
/// assert_eq!("A1".parse::<Move>()?.point(), Point::new(0, 0));
/// # Ok::<(), go_core::ParsePointError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Move {
    /// Places a stone.
    Play(Point),
    /// Places none.
    Pass,
}

impl Move {
    /// Where the stone goes, or `None` for a pass.
    pub const fn point(self) -> Option<Point> {
        match self {
            Self::Play(point) => Some(point),
            Self::Pass => None,
        }
    }
}

impl From<Point> for Move {
    fn from(point: Point) -> Self {
        Self::Play(point)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Play(point) => point.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = ParsePointError;

    /// Reads a point's name or `pass`, in any case.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("pass") {
            Ok(Self::Pass)
        } else {
            text.parse().map(Self::Play)
        }
    }
}

/// The text names no point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsePointError;

impl fmt::Display for ParsePointError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a point is a letter from A to T, without I, and a number from 1 to 19")
    }
}

impl core::error::Error for ParsePointError {}
