//! The vectors of AVX2 and AVX-512.
//!
//! Each intrinsic is sound to call because a vector comes only from its instruction set's value, and that
//! comes only from a function that was compiled for the instruction set.

use std::arch::x86_64::*;
use std::ops::{Add, Div, Mul, Sub};

use super::vector::{GROUP, Line, Simd};
use crate::number::Number;

macro_rules! instruction_set {
    (
        $simd:ident($features:literal), $vector:ident($register:ty), parts $parts:literal, sums $sums:literal,
        rows $rows:literal, $splat:ident, $load:ident, $store:ident, $fma:ident, $max:ident, $min:ident,
        $to_bits:ident, $shift:ident, $from_bits:ident, $($operator:ident $method:ident $intrinsic:ident),+
    ) => {
        #[derive(Clone, Copy)]
        pub(super) struct $simd(());

        #[derive(Clone, Copy)]
        pub(super) struct $vector($register);

        impl $simd {
            #[inline]
            #[target_feature(enable = $features)]
            pub(super) fn new() -> Self {
                Self(())
            }
        }

        impl Simd for $simd {
            type Vector = $vector;
            const PARTS: usize = $parts;
            const SUMS: usize = $sums;
            const ROWS: usize = $rows;

            #[inline(always)]
            fn splat(self, value: f32) -> $vector {
                // SAFETY: `self` proves the instruction set.
                $vector(unsafe { $splat(value) })
            }

            #[inline(always)]
            fn load(self, line: &Line, part: usize) -> $vector {
                let lanes = &line.0.as_chunks::<{ GROUP / $parts }>().0[part];
                // SAFETY: `self` proves the instruction set, and `lanes` is as long as a vector.
                $vector(unsafe { $load(lanes.as_ptr()) })
            }

            #[inline(always)]
            fn store(self, line: &mut Line, part: usize, vector: $vector) {
                let lanes = &mut line.0.as_chunks_mut::<{ GROUP / $parts }>().0[part];
                // SAFETY: `self` proves the instruction set, and `lanes` is as long as a vector.
                unsafe { $store(lanes.as_mut_ptr(), vector.0) }
            }

            #[inline(always)]
            fn prefetch(self, address: *const Line) {
                // SAFETY: every x86-64 has the instruction, and it never faults.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
            }
        }

        impl Number for $vector {
            #[inline(always)]
            fn constant(self, value: f32) -> Self {
                $simd(()).splat(value)
            }

            #[inline(always)]
            fn fma(self, factor: Self, term: Self) -> Self {
                // SAFETY: `self` proves the instruction set.
                Self(unsafe { $fma(self.0, factor.0, term.0) })
            }

            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                // SAFETY: `self` proves the instruction set.
                Self(unsafe { $max(self.0, other.0) })
            }

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                // SAFETY: `self` proves the instruction set.
                Self(unsafe { $min(self.0, other.0) })
            }

            #[inline(always)]
            fn low_bits_as_exponent(self) -> Self {
                // SAFETY: `self` proves the instruction set.
                Self(unsafe { $from_bits($shift::<23>($to_bits(self.0))) })
            }
        }

        $(impl $operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` proves the instruction set.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        })+
    };
}

instruction_set! {
    Avx2("avx2,fma"), Ymm(__m256), parts 2, sums 12, rows 6,
    _mm256_set1_ps, _mm256_loadu_ps, _mm256_storeu_ps, _mm256_fmadd_ps, _mm256_max_ps, _mm256_min_ps,
    _mm256_castps_si256, _mm256_slli_epi32, _mm256_castsi256_ps,
    Add add _mm256_add_ps, Sub sub _mm256_sub_ps, Mul mul _mm256_mul_ps, Div div _mm256_div_ps
}

instruction_set! {
    Avx512("avx512f"), Zmm(__m512), parts 1, sums 27, rows 9,
    _mm512_set1_ps, _mm512_loadu_ps, _mm512_storeu_ps, _mm512_fmadd_ps, _mm512_max_ps, _mm512_min_ps,
    _mm512_castps_si512, _mm512_slli_epi32, _mm512_castsi512_ps,
    Add add _mm512_add_ps, Sub sub _mm512_sub_ps, Mul mul _mm512_mul_ps, Div div _mm512_div_ps
}
