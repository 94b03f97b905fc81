//! A tuple's eight symmetries at once, on AVX2.

use core::arch::x86_64::*;

use bytemuck::must_cast;

use super::{HASH, swap_neighbours};
use crate::network::downgrade;
use crate::network::layout::{SMALL, Tuple, WALL};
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

/// How many boards go through the tables together, so that their cache misses overlap.
const GROUP: usize = 4;

#[target_feature(enable = "avx2")]
fn sum(tuples: &[Tuple], weights: &[i16], boards: &[Board], sums: &mut [i32]) {
    for (boards, sums) in boards.chunks(GROUP).zip(sums.chunks_mut(GROUP)) {
        let mut all_views = [[[splat(0); 2]; 2]; GROUP];
        for (own, &board) in all_views.iter_mut().zip(boards) {
            *own = views(board);
        }
        let (mut lanes, mut rest) = ([splat(0); GROUP], weights);
        for tuple in tuples {
            let table = rest.split_off(..1_usize << tuple.bits).expect("the tables lie end to end");
            for (lanes, views) in lanes.iter_mut().zip(&all_views[..boards.len()]) {
                *lanes = _mm256_add_epi32(*lanes, gather(table, hashes(views, tuple)));
            }
        }
        for (sum, lanes) in sums.iter_mut().zip(lanes) {
            *sum = must_cast::<_, [i32; 8]>(lanes).iter().sum();
        }
    }
}

/// The weights at eight indices. A gather reads 32 bits, so it takes the pair that holds each, and then keeps one.
#[inline]
#[target_feature(enable = "avx2")]
fn gather(table: &[i16], indices: __m256i) -> __m256i {
    let last_pair =
        i32::try_from(table.len() / 2).ok().and_then(|pairs| pairs.cast_unsigned().checked_sub(1));
    let pairs = _mm256_min_epu32(
        _mm256_srli_epi32::<1>(indices),
        splat(last_pair.expect("a table has a pair")),
    );
    // SAFETY: each lane is at most the index of the table's last whole pair, which is not negative as an `i32`.
    let pairs = unsafe { _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), pairs) };
    let to_high_half = _mm256_andnot_si256(_mm256_slli_epi32::<4>(indices), splat(16));
    _mm256_srai_epi32::<16>(_mm256_sllv_epi32(pairs, to_high_half))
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
