//! Points and moves as indices into an array, in the order that networks use.

use crate::{Move, Point, Size};

impl Point {
    /// The point's place in reading order on a board of `size`: 0 at the top left, and
    /// `size.area() - 1` at the bottom right.
    ///
    /// ```
    /// use go_core::{Point, Size};
    ///
    /// let point: Point = "B8".parse()?;
    /// assert_eq!(point.index(Size::NINE), 10);
    /// assert_eq!(Point::from_index(10, Size::NINE), Some(point));
    /// # Ok::<(), go_core::ParsePointError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the point is off the board. For a point from outside, use
    /// [`checked_index`](Self::checked_index).
    #[inline]
    #[track_caller]
    pub fn index(self, size: Size) -> usize {
        match self.checked_index(size) {
            Some(index) => index,
            None => panic!("{self} is off the {size}x{size} board"),
        }
    }

    /// The point's [`index`](Self::index), or `None` if it is off the board.
    #[inline]
    pub const fn checked_index(self, size: Size) -> Option<usize> {
        if size.contains(self) {
            Some((size.get() - 1 - self.row()) * size.get() + self.column())
        } else {
            None
        }
    }

    /// The point with this [`index`](Self::index), or `None` from `size.area()` up.
    #[inline]
    pub const fn from_index(index: usize, size: Size) -> Option<Self> {
        if index < size.area() {
            Some(Self::at(index % size.get(), size.get() - 1 - index / size.get()))
        } else {
            None
        }
    }
}

impl Move {
    /// The move's place in a policy vector: [its point's index](Point::index), or `size.area()` for
    /// a pass.
    ///
    /// ```
    /// use go_core::{Move, Size};
    ///
    /// assert_eq!("A9".parse::<Move>()?.index(Size::NINE), 0);
    /// assert_eq!(Move::Pass.index(Size::NINE), 81);
    /// assert_eq!(Move::from_index(81, Size::NINE), Some(Move::Pass));
    /// assert_eq!(Move::from_index(82, Size::NINE), None);
    /// assert_eq!("K1".parse::<Move>()?.checked_index(Size::NINE), None);
    /// # Ok::<(), go_core::ParsePointError>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the point is off the board. For a move from outside, use
    /// [`checked_index`](Self::checked_index).
    #[inline]
    #[track_caller]
    pub fn index(self, size: Size) -> usize {
        match self {
            Self::Play(point) => point.index(size),
            Self::Pass => size.area(),
        }
    }

    /// The move's [`index`](Self::index), or `None` if its point is off the board.
    #[inline]
    pub const fn checked_index(self, size: Size) -> Option<usize> {
        match self {
            Self::Play(point) => point.checked_index(size),
            Self::Pass => Some(size.area()),
        }
    }

    /// The move with this [`index`](Self::index), or `None` above `size.area()`.
    #[inline]
    pub const fn from_index(index: usize, size: Size) -> Option<Self> {
        match Point::from_index(index, size) {
            Some(point) => Some(Self::Play(point)),
            None if index == size.area() => Some(Self::Pass),
            None => None,
        }
    }
}
