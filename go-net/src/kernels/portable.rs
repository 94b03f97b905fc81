//! Vectors as plain arrays, which the compiler maps to whatever the target always has.

use std::ops::{Add, Div, Mul, Sub};

use super::vector::{Line, Simd};
use crate::number::Number;

const LANES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[derive(Clone, Copy)]
pub(super) struct Lanes([f32; LANES]);

impl Simd for Portable {
    type Vector = Lanes;
    const PARTS: usize = 2;
    // NEON has 32 registers of four lanes.
    const SUMS: usize = 10;
    const ROWS: usize = 5;

    #[inline(always)]
    fn splat(self, value: f32) -> Lanes {
        Lanes([value; LANES])
    }

    #[inline(always)]
    fn load(self, line: &Line, part: usize) -> Lanes {
        Lanes(line.0.as_chunks().0[part])
    }

    #[inline(always)]
    fn store(self, line: &mut Line, part: usize, vector: Lanes) {
        line.0.as_chunks_mut().0[part] = vector.0;
    }
}

impl Lanes {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        Self(std::array::from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Number for Lanes {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self([value; LANES])
    }

    #[cfg_attr(not(all(target_arch = "x86_64", not(target_feature = "fma"))), inline(always))]
    #[cfg_attr(all(target_arch = "x86_64", not(target_feature = "fma")), inline(never))]
    fn fma(self, factor: Self, term: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane].fma(factor.0[lane], term.0[lane])))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.zip(other, f32::greater)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.zip(other, f32::lesser)
    }

    #[inline(always)]
    fn low_bits_as_exponent(self) -> Self {
        Self(self.0.map(f32::low_bits_as_exponent))
    }
}
