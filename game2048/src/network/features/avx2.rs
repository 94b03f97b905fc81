//! A tuple's eight symmetries at once, on AVX2.

use core::arch::x86_64::*;

use bytemuck::must_cast;

use super::{HASH, sum_at, swap_neighbours};
use crate::network::layout::{SMALL, Tuple, WALL};
use crate::network::{Indices, downgrade};
use crate::{Board, line};

/// Returns false, and does nothing, if the CPU lacks AVX2.
#[inline]
pub(super) fn try_find(tuples: &[Tuple], board: Board, indices: &mut [[u32; 8]]) -> bool {
    // SAFETY: the CPU has AVX2, which is all that the function needs.
    std::is_x86_feature_detected!("avx2").then(|| unsafe { find(tuples, board, indices) }).is_some()
}

/// Returns false, and does nothing, if the CPU lacks AVX2.
#[inline]
pub(super) fn try_sum(
    tuples: &[Tuple],
    weights: &[i16],
    boards: &[Board],
    sums: &mut [i32],
) -> bool {
    // SAFETY: the CPU has AVX2, which is all that the function needs.
    std::is_x86_feature_detected!("avx2")
        .then(|| unsafe { sum(tuples, weights, boards, sums) })
        .is_some()
}

#[target_feature(enable = "avx2")]
fn find(tuples: &[Tuple], board: Board, indices: &mut [[u32; 8]]) {
    let (views, mut table) = (views(board), 0);
    for (tuple, indices) in tuples.iter().zip(indices) {
        *indices = must_cast(_mm256_add_epi32(hashes(&views, tuple), splat(table)));
        table += 1 << tuple.bits;
    }
}

/// How many boards have their weights fetched together.
const GROUP: usize = 8;

/// Nearly all the time goes to cache misses. A load or a gather holds up the instructions behind it until its line
/// comes, and a prefetch does not, so far more misses overlap if every weight is prefetched first.
#[target_feature(enable = "avx2")]
fn sum(tuples: &[Tuple], weights: &[i16], boards: &[Board], sums: &mut [i32]) {
    // Most calls have few boards, and zeroing all 4 KB would take a twentieth of the search.
    let mut group = [const { None::<Indices> }; GROUP];
    for (boards, sums) in boards.chunks(GROUP).zip(sums.chunks_mut(GROUP)) {
        for (&board, indices) in boards.iter().zip(&mut group) {
            let indices = indices.get_or_insert_default();
            find(tuples, board, indices);
            for eight in &indices[..tuples.len()] {
                for &index in eight {
                    _mm_prefetch::<_MM_HINT_T0>(
                        weights.as_ptr().wrapping_add(index as usize).cast(),
                    );
                }
            }
        }
        for (indices, sum) in group.iter().flatten().zip(sums) {
            *sum = sum_at(weights, &indices[..tuples.len()]);
        }
    }
}

/// For each `View`, the low and the high 32 bits of the eight symmetries.
type Views = [[__m256i; 2]; 2];

#[inline]
#[target_feature(enable = "avx2")]
fn hashes(views: &Views, tuple: &Tuple) -> __m256i {
    let term = |half: usize| {
        let cells = _mm256_and_si256(
            views[tuple.view as usize][half],
            splat((tuple.mask >> (32 * half)) as u32),
        );
        _mm256_mullo_epi32(cells, splat(HASH[half]))
    };
    _mm256_srlv_epi32(_mm256_add_epi32(term(0), term(1)), splat(32 - u32::from(tuple.bits)))
}

/// Half of a vector holds a board in bytes 0 to 7, and the same with each byte's cells swapped in 8 to 15. These
/// shuffles make the low and the high 32 bits of four symmetries: as it is, mirrored, flipped, and both.
const HALVES: [[u8; 16]; 2] = [
    [0, 1, 2, 3, 9, 8, 11, 10, 6, 7, 4, 5, 15, 14, 13, 12],
    [4, 5, 6, 7, 13, 12, 15, 14, 2, 3, 0, 1, 11, 10, 9, 8],
];

#[inline]
#[target_feature(enable = "avx2")]
fn views(board: Board) -> Views {
    let board = downgrade(board).bits();
    let transposed = line::transpose(board);
    let boards: __m256i =
        must_cast([board, swap_neighbours(board), transposed, swap_neighbours(transposed)]);
    let cell = _mm256_set1_epi8(15);
    let (even, odd) =
        (_mm256_and_si256(boards, cell), _mm256_and_si256(_mm256_srli_epi16::<4>(boards), cell));
    let halves = |even, odd| {
        let seen = _mm256_or_si256(even, _mm256_slli_epi16::<4>(odd));
        [
            _mm256_shuffle_epi8(seen, must_cast([HALVES[0]; 2])),
            _mm256_shuffle_epi8(seen, must_cast([HALVES[1]; 2])),
        ]
    };
    let (wall, small) = (_mm256_set1_epi8(WALL as i8), _mm256_set1_epi8(SMALL as i8));
    [
        halves(_mm256_min_epi8(even, wall), _mm256_min_epi8(odd, wall)),
        halves(_mm256_max_epi8(even, small), _mm256_max_epi8(odd, small)),
    ]
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(word: u32) -> __m256i {
    _mm256_set1_epi32(word.cast_signed())
}
