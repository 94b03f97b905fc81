//! For those who write a backend: the lane trait, and the playout over it.
//!
//! A backend supplies vectors of 32-bit and of 64-bit words by implementing [`Lanes`]. This crate
//! packs a set of points into a few such vectors, gives each lane a game of its own, and
//! [plays](play) them all with the same instructions. `u32` and `u64` are the backend with one lane.
//!
//! A backend that brings its own threads, as a GPU does, gives each a [`SingleLane`] instead.

mod count;
mod interleaved;
mod layout;
mod planes;
mod scalar;

use core::ops::{BitAnd, BitOr, BitXor, Not};

// Earlier releases call `SingleLane` `Solo`.
pub use crate::playout::{
    LanePosition, MarkPlace, PackedEnding, PackedMarks, PackedPosition, SingleLane,
    SingleLane as Solo, SizeClass, play, play_moves,
};
pub(crate) use interleaved::{Interleaved, each_vector, interleave};
pub use layout::draw_order;
pub(crate) use layout::{Layout, Words};
pub(crate) use planes::{Planes, each_word, planes};

/// A word in each of [`COUNT`](Self::COUNT) lanes. Every operation works lane by lane, and
/// arithmetic wraps. A *mask* has all ones or all zeros in each lane.
///
/// Mark every method `#[inline(always)]`: the playout must become one function, inside
/// [`enter`](Self::enter). Any method that a later release adds will have a default.
pub trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// What one lane holds: `u32` or `u64`.
    type Word: Lanes<Word = Self::Word>;

    /// The number of lanes, from 1 to 16.
    const COUNT: usize;

    /// Calls `work` from a function of its own, which has any `#[target_feature]` that these lanes
    /// need.
    #[inline(never)]
    fn enter(work: impl FnOnce()) {
        work();
    }

    /// `word` in every lane, truncated to a lane's width.
    fn splat(word: u64) -> Self;

    /// The word in lane `index`, which is below [`COUNT`](Self::COUNT).
    fn lane(&self, index: usize) -> u64;

    /// Puts `word`, truncated to a lane's width, in lane `index`, which is below [`COUNT`](Self::COUNT).
    fn set_lane(&mut self, index: usize, word: u64);

    /// The sum.
    fn plus(self, other: Self) -> Self;

    /// The difference.
    fn minus(self, other: Self) -> Self;

    /// The product of the low 32 bits of each.
    fn times(self, other: Self) -> Self;

    /// Shifted towards the high bits, by less than the width of a word.
    fn shift_left(self, bits: u32) -> Self;

    /// Shifted towards the low bits, by less than the width of a word, with zeros coming in.
    fn shift_right(self, bits: u32) -> Self;

    /// The mask of lanes that hold 0.
    fn is_zero(self) -> Self;

    /// The mask of lanes that hold less than `other`. Both are below 2^31.
    fn less_than(self, other: Self) -> Self;

    /// For a mask: bit `i` is set if lane `i` is.
    fn to_bits(self) -> u32;

    /// For a mask: `set` where it is set, and `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        clear ^ (self & (set ^ clear))
    }

    /// `self | (first & second)`. The flood fills are long chains of these. A backend that has one instruction for it
    /// should keep the optimiser from regrouping them, which takes more.
    #[inline(always)]
    fn or_and(self, first: Self, second: Self) -> Self {
        self | (first & second)
    }

    /// The bits that are set in at least two of the three.
    #[inline(always)]
    fn majority(self, second: Self, third: Self) -> Self {
        (self & second) | (third & (self | second))
    }

    /// Each lane shifted towards the high bits by its lane of `bits`, which is less than the width.
    #[inline(always)]
    fn shift_left_by(mut self, bits: Self) -> Self {
        for level in 0..word_bits::<Self>().ilog2() {
            let stays = (bits & Self::splat(1 << level)).is_zero();
            self = stays.select(self, self.shift_left(1 << level));
        }
        self
    }

    /// Each lane shifted towards the low bits by its lane of `bits`, which is less than the width.
    #[inline(always)]
    fn shift_right_by(mut self, bits: Self) -> Self {
        for level in 0..word_bits::<Self>().ilog2() {
            let stays = (bits & Self::splat(1 << level)).is_zero();
            self = stays.select(self, self.shift_right(1 << level));
        }
        self
    }

    /// The population count: the number of set bits.
    #[inline(always)]
    fn ones(self) -> Self {
        count::ones(self)
    }

    /// Only the `rank`-th set bit, counting from 0 at the low end. `rank` is less than the number
    /// of set bits, except that a word of 0 with a rank of 0 gives 0.
    #[inline(always)]
    fn nth_one(self, rank: Self) -> Self {
        count::nth_one(self, rank)
    }
}

/// The width of a word.
pub(crate) const fn word_bits<V: Lanes>() -> u32 {
    8 * size_of::<V::Word>() as u32
}
