//! The 256-bit register of AVX2.

use core::arch::x86_64::*;

use bytemuck::{cast, cast_mut, cast_ref};

use super::{InstructionSet, Register, intrinsics};

pub(crate) struct Avx2;

impl InstructionSet for Avx2 {
    type Register = __m256i;
}

#[target_feature(enable = "avx2,popcnt")]
fn with_features(work: impl FnOnce()) {
    work();
}

impl Register for __m256i {
    type Elements = [u32; 8];

    #[inline(always)]
    fn elements(&self) -> &[u32; 8] {
        cast_ref(self)
    }

    #[inline(always)]
    fn elements_mut(&mut self) -> &mut [u32; 8] {
        cast_mut(self)
    }

    #[inline(always)]
    fn majority(self, second: Self, third: Self) -> Self {
        self.and(second).or(third.and(self.or(second)))
    }

    #[inline(always)]
    fn or_and(self, first: Self, second: Self) -> Self {
        self.or(first.and(second))
    }

    intrinsics! {
        fn enter(work: impl FnOnce()) -> () { with_features(work) }
        fn splat_32(element: u32) -> Self { _mm256_set1_epi32(element as i32) }
        fn splat_64(element: u64) -> Self { _mm256_set1_epi64x(element as i64) }
        fn splat_128(bytes: [u8; 16]) -> Self { _mm256_broadcastsi128_si256(cast(bytes)) }
        fn and(self, other: Self) -> Self { _mm256_and_si256(self, other) }
        fn or(self, other: Self) -> Self { _mm256_or_si256(self, other) }
        fn xor(self, other: Self) -> Self { _mm256_xor_si256(self, other) }
        fn add_32(self, other: Self) -> Self { _mm256_add_epi32(self, other) }
        fn add_64(self, other: Self) -> Self { _mm256_add_epi64(self, other) }
        fn sub_8(self, other: Self) -> Self { _mm256_sub_epi8(self, other) }
        fn sub_32(self, other: Self) -> Self { _mm256_sub_epi32(self, other) }
        fn sub_64(self, other: Self) -> Self { _mm256_sub_epi64(self, other) }
        fn mul_32(self, other: Self) -> Self { _mm256_mullo_epi32(self, other) }
        fn mul_64(self, other: Self) -> Self { _mm256_mul_epu32(self, other) }
        fn shl_32(self, bits: Self) -> Self { _mm256_sllv_epi32(self, bits) }
        fn shl_64(self, bits: Self) -> Self { _mm256_sllv_epi64(self, bits) }
        fn shr_32(self, bits: Self) -> Self { _mm256_srlv_epi32(self, bits) }
        fn shr_64(self, bits: Self) -> Self { _mm256_srlv_epi64(self, bits) }
        fn eq_8(self, other: Self) -> Self { _mm256_cmpeq_epi8(self, other) }
        fn eq_32(self, other: Self) -> Self { _mm256_cmpeq_epi32(self, other) }
        fn eq_64(self, other: Self) -> Self { _mm256_cmpeq_epi64(self, other) }
        fn gt_32(self, other: Self) -> Self { _mm256_cmpgt_epi32(self, other) }
        fn gt_64(self, other: Self) -> Self { _mm256_cmpgt_epi64(self, other) }
        fn signs_32(self) -> u32 { _mm256_movemask_ps(_mm256_castsi256_ps(self)) as u32 }
        fn signs_64(self) -> u32 { _mm256_movemask_pd(_mm256_castsi256_pd(self)) as u32 }
        fn byte_distance_64(self, other: Self) -> Self { _mm256_sad_epu8(self, other) }
        fn shuffle_8(self, indices: Self) -> Self { _mm256_shuffle_epi8(self, indices) }
        fn select_32(self, set: Self, clear: Self) -> Self { _mm256_blendv_epi8(clear, set, self) }
        fn select_64(self, set: Self, clear: Self) -> Self { _mm256_blendv_epi8(clear, set, self) }
        fn select_8(self, set: Self, clear: Self) -> Self { _mm256_blendv_epi8(clear, set, self) }
    }
}
