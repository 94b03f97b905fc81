//! Sets of points, as bits with a stride of 16, or of 32 above 15x15.

mod flood;

use core::fmt;
use core::iter::FusedIterator;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign};
use core::ops::{Not, Sub, SubAssign};

use crate::{Point, Size};
use flood::by_size;

const WORDS: usize = (Size::MAX.get() * Size::MAX.stride()).div_ceil(64);

/// The whole board, indexed by its side.
static FULL: [[u64; WORDS]; Size::MAX.get() + 1] = {
    let mut table = [[0; WORDS]; Size::MAX.get() + 1];
    let mut side = 0;
    while side < table.len() {
        if let Ok(size) = Size::new(side) {
            let mut row = 0;
            while row < side {
                let bit = row * size.stride();
                table[side][bit / 64] |= ((1 << side) - 1) << (bit % 64);
                row += 1;
            }
        }
        side += 1;
    }
    table
};

/// A set of points on a board of one size.
///
/// A point is bit `row * stride + column`, where the [stride](Size::stride) is 16 up to 15x15. So
/// a step sideways is a shift by 1, and a step up or down is a shift by the stride:
///
/// ```text
/// bit 32   A3 B3 C3 D3 E3 F3 G3 H3 J3 . . . . . . .
/// bit 16   A2 B2 C2 D2 E2 F2 G2 H2 J2 . . . . . . .
/// bit  0   A1 B1 C1 D1 E1 F1 G1 H1 J1 . . . . . . .
/// ```
///
/// Sets combine with `&`, `|`, `^`, `-` and `!`.
///
/// ```
/// use go_core::{PointSet, Size};
///
/// let corner = PointSet::from_points(Size::NINE, ["A1".parse()?]);
/// assert_eq!(corner.neighbors().to_string(), "B1 A2");
/// assert_eq!((!corner).len(), 80);
/// # Ok::<(), go_core::ParsePointError>(())
/// ```
///
/// # Panics
///
/// Combining sets from boards of different sizes panics.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PointSet {
    /// Bits off the board are always 0.
    words: [u64; WORDS],
    size: Size,
}

impl PointSet {
    /// No points.
    #[inline]
    pub const fn empty(size: Size) -> Self {
        Self { words: [0; WORDS], size }
    }

    /// Every point of the board.
    #[inline]
    pub fn full(size: Size) -> Self {
        Self { words: FULL[size.get()], size }
    }

    /// Those of `points` that lie on the board.
    #[inline]
    pub fn from_points(size: Size, points: impl IntoIterator<Item = Point>) -> Self {
        let mut set = Self::empty(size);
        for point in points {
            set.insert(point);
        }
        set
    }

    /// The set whose rows `row_bits` gives, with column 0 in bit 0. Bits off the board are dropped.
    #[inline]
    pub fn from_rows(size: Size, mut row_bits: impl FnMut(usize) -> u32) -> Self {
        let mut set = Self::empty(size);
        for row in 0..size.get() {
            let bit = row * size.stride();
            set.words[bit / 64] |= u64::from(row_bits(row) & row_mask(size)) << (bit % 64);
        }
        set
    }

    /// The size of the board.
    #[inline]
    pub const fn size(&self) -> Size {
        self.size
    }

    /// One row, with column 0 in bit 0. A row off the board is 0.
    #[inline]
    pub fn row(&self, row: usize) -> u32 {
        if row >= self.size.get() {
            return 0;
        }
        let bit = row * self.size.stride();
        (self.words[bit / 64] >> (bit % 64)) as u32 & row_mask(self.size)
    }

    /// The number of points.
    #[inline]
    pub fn len(&self) -> usize {
        self.words[..self.used_words()].iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there are no points.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.iter().fold(0, |any, word| any | word) == 0
    }

    /// Whether `point` is in the set.
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.locate(point).is_some_and(|(word, bit)| self.words[word] & bit != 0)
    }

    /// Adds `point`, unless it is off the board.
    #[inline]
    pub fn insert(&mut self, point: Point) {
        if let Some((word, bit)) = self.locate(point) {
            self.words[word] |= bit;
        }
    }

    /// Takes `point` out.
    #[inline]
    pub fn remove(&mut self, point: Point) {
        if let Some((word, bit)) = self.locate(point) {
            self.words[word] &= !bit;
        }
    }

    /// The points, row by row from A1.
    #[inline]
    pub fn iter(&self) -> Points {
        Points { rest: *self, word: 0 }
    }

    /// Every point that has a member beside, above or below it.
    #[inline]
    pub fn neighbors(&self) -> Self {
        by_size!(self.size, neighbors(self))
    }

    /// Every point that has two or more members for neighbours.
    pub(crate) fn neighbors_of_two(&self) -> Self {
        Self::full(self.size).keep_words(|word| {
            let [_, below, _, left, _, right, _, above, _] = self.surroundings(word);
            (left & right) | (above & below) | ((left | right) & (above | below))
        })
    }

    /// Flood fill: the points of `within` that are joined, through `within`, to a member.
    ///
    /// ```
    /// use go_core::{Board, Color, PointSet};
    ///
    /// let board: Board = "X X .
    ///                     . X .
    ///                     . . X".parse()?;
    /// let seed = PointSet::from_points(board.size(), ["A3".parse()?]);
    /// assert_eq!(seed.fill(board.stones(Color::Black)).to_string(), "B2 A3 B3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fill(&self, within: Self) -> Self {
        by_size!(self.size, fill(&(*self & within), &within))
    }

    /// Whether a flood fill through `within` reaches a neighbour of `goal`. The fill stops at the first.
    pub(crate) fn reaches(&self, within: &Self, goal: &Self) -> bool {
        by_size!(self.size, reaches(self, within, goal))
    }

    /// The set with each word `i` masked by `keep(i)`.
    pub(crate) fn keep_words(mut self, mut keep: impl FnMut(usize) -> u64) -> Self {
        (0..self.used_words()).for_each(|word| self.words[word] &= keep(word));
        self
    }

    /// For each cell of a 3x3 square, one word of the points that have a member in that cell.
    #[inline]
    pub(crate) fn surroundings(&self, word: usize) -> [u64; 9] {
        let stride = self.size.stride();
        let at = |word: usize| self.words.get(word).copied().unwrap_or(0);
        let (lower, b, upper) = (at(word.wrapping_sub(1)), at(word), at(word + 1));
        let (a, c) = (b << stride | lower >> (64 - stride), b >> stride | upper << (64 - stride));
        [a << 1, a, a >> 1, b << 1, b, b >> 1, c << 1, c, c >> 1]
    }

    #[inline]
    fn used_words(&self) -> usize {
        (self.size.get() * self.size.stride()).div_ceil(64).min(WORDS)
    }

    #[inline]
    fn locate(&self, point: Point) -> Option<(usize, u64)> {
        let bit = point.row() * self.size.stride() + point.column();
        self.size.contains(point).then_some((bit / 64, 1 << (bit % 64)))
    }
}

#[inline]
const fn row_mask(size: Size) -> u32 {
    (1 << size.get()) - 1
}

macro_rules! set_operator {
    ($Operator:ident::$method:ident, $Assign:ident::$assign:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl $Assign for PointSet {
            #[inline]
            fn $assign(&mut self, other: Self) {
                assert!(self.size == other.size, "the sets come from boards of different sizes");
                for (word, $b) in self.words.iter_mut().zip(other.words) {
                    let $a = *word;
                    *word = $bits;
                }
            }
        }

        impl $Operator for PointSet {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                self.$assign(other);
                self
            }
        }
    };
}

set_operator!(BitAnd::bitand, BitAndAssign::bitand_assign, |a, b| a & b);
set_operator!(BitOr::bitor, BitOrAssign::bitor_assign, |a, b| a | b);
set_operator!(BitXor::bitxor, BitXorAssign::bitxor_assign, |a, b| a ^ b);
set_operator!(Sub::sub, SubAssign::sub_assign, |a, b| a & !b);

impl Not for PointSet {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::full(self.size) - self
    }
}

impl IntoIterator for PointSet {
    type Item = Point;
    type IntoIter = Points;

    fn into_iter(self) -> Points {
        self.iter()
    }
}

impl IntoIterator for &PointSet {
    type Item = Point;
    type IntoIter = Points;

    fn into_iter(self) -> Points {
        self.iter()
    }
}

/// The points' names, separated by spaces.
impl fmt::Display for PointSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for point in self {
            write!(f, "{separator}{point}")?;
            separator = " ";
        }
        Ok(())
    }
}

impl fmt::Debug for PointSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{self}}}")
    }
}

/// The points of a [`PointSet`], row by row from A1.
#[derive(Clone, Debug)]
pub struct Points {
    rest: PointSet,
    word: usize,
}

impl Iterator for Points {
    type Item = Point;

    #[inline]
    fn next(&mut self) -> Option<Point> {
        while *self.rest.words.get(self.word)? == 0 {
            self.word += 1;
        }
        let word = &mut self.rest.words[self.word];
        let bit = self.word * 64 + word.trailing_zeros() as usize;
        *word &= *word - 1;
        let stride = self.rest.size.stride();
        Some(Point::at(bit % stride, bit / stride))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.rest.len();
        (len, Some(len))
    }
}

impl ExactSizeIterator for Points {}
impl FusedIterator for Points {}
