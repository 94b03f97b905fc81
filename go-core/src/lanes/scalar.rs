//! One lane, in an ordinary integer.

use super::Lanes;

macro_rules! one_lane {
    ($word:ty) => {
        impl Lanes for $word {
            type Word = Self;
            const COUNT: usize = 1;

            #[inline(always)]
            fn splat(word: u64) -> Self {
                word as Self
            }

            #[inline(always)]
            fn lane(&self, _index: usize) -> u64 {
                (*self).into()
            }

            #[inline(always)]
            fn set_lane(&mut self, _index: usize, word: u64) {
                *self = word as Self;
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                Self::from(self as u32).wrapping_mul(Self::from(other as u32))
            }

            #[inline(always)]
            fn shift_left(self, bits: u32) -> Self {
                self << bits
            }

            #[inline(always)]
            fn shift_right(self, bits: u32) -> Self {
                self >> bits
            }

            #[inline(always)]
            fn shift_left_by(self, bits: Self) -> Self {
                self << bits
            }

            #[inline(always)]
            fn shift_right_by(self, bits: Self) -> Self {
                self >> bits
            }

            #[inline(always)]
            fn is_zero(self) -> Self {
                Self::from(self == 0).wrapping_neg()
            }

            #[inline(always)]
            fn less_than(self, other: Self) -> Self {
                Self::from(self < other).wrapping_neg()
            }

            #[inline(always)]
            fn to_bits(self) -> u32 {
                self as u32 & 1
            }

            #[inline(always)]
            fn ones(self) -> Self {
                self.count_ones().into()
            }

            #[inline(always)]
            fn select(self, set: Self, clear: Self) -> Self {
                core::hint::select_unpredictable(self != 0, set, clear)
            }

            /// A binary search: it halves the field that holds the wanted bit until only that bit is left.
            #[inline(always)]
            fn nth_one(self, rank: Self) -> Self {
                // Shifting left by `above` leaves the bits below the field.
                let mut above = Self::BITS;
                for level in (0..Self::BITS.ilog2()).rev() {
                    let fewer = above - (1 << level);
                    let is_upper_half = (self << fewer).ones() <= rank;
                    above = core::hint::select_unpredictable(is_upper_half, fewer, above);
                }
                self & (1 << (Self::BITS - 1)) >> (above - 1)
            }
        }
    };
}

one_lane!(u32);
one_lane!(u64);
