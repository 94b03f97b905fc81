//! Bits to `bool`s. Masks and most observations are kept as bits, and writing them out is the largest part of a step.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use go_simd::Simd;

/// A step that writes more than this does not stay in the caches. Its stores then bypass them, which saves reading
/// each line from memory first.
const STREAMED_BYTES: usize = 8 << 20;

/// The `bool`s of one cache line. [`rows`] passes only those that start on a line.
type Line = [bool; 64];

#[derive(Clone, Copy)]
pub(crate) struct Unpacker {
    simd: Simd,
    streams: bool,
}

impl Unpacker {
    /// For steps that write so many `bytes` in all.
    pub(crate) fn new(simd: Simd, bytes: usize) -> Self {
        Self { simd, streams: bytes > STREAMED_BYTES }
    }

    /// Fills each `width` of `out` with the first bits of the next `width.div_ceil(64)` words.
    pub(crate) fn unpack(self, words: &[u64], out: &mut [bool], width: usize) {
        match (self.simd.isa(), self.streams) {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Simd` exists only if the CPU has its instruction set.
            (go_simd::Isa::Avx2, streams) => unsafe { avx2(words, out, width, streams) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Simd` exists only if the CPU has its instruction set, which is AVX-512 F and BW.
            (go_simd::Isa::Avx512, streams) => unsafe { avx512(words, out, width, streams) },
            _ => rows(words, out, width, portable),
        }
    }
}

/// Joins the rows' bits, and cuts them again at the cache lines of `out`, since a store that straddles two costs twice.
#[inline(always)]
fn rows(words: &[u64], out: &mut [bool], width: usize, unpack: impl Fn(u64, &mut Line)) {
    let skipped = out.as_ptr().addr() % 64;
    let (head, rest) = out.split_at_mut(out.len().min(64 - skipped));
    let (lines, tail) = rest.as_chunks_mut();
    let (mut head, mut lines) = (Some(head), lines.iter_mut());
    // The bits of the line in hand, and how many it has.
    let (mut pending, mut filled) = (0, skipped);
    let last_bits = (width - 1) % 64 + 1;
    // A closure would not be compiled for the caller's instruction set.
    macro_rules! emit {
        ($word:expr) => {
            if let Some(head) = head.take() {
                part($word >> skipped, head);
            } else if let Some(line) = lines.next() {
                unpack($word, line);
            }
        };
    }
    for row in words.chunks_exact(width.div_ceil(64)) {
        let Some((&last, whole)) = row.split_last() else { return };
        for &word in whole {
            emit!(pending | word << filled);
            pending = word >> 1 >> (63 - filled);
        }
        let last = last & u64::MAX >> (64 - last_bits);
        pending |= last << filled;
        if filled + last_bits >= 64 {
            emit!(pending);
            pending = last >> 1 >> (63 - filled);
        }
        filled = (filled + last_bits) % 64;
    }
    match head {
        Some(head) => part(pending >> skipped, head),
        None => part(pending, tail),
    }
}

/// Fills `out`, which is at most a line.
#[inline(never)]
fn part(word: u64, out: &mut [bool]) {
    let mut line = [false; 64];
    portable(word, &mut line);
    out.copy_from_slice(&line[..out.len()]);
}

#[inline(always)]
fn portable(word: u64, out: &mut Line) {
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
fn avx2(words: &[u64], out: &mut [bool], width: usize, streams: bool) {
    const ONES: i64 = 0x0101_0101_0101_0101;
    let own_bit = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
    rows(
        words,
        out,
        width,
        #[inline(always)]
        |word, out| {
            let word = _mm256_set1_epi64x(word as i64);
            for (out, first) in out.as_chunks_mut::<32>().0.iter_mut().zip([0, 4]) {
                let bytes = _mm256_setr_epi64x(
                    first * ONES,
                    (first + 1) * ONES,
                    (first + 2) * ONES,
                    (first + 3) * ONES,
                );
                let bits = _mm256_and_si256(_mm256_shuffle_epi8(word, bytes), own_bit);
                let (bools, out) =
                    (_mm256_min_epu8(bits, _mm256_set1_epi8(1)), out.as_mut_ptr().cast());
                // SAFETY: `out` is half of a `Line`, which `rows` aligns to 64 bytes, and each byte gets 0 or 1.
                // Nothing touches them before the fence.
                unsafe {
                    if streams {
                        _mm256_stream_si256(out, bools)
                    } else {
                        _mm256_store_si256(out, bools)
                    }
                };
            }
        },
    );
    if streams {
        _mm_sfence();
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw")]
fn avx512(words: &[u64], out: &mut [bool], width: usize, streams: bool) {
    rows(
        words,
        out,
        width,
        #[inline(always)]
        |word, out| {
            let (bools, out) = (_mm512_maskz_set1_epi8(word, 1), out.as_mut_ptr().cast());
            // SAFETY: `out` is a `Line`, which `rows` aligns to 64 bytes, and each byte gets 0 or 1. Nothing
            // touches them before the fence.
            unsafe {
                if streams {
                    _mm512_stream_si512(out, bools)
                } else {
                    _mm512_store_si512(out, bools)
                }
            };
        },
    );
    if streams {
        _mm_sfence();
    }
}
