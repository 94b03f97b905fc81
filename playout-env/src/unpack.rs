//! Bits to `bool`s. Masks and most observations are kept as bits, and writing them out is the largest part of a step.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use go_simd::{Isa, Simd};

/// A shorter row does not repay the extra store that aligns it.
const MIN_ALIGNED_WORDS: usize = 8;

/// Fills each `width` of `out` with the first bits of the next `width.div_ceil(64)` words.
pub(crate) fn unpack_rows(simd: Simd, words: &[u64], out: &mut [bool], width: usize) {
    match simd.isa() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `Simd` exists only if the CPU has its instruction set.
        Isa::Avx2 => unsafe { avx2(words, out, width) },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a `Simd` exists only if the CPU has its instruction set, which is AVX-512 F and BW.
        Isa::Avx512 => unsafe { avx512(words, out, width) },
        _ => rows(words, out, width, portable),
    }
}

/// A row's last word runs over into the next rows, which are written afterwards.
#[inline(always)]
fn rows(words: &[u64], out: &mut [bool], width: usize, unpack: impl Fn(u64, &mut [bool; 64])) {
    for (row, words) in words.chunks_exact(width.div_ceil(64)).enumerate() {
        let out = &mut out[row * width..];
        if words.len() >= MIN_ALIGNED_WORDS && out.len() >= 64 * (words.len() + 1) {
            // A store that straddles two cache lines costs as much as two.
            let skipped = out.as_ptr().addr().wrapping_neg() % 64;
            unpack(words[0], &mut out.as_chunks_mut().0[0]);
            let mut word = words[0];
            for (out, &next) in out[skipped..].as_chunks_mut().0.iter_mut().zip(&words[1..]) {
                unpack(word >> skipped | next << 1 << (63 - skipped), out);
                word = next;
            }
            unpack(word, &mut out.as_chunks_mut().0[words.len() - 1]);
            continue;
        }
        let (whole, rest) = out.as_chunks_mut();
        for (out, &word) in whole.iter_mut().zip(words) {
            unpack(word, out);
        }
        if let Some(&word) = words.get(whole.len()) {
            let mut last = [false; 64];
            unpack(word, &mut last);
            rest.copy_from_slice(&last[..rest.len()]);
        }
    }
}

#[inline(always)]
fn portable(word: u64, out: &mut [bool; 64]) {
    static BYTES: [[bool; 8]; 256] = {
        let (mut table, mut index) = ([[false; 8]; 256], 0);
        while index < 256 * 8 {
            table[index / 8][index % 8] = (index / 8) >> (index % 8) & 1 == 1;
            index += 1;
        }
        table
    };
    for (out, byte) in out.as_chunks_mut().0.iter_mut().zip(word.to_le_bytes()) {
        *out = BYTES[usize::from(byte)];
    }
}

/// Each byte of the result gets a copy of the byte that has its bit, and then keeps just that bit.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn avx2(words: &[u64], out: &mut [bool], width: usize) {
    const ONES: i64 = 0x0101_0101_0101_0101;
    let own_bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
    rows(words, out, width, |word, out| {
        let word = _mm256_set1_epi64x(word as i64);
        for (out, first) in out.as_chunks_mut::<32>().0.iter_mut().zip([0, 4]) {
            let bytes = _mm256_setr_epi64x(
                first * ONES,
                (first + 1) * ONES,
                (first + 2) * ONES,
                (first + 3) * ONES,
            );
            let bits = _mm256_and_si256(_mm256_shuffle_epi8(word, bytes), own_bit);
            let bools = _mm256_min_epu8(bits, _mm256_set1_epi8(1));
            // SAFETY: `out` has 32 bytes, and each gets 0 or 1.
            unsafe { _mm256_storeu_si256(out.as_mut_ptr().cast(), bools) };
        }
    });
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw")]
fn avx512(words: &[u64], out: &mut [bool], width: usize) {
    rows(words, out, width, |word, out| {
        // SAFETY: `out` has 64 bytes, and each gets 0 or 1.
        unsafe { _mm512_storeu_si512(out.as_mut_ptr().cast(), _mm512_maskz_set1_epi8(word, 1)) };
    });
}
