//! The 512-bit register of AVX-512 F and BW, which every AVX-512 CPU since Skylake has.

use core::arch::x86_64::*;

use bytemuck::{cast, cast_mut, cast_ref};

use super::{InstructionSet, Register, intrinsics};

pub(crate) struct Avx512;

impl InstructionSet for Avx512 {
    type Register = __m512i;
}

#[target_feature(enable = "avx512f,avx512bw,popcnt")]
fn with_features(work: impl FnOnce()) {
    work();
}

impl Register for __m512i {
    type Elements = [u32; 16];

    #[inline(always)]
    fn elements(&self) -> &[u32; 16] {
        cast_ref(self)
    }

    #[inline(always)]
    fn elements_mut(&mut self) -> &mut [u32; 16] {
        cast_mut(self)
    }

    /// The compiler makes this one ternary-logic instruction, or a masked move.
    #[inline(always)]
    fn select_masked(self, set: Self, clear: Self) -> Self {
        clear.xor(self.and(set.xor(clear)))
    }

    intrinsics! {
        fn enter(work: impl FnOnce()) -> () { with_features(work) }
        fn splat_32(element: u32) -> Self { _mm512_set1_epi32(element as i32) }
        fn splat_64(element: u64) -> Self { _mm512_set1_epi64(element as i64) }
        fn splat_128(bytes: [u8; 16]) -> Self { _mm512_broadcast_i32x4(cast(bytes)) }
        fn and(self, other: Self) -> Self { _mm512_and_si512(self, other) }
        fn or(self, other: Self) -> Self { _mm512_or_si512(self, other) }
        fn xor(self, other: Self) -> Self { _mm512_xor_si512(self, other) }
        fn add_32(self, other: Self) -> Self { _mm512_add_epi32(self, other) }
        fn add_64(self, other: Self) -> Self { _mm512_add_epi64(self, other) }
        fn sub_8(self, other: Self) -> Self { _mm512_sub_epi8(self, other) }
        fn sub_32(self, other: Self) -> Self { _mm512_sub_epi32(self, other) }
        fn sub_64(self, other: Self) -> Self { _mm512_sub_epi64(self, other) }
        fn mul_32(self, other: Self) -> Self { _mm512_mullo_epi32(self, other) }
        fn mul_64(self, other: Self) -> Self { _mm512_mul_epu32(self, other) }
        fn shl_32(self, bits: Self) -> Self { _mm512_sllv_epi32(self, bits) }
        fn shl_64(self, bits: Self) -> Self { _mm512_sllv_epi64(self, bits) }
        fn shr_32(self, bits: Self) -> Self { _mm512_srlv_epi32(self, bits) }
        fn shr_64(self, bits: Self) -> Self { _mm512_srlv_epi64(self, bits) }
        fn eq_8(self, other: Self) -> Self { _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(self, other)) }
        fn eq_32(self, other: Self) -> Self {
            _mm512_maskz_set1_epi32(_mm512_cmpeq_epi32_mask(self, other), -1)
        }
        fn eq_64(self, other: Self) -> Self {
            _mm512_maskz_set1_epi64(_mm512_cmpeq_epi64_mask(self, other), -1)
        }
        fn gt_32(self, other: Self) -> Self {
            _mm512_maskz_set1_epi32(_mm512_cmpgt_epi32_mask(self, other), -1)
        }
        fn gt_64(self, other: Self) -> Self {
            _mm512_maskz_set1_epi64(_mm512_cmpgt_epi64_mask(self, other), -1)
        }
        fn signs_32(self) -> u32 { _mm512_cmplt_epi32_mask(self, _mm512_setzero_si512()).into() }
        fn signs_64(self) -> u32 { _mm512_cmplt_epi64_mask(self, _mm512_setzero_si512()).into() }
        fn byte_sums_64(self) -> Self { _mm512_sad_epu8(self, _mm512_setzero_si512()) }
        fn shuffle_8(self, indices: Self) -> Self { _mm512_shuffle_epi8(self, indices) }
        fn select_8(self, set: Self, clear: Self) -> Self {
            _mm512_mask_blend_epi8(_mm512_movepi8_mask(self), clear, set)
        }
    }
}
