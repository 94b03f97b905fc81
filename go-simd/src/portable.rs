//! Lanes on the `wide` crate, which picks its instructions when it is compiled.

use core::ops::{BitAnd, BitOr, BitXor, Not, Range};

use go_core::lanes::{self, LanePosition, Lanes};
use go_core::{Batch, Move, Playout};
use wide::{u32x4, u64x2};

pub(crate) fn play(
    batch: &Batch<'_>,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    lanes::play::<Portable<u32x4>, Portable<u64x2>>(batch, parts, visit);
}

#[inline]
pub(crate) fn play_moves(positions: &mut [LanePosition], moves: &[Move]) {
    lanes::play_moves::<Portable<u32x4>, Portable<u64x2>>(positions, moves);
}

/// 128 bits, which is one register of SSE2 or NEON. Wider types would only spill.
#[derive(Clone, Copy)]
struct Portable<V>(V);

macro_rules! portable_lanes {
    ($vector:ty, $word:ty) => {
        impl Lanes for Portable<$vector> {
            type Word = $word;
            const COUNT: usize = size_of::<$vector>() / size_of::<$word>();

            #[inline(always)]
            fn splat(word: u64) -> Self {
                Self(<$vector>::splat(word as $word))
            }

            #[inline(always)]
            fn lane(&self, index: usize) -> u64 {
                self.0.as_array()[index].into()
            }

            #[inline(always)]
            fn set_lane(&mut self, index: usize, word: u64) {
                self.0.as_mut_array()[index] = word as $word;
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                Self(self.0 + other.0)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                Self(self.0 - other.0)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                let low = Self::splat(u32::MAX.into());
                Self((self & low).0 * (other & low).0)
            }

            #[inline(always)]
            fn shift_left(self, bits: u32) -> Self {
                Self(self.0 << bits)
            }

            #[inline(always)]
            fn shift_right(self, bits: u32) -> Self {
                Self(self.0 >> bits)
            }

            #[inline(always)]
            fn is_zero(self) -> Self {
                Self(self.0.simd_eq(<$vector>::splat(0)))
            }

            /// Takes the sign of `self - other`, since SSE2 compares neither unsigned nor 64-bit words.
            #[inline(always)]
            fn less_than(self, other: Self) -> Self {
                Self::splat(0).minus(self.minus(other).shift_right(<$word>::BITS - 1))
            }

            #[inline(always)]
            fn to_bits(self) -> u32 {
                self.0.to_bitmask()
            }
        }
    };
}

portable_lanes!(u32x4, u32);
portable_lanes!(u64x2, u64);

macro_rules! bitwise {
    ($($Operator:ident::$method:ident($($other:ident)?)),*) => {$(
        impl<V: $Operator<Output = V>> $Operator for Portable<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self $(, $other: Self)?) -> Self {
                Self(self.0.$method($($other.0)?))
            }
        }
    )*};
}

bitwise!(BitAnd::bitand(other), BitOr::bitor(other), BitXor::bitxor(other), Not::not());
