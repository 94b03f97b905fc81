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
        }
    };
}

one_lane!(u32);
one_lane!(u64);
