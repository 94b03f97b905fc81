//! Random numbers that depend only on a seed, a playout's index and a count of draws.

use crate::lanes::Lanes;
use crate::{Point, PointSet};

/// `2^64 / φ` and `2^32 / φ`, for the golden ratio φ. A counter with such a step visits every value.
const GOLDEN_64: u64 = 0x9e37_79b9_7f4a_7c15;
const GOLDEN_32: u32 = 0x9e37_79b9;

/// A draw is `(bits * bound) >> 23` for 23 random bits. With `bound <= 512` the product fits a `u32`.
const DRAW_BITS: u32 = 23;

/// The random numbers of one playout.
///
/// A draw is a keyed hash of a counter. Playout `index` therefore draws the same numbers in any
/// lane, thread or device, and no generator is ever shared or skipped ahead. The numbers are the
/// same within a release; a later release may change them.
///
/// ```
/// use go_core::Generator;
///
/// let (mut here, mut there) = (Generator::new(7, 1000), Generator::new(7, 1000));
/// assert_eq!(here.below(81), there.below(81));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator(pub(crate) Streams<u32>);

impl Generator {
    /// The largest bound of a draw.
    pub const MAX_BOUND: u32 = 1 << (32 - DRAW_BITS);

    /// The generator for playout `index` under `seed`.
    #[inline]
    pub const fn new(seed: u64, index: u64) -> Self {
        let bits = mix(mix(seed).wrapping_add(index.wrapping_add(1).wrapping_mul(GOLDEN_64)));
        Self(Streams { counter: bits as u32, key: (bits >> 32) as u32 })
    }

    /// Draws a number below `bound`, or 0 if `bound` is 0. The chance of each is within `2^-23` of
    /// `1 / bound`.
    ///
    /// # Panics
    ///
    /// If `bound` is over [`Self::MAX_BOUND`].
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        assert!(bound <= Self::MAX_BOUND, "the bound of a draw is at most 512");
        let draw = self.0.peek_below(bound);
        self.0.advance(u32::MAX);
        draw
    }

    /// Draws one of `points`, each with the same chance. An empty set gives `None`, and uses no draw.
    ///
    /// ```
    /// use go_core::{Generator, Position, Size};
    ///
    /// let legal = Position::new(Size::NINE).legal_points();
    /// assert!(Generator::new(7, 0).choose(legal).is_some_and(|point| legal.contains(point)));
    /// ```
    pub fn choose(&mut self, points: PointSet) -> Option<Point> {
        match points.len() {
            0 => None,
            count => points.iter().nth(self.below(count as u32) as usize),
        }
    }
}

/// A [`Generator`] in each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Streams<V> {
    pub(crate) counter: V,
    pub(crate) key: V,
}

impl<V: Lanes> Streams<V> {
    /// The next draw, without using it up. The multipliers are Chris Wellons's `lowbias32`.
    #[inline(always)]
    pub(crate) fn peek_below(&self, bound: V) -> V {
        let low = V::splat(u32::MAX.into());
        let bits = self.counter & low;
        let bits = (bits ^ bits.shift_right(16)).times(V::splat(0x7feb_352d)) & low;
        let bits = (bits ^ bits.shift_right(15) ^ self.key).times(V::splat(0x846c_a68b)) & low;
        bits.shift_right(32 - DRAW_BITS).times(bound).shift_right(DRAW_BITS)
    }

    /// Uses up a draw in the lanes of `mask`.
    #[inline(always)]
    pub(crate) fn advance(&mut self, mask: V) {
        self.counter = self.counter.plus(mask & V::splat(GOLDEN_32.into()));
    }
}

/// SplitMix64's finaliser: a bijection in which every output bit depends on every input bit.
/// [`Board::key`](crate::Board::key) is defined by it, so it must never change.
#[inline]
pub(crate) const fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
