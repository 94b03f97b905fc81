//! The size of a board.

use core::{fmt, str::FromStr};

use crate::Point;

/// The side of a square board, from 2 to 19.
///
/// ```
/// use go_core::Size;
///
/// assert_eq!(Size::new(9), Ok(Size::NINE));
/// assert_eq!(Size::NINE.area(), 81);
/// assert!(Size::new(25).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Size(u8);

impl Size {
    /// 2x2.
    pub const MIN: Self = Self(2);
    /// 9x9.
    pub const NINE: Self = Self(9);
    /// 13x13.
    pub const THIRTEEN: Self = Self(13);
    /// 19x19.
    pub const NINETEEN: Self = Self(19);
    /// The largest board.
    pub const MAX: Self = Self::NINETEEN;

    /// The size with `side` lines each way.
    pub const fn new(side: usize) -> Result<Self, SizeError> {
        if side >= Self::MIN.get() && side <= Self::MAX.get() {
            Ok(Self(side as u8))
        } else {
            Err(SizeError)
        }
    }

    /// Every size, smallest first.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (Self::MIN.0..=Self::MAX.0).map(Self)
    }

    /// The number of lines each way.
    #[inline]
    pub const fn get(self) -> usize {
        self.0 as usize
    }

    /// The number of points.
    #[inline]
    pub const fn area(self) -> usize {
        self.get() * self.get()
    }

    /// The distance between rows in a [`PointSet`](crate::PointSet) or a
    /// [`LabelGrid`](crate::LabelGrid): 16 up to 15x15, and 32 above. A row always ends in a spare
    /// column, so a step sideways never lands on another row.
    #[inline]
    pub const fn stride(self) -> usize {
        if self.0 < 16 { 16 } else { 32 }
    }

    /// Whether `point` lies on a board of this size.
    #[inline]
    pub const fn contains(self, point: Point) -> bool {
        point.column() < self.get() && point.row() < self.get()
    }

    /// Every point, row by row from A1.
    pub fn points(self) -> impl Iterator<Item = Point> + Clone {
        let side = self.get();
        (0..side).flat_map(move |row| (0..side).map(move |column| Point::at(column, row)))
    }

    /// The most moves in a playout, passes included: three for each point.
    #[inline]
    pub const fn move_limit(self) -> u32 {
        3 * self.area() as u32
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::new(text.parse().map_err(|_| SizeError)?)
    }
}

/// The size is not a whole number from 2 to 19.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SizeError;

impl fmt::Display for SizeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a board size is a whole number from {} to {}", Size::MIN, Size::MAX)
    }
}

impl core::error::Error for SizeError {}
