//! Sets of points in as few words as the board needs, so that reading a ladder stays in registers.

use core::array;
use core::ops::{BitAnd, BitOr, Sub};

use crate::{Point, PointSet, Size};

/// A set of points for tight loops. A [`PointSet`] has ten words at every size and knows its board. This has
/// `WORDS`, and knows none: two words hold boards up to 10x10, three up to 13x13, and six any board.
///
/// So neighbours include stray bits off the board, until they are intersected with a set of real points.
///
/// ```
/// use go_core::{Bitboard, Board, Color};
///
/// let board: Board = "X X O
///                     . X .
///                     . . O".parse()?;
/// let [black, empty] = [board.stones(Color::Black), board.empty_points()].each_ref().map(Bitboard::<2>::new);
/// let liberties = black.first().fill(black).neighbors() & empty;
/// assert_eq!(liberties.to_set(board.size()).to_string(), "B1 A2 C2");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bitboard<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Bitboard<WORDS> {
    /// A point is bit `row * STRIDE + column`. Each row ends in a spare bit, so the stride is the largest with
    /// `STRIDE * (STRIDE - 1) <= 64 * WORDS`.
    const STRIDE: usize = {
        assert!(1 <= WORDS && WORDS <= 6, "a bitboard has from one to six words");
        (256 * WORDS + 1).isqrt().div_ceil(2)
    };

    /// No points.
    pub const EMPTY: Self = Self([0; WORDS]);

    /// Whether the words are enough for a board of this `size`.
    pub const fn holds(size: Size) -> bool {
        size.get() < Self::STRIDE
    }

    /// The points of `set`.
    ///
    /// # Panics
    ///
    /// If the set is from a board that this cannot [hold](Self::holds).
    #[inline]
    pub fn new(set: &PointSet) -> Self {
        assert!(Self::holds(set.size()), "too few words for the board");
        let mut words = [0; WORDS];
        for row in 0..Self::STRIDE - 1 {
            let (bits, first) = (u64::from(set.row(row)), row * Self::STRIDE);
            words[first / 64] |= bits << (first % 64);
            if first % 64 + Self::STRIDE > 64 {
                words[first / 64 + 1] |= bits >> (64 - first % 64);
            }
        }
        Self(words)
    }

    /// Just `point`, which must be on a board that this [holds](Self::holds).
    #[inline]
    pub fn point(point: Point) -> Self {
        let bit = point.row() * Self::STRIDE + point.column();
        Self(array::from_fn(|word| u64::from(word == bit / 64) << (bit % 64)))
    }

    /// The members that are on a board of `size`, which this must [hold](Self::holds).
    #[inline]
    pub fn to_set(self, size: Size) -> PointSet {
        PointSet::from_rows(size, |row| {
            let word = row * Self::STRIDE / 64;
            let pair = u128::from(self.word(word + 1)) << 64 | u128::from(self.word(word));
            (pair >> (row * Self::STRIDE % 64)) as u32
        })
    }

    #[inline(always)]
    fn word(&self, word: usize) -> u64 {
        self.0.get(word).copied().unwrap_or(0)
    }

    /// Whether it has no members.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The first member alone, row by row from A1, or nothing.
    #[inline(always)]
    pub fn first(self) -> Self {
        let mut wanted = u64::MAX;
        Self(self.0.map(|word| {
            let lowest = word & word.wrapping_neg() & wanted;
            wanted = if word == 0 { wanted } else { 0 };
            lowest
        }))
    }

    /// Whether it has `count` members or more. It takes a step for each.
    #[inline(always)]
    pub fn has_at_least(self, count: usize) -> bool {
        count == 0 || !(1..count).fold(self, |rest, _| rest - rest.first()).is_empty()
    }

    /// The number of members, or `most` if there are more.
    #[inline(always)]
    pub fn count_up_to(self, most: usize) -> usize {
        self.singles().take(most).count()
    }

    /// Each member alone, row by row from A1.
    #[inline(always)]
    pub fn singles(mut self) -> impl Iterator<Item = Self> {
        core::iter::from_fn(move || {
            let first = self.first();
            self = self - first;
            (!first.is_empty()).then_some(first)
        })
    }

    /// Calls `visit` with each member, row by row from A1. There must be no stray bits.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(Point)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                let bit = 64 * word + bits.trailing_zeros() as usize;
                if let Some(point) = Point::new(bit % Self::STRIDE, bit / Self::STRIDE) {
                    visit(point);
                }
                bits &= bits - 1;
            }
        }
    }

    /// The set moved one step in each direction.
    #[inline(always)]
    fn steps(self) -> [Self; 4] {
        let up = |by: usize| {
            Self(array::from_fn(|w| self.0[w] << by | self.word(w.wrapping_sub(1)) >> (64 - by)))
        };
        let down =
            |by: usize| Self(array::from_fn(|w| self.0[w] >> by | self.word(w + 1) << (64 - by)));
        [up(1), down(1), up(Self::STRIDE), down(Self::STRIDE)]
    }

    /// The points beside a member, with stray bits.
    #[inline(always)]
    pub fn neighbors(self) -> Self {
        let [a, b, c, d] = self.steps();
        a | b | c | d
    }

    /// The points beside at least one, two, three and four members, with stray bits.
    #[inline(always)]
    pub fn neighbor_counts(self) -> [Self; 4] {
        let [a, b, c, d] = self.steps();
        let (either, both) = ([a | b, c | d], [a & b, c & d]);
        [
            either[0] | either[1],
            both[0] | both[1] | either[0] & either[1],
            both[0] & either[1] | both[1] & either[0],
            both[0] & both[1],
        ]
    }

    /// The points of `within` that are joined, through `within`, to a member.
    #[inline(always)]
    pub fn fill(self, within: Self) -> Self {
        let mut filled = self & within;
        loop {
            let added = (filled.neighbors() & within) - filled;
            if added.is_empty() {
                return filled;
            }
            filled = filled | added;
        }
    }
}

macro_rules! operator {
    ($Operator:ident::$method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl<const WORDS: usize> $Operator for Bitboard<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(array::from_fn(|word| {
                    let ($a, $b) = (self.0[word], other.0[word]);
                    $bits
                }))
            }
        }
    };
}

operator!(BitAnd::bitand, |a, b| a & b);
operator!(BitOr::bitor, |a, b| a | b);
operator!(Sub::sub, |a, b| a & !b);
