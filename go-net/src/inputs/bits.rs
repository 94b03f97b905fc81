//! Sets of points in as few words as the board needs, so that reading a ladder stays in registers.

use std::array;
use std::ops::{BitAnd, BitOr, Sub};

use go_core::{Point, PointSet, Size};

/// A point is bit `row * STRIDE + column`. The stride exceeds the side, so a row ends in a spare bit.
#[derive(Clone, Copy)]
pub(super) struct Bits<const WORDS: usize, const STRIDE: usize>([u64; WORDS]);

impl<const WORDS: usize, const STRIDE: usize> Bits<WORDS, STRIDE> {
    pub(super) const NONE: Self = Self([0; WORDS]);

    #[inline]
    pub(super) fn new(set: &PointSet) -> Self {
        let mut words = [0; WORDS];
        for row in 0..set.size().get() {
            let (word, shift) = (row * STRIDE / 64, row * STRIDE % 64);
            let spread = u128::from(set.row(row)) << shift;
            words[word] |= spread as u64;
            if let Some(next) = words.get_mut(word + 1) {
                *next |= (spread >> 64) as u64;
            }
        }
        Self(words)
    }

    #[inline]
    pub(super) fn point(point: Point) -> Self {
        let bit = point.row() * STRIDE + point.column();
        Self(array::from_fn(|word| u64::from(word == bit / 64) << (bit % 64)))
    }

    #[inline]
    pub(super) fn to_set(self, size: Size) -> PointSet {
        PointSet::from_rows(size, |row| {
            let word = row * STRIDE / 64;
            let pair = u128::from(self.word(word + 1)) << 64 | u128::from(self.word(word));
            (pair >> (row * STRIDE % 64)) as u32
        })
    }

    #[inline(always)]
    fn word(&self, word: usize) -> u64 {
        self.0.get(word).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The lowest member alone, or nothing.
    #[inline(always)]
    pub(super) fn first(self) -> Self {
        let mut wanted = u64::MAX;
        Self(self.0.map(|word| {
            let lowest = word & word.wrapping_neg() & wanted;
            wanted = if word == 0 { wanted } else { 0 };
            lowest
        }))
    }

    #[inline(always)]
    pub(super) fn has_at_least(self, count: usize) -> bool {
        !(1..count).fold(self, |rest, _| rest - rest.first()).is_empty()
    }

    /// Each member alone.
    #[inline(always)]
    pub(super) fn singles(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let first = self.first();
            self = self - first;
            (!first.is_empty()).then_some(first)
        })
    }

    /// The set moved one step in each direction. Bits may stray off the board.
    #[inline(always)]
    fn steps(self) -> [Self; 4] {
        let up = |by: usize| {
            Self(array::from_fn(|w| self.0[w] << by | self.word(w.wrapping_sub(1)) >> (64 - by)))
        };
        let down =
            |by: usize| Self(array::from_fn(|w| self.0[w] >> by | self.word(w + 1) << (64 - by)));
        [up(1), down(1), up(STRIDE), down(STRIDE)]
    }

    /// The points beside a member, with stray bits off the board.
    #[inline(always)]
    pub(super) fn neighbors(self) -> Self {
        let [a, b, c, d] = self.steps();
        a | b | c | d
    }

    /// The points beside at least one, two, three and four members, with stray bits off the board.
    #[inline(always)]
    pub(super) fn neighbor_counts(self) -> [Self; 4] {
        let [a, b, c, d] = self.steps();
        let (either, both) = ([a | b, c | d], [a & b, c & d]);
        [
            either[0] | either[1],
            both[0] | both[1] | either[0] & either[1],
            both[0] & either[1] | both[1] & either[0],
            both[0] & both[1],
        ]
    }

    /// The members and all that is joined to them through `within`, and then the neighbours of those.
    #[inline(always)]
    pub(super) fn fill(mut self, within: Self) -> (Self, Self) {
        loop {
            let beside = self.neighbors();
            let added = (beside & within) - self;
            if added.is_empty() {
                return (self, beside);
            }
            self = self | added;
        }
    }
}

macro_rules! operator {
    ($Operator:ident::$method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl<const WORDS: usize, const STRIDE: usize> $Operator for Bits<WORDS, STRIDE> {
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
