//! Several vectors that act as one wider one.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use super::Lanes;

/// Each operation is done on each of `N` vectors in turn, for `N` up to 4. Much of a step is a single chain of
/// dependent instructions, and a CPU looks too short a way ahead to overlap two chains unless they alternate.
#[derive(Clone, Copy)]
pub(crate) struct Interleaved<V, const N: usize>(pub(crate) [V; N]);

/// Runs `$body` for each of the `N` vectors. A loop would leave the optimiser far more to do.
macro_rules! each_vector {
    (|$vector:ident| $body:expr) => {
        each_vector!(@ $vector, $body, 0 1 2 3)
    };
    (@ $vector:ident, $body:expr, $($index:literal)*) => {{
        const { assert!(N <= 4) };
        $(if const { $index < N } {
            let $vector: usize = $index;
            $body;
        })*
    }};
}

/// Builds an [`Interleaved`] from a formula for each vector.
macro_rules! interleave {
    (|$vector:ident| $formula:expr) => {{
        let mut vectors = [V::splat(0); N];
        each_vector!(|$vector| vectors[$vector] = $formula);
        Interleaved(vectors)
    }};
}

pub(crate) use {each_vector, interleave};

macro_rules! lane_by_lane {
    ($($method:ident($($other:ident),*)),*) => {$(
        #[inline(always)]
        fn $method(mut self $(, $other: Self)*) -> Self {
            each_vector!(|k| self.0[k] = self.0[k].$method($($other.0[k]),*));
            self
        }
    )*};
}

impl<V: Lanes, const N: usize> Lanes for Interleaved<V, N> {
    type Word = V::Word;
    const COUNT: usize = N * V::COUNT;

    #[inline(always)]
    fn enter(work: impl FnOnce()) {
        V::enter(work);
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self([V::splat(word); N])
    }

    #[inline(always)]
    fn lane(&self, index: usize) -> u64 {
        self.0[index / V::COUNT % N].lane(index % V::COUNT)
    }

    #[inline(always)]
    fn set_lane(&mut self, index: usize, word: u64) {
        self.0[index / V::COUNT % N].set_lane(index % V::COUNT, word);
    }

    #[inline(always)]
    fn shift_left(mut self, bits: u32) -> Self {
        each_vector!(|k| self.0[k] = self.0[k].shift_left(bits));
        self
    }

    #[inline(always)]
    fn shift_right(mut self, bits: u32) -> Self {
        each_vector!(|k| self.0[k] = self.0[k].shift_right(bits));
        self
    }

    #[inline(always)]
    fn to_bits(self) -> u32 {
        const { assert!(Self::COUNT <= 32) };
        let mut bits = 0;
        each_vector!(|k| bits |= self.0[k].to_bits() << (k * V::COUNT));
        bits
    }

    lane_by_lane!(plus(other), minus(other), times(other), is_zero(), less_than(other));
    lane_by_lane!(select(set, clear), or_and(first, second), majority(second, third));
    lane_by_lane!(shift_left_by(bits), shift_right_by(bits), ones(), nth_one(rank));
}

macro_rules! bitwise {
    ($($Operator:ident::$method:ident($($other:ident)?)),*) => {$(
        impl<V: Lanes, const N: usize> $Operator for Interleaved<V, N> {
            type Output = Self;

            lane_by_lane!($method($($other)?));
        }
    )*};
}

bitwise!(BitAnd::bitand(other), BitOr::bitor(other), BitXor::bitxor(other), Not::not());
