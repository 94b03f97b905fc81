//! The 512-bit register of AVX-512 F and BW, which every AVX-512 CPU since Skylake has.

use core::arch::asm;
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

#[target_feature(enable = "avx512f,avx512bw,avx512vpopcntdq,popcnt")]
fn with_vpopcntdq(work: impl FnOnce()) {
    work();
}

/// Gives `value` back through no instruction. The compiler keeps such calls in the order in which they are written, where
/// it would otherwise finish one interleaved vector before it starts the next. Nor does it rewrite arithmetic across one.
#[inline]
#[target_feature(enable = "avx512f")]
fn in_order(mut value: __m512i) -> __m512i {
    // SAFETY: the template is only a comment.
    unsafe { asm!("/* {} */", inout(zmm_reg) value, options(nomem, nostack, preserves_flags)) };
    value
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

    intrinsics! {
        fn enter(work: impl FnOnce()) -> () { with_features(work) }
        fn enter_counting(work: impl FnOnce()) -> () { with_vpopcntdq(work) }
        fn ones_64(self) -> Self { _mm512_popcnt_epi64(self) }
        fn splat_32(element: u32) -> Self { _mm512_set1_epi32(element as i32) }
        fn splat_64(element: u64) -> Self { _mm512_set1_epi64(element as i64) }
        fn splat_128(bytes: [u8; 16]) -> Self { _mm512_broadcast_i32x4(cast(bytes)) }
        fn and(self, other: Self) -> Self { _mm512_and_si512(self, other) }
        fn or(self, other: Self) -> Self { _mm512_or_si512(self, other) }
        fn xor(self, other: Self) -> Self { _mm512_xor_si512(self, other) }
        fn or_and(self, first: Self, second: Self) -> Self {
            in_order(self.or(first.and(second)))
        }
        fn majority(self, second: Self, third: Self) -> Self {
            _mm512_ternarylogic_epi32::<0xe8>(self, second, third)
        }
        fn add_32(self, other: Self) -> Self { _mm512_add_epi32(self, other) }
        fn add_64(self, other: Self) -> Self { _mm512_add_epi64(self, other) }
        fn sub_8(self, other: Self) -> Self { _mm512_sub_epi8(self, other) }
        fn sub_32(self, other: Self) -> Self { _mm512_sub_epi32(self, other) }
        fn sub_64(self, other: Self) -> Self { _mm512_sub_epi64(self, other) }
        fn mul_32(self, other: Self) -> Self { _mm512_mullo_epi32(self, other) }
        fn mul_64(self, other: Self) -> Self { in_order(_mm512_mul_epu32(self, other)) }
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
        fn byte_distance_64(self, other: Self) -> Self { _mm512_sad_epu8(self, other) }
        fn shuffle_8(self, indices: Self) -> Self { _mm512_shuffle_epi8(self, indices) }
        fn select_32(self, set: Self, clear: Self) -> Self {
            _mm512_mask_blend_epi32(self.signs_32() as u16, clear, set)
        }
        fn select_64(self, set: Self, clear: Self) -> Self {
            _mm512_mask_blend_epi64(self.signs_64() as u8, clear, set)
        }
        fn select_8(self, set: Self, clear: Self) -> Self {
            _mm512_mask_blend_epi8(_mm512_movepi8_mask(self), clear, set)
        }
    }
}
