//! A bit for each of 512 games. It is the same on every CPU, and the compiler splits it into
//! whichever vectors the caller may use: one with AVX-512, two with AVX2, four with SSE2 or NEON.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::network::{Bits, Wire};

pub(super) const PARTS: usize = 8;
pub(crate) const LANES: u32 = 64 * PARTS as u32;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Word(pub(super) [u64; PARTS]);

impl Word {
    pub(super) const NONE: Self = Self([0; PARTS]);
    pub(super) const ALL: Self = Self([!0; PARTS]);

    /// Combines two words part by part. It is a plain loop, since a call that is not inlined would
    /// lose the caller's instruction set.
    #[inline(always)]
    pub(super) fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for part in 0..PARTS {
            self.0[part] = combine(self.0[part], other.0[part]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        let mut any = 0;
        for part in self.0 {
            any |= part;
        }
        any == 0
    }

    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        self.0.iter().map(|part| part.count_ones()).sum()
    }

    #[inline(always)]
    pub(super) fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn flip(&mut self, lane: usize) {
        self.0[lane / 64] ^= 1 << (lane % 64);
    }

    /// `yes` in these lanes, and `no` in the others.
    #[inline(always)]
    pub(super) fn blend(self, yes: Self, no: Self) -> Self {
        self & yes | !self & no
    }

    #[inline(always)]
    pub(super) fn lanes(self) -> impl Iterator<Item = usize> {
        (0..PARTS).flat_map(move |part| ones(self.0[part]).map(move |bit| 64 * part + bit))
    }
}

/// Call it in a simple loop over words to stop auto-vectorisation. With AVX-512 the compiler would
/// vectorise across eight words by gathers and scatters, which is far slower, but it leaves alone a
/// loop that has assembly in it. One call in `Word::zip` would cover every loop, but makes playouts
/// about 10% slower.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn keep_words_whole() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it has no instructions.
    unsafe {
        std::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}

/// The indices of the bits that are set.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

macro_rules! operator {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Word {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    )*};
}

operator!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Word {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

impl PartialEq for Word {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_empty()
    }
}

impl Bits for Word {
    #[inline(always)]
    fn read(slots: &[Self], wire: Wire) -> Self {
        slots[wire.node()] ^ Self([u64::from(wire.is_negated()).wrapping_neg(); PARTS])
    }
}
