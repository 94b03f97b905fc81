//! Finds the weights that a board selects.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;

use super::layout::{Layout, SMALL, Tuple, View, WALL};
use super::{Indices, downgrade};
use crate::{Board, line};

/// A tuple's hash is the high bits of `low half of its cells * HASH[0] + high half * HASH[1]`.
const HASH: [u32; 2] = [0x9e37_79b1, 0x85eb_ca6b];

/// For each tuple, writes the index among all the weights that each symmetry of `board` selects.
#[inline]
pub(crate) fn find(layout: &Layout, board: Board, indices: &mut [[u32; 8]]) {
    #[cfg(target_arch = "x86_64")]
    if avx2::try_find(&layout.0, board, indices) {
        return;
    }
    find_plainly(&layout.0, board, indices);
}

/// For each board, the sum of the weights that it selects.
#[inline]
pub(super) fn sum(layout: &Layout, weights: &[i16], boards: &[Board], sums: &mut [i32]) {
    #[cfg(target_arch = "x86_64")]
    if avx2::try_sum(&layout.0, weights, boards, sums) {
        return;
    }
    for (sum, &board) in sums.iter_mut().zip(boards) {
        *sum = sum_plainly(&layout.0, weights, board);
    }
}

fn sum_plainly(tuples: &[Tuple], weights: &[i16], board: Board) -> i32 {
    let mut indices = Indices::default();
    find_plainly(tuples, board, &mut indices);
    sum_at(weights, &indices[..tuples.len()])
}

#[inline(always)]
fn sum_at(weights: &[i16], indices: &[[u32; 8]]) -> i32 {
    let mut sum = 0;
    for eight in indices {
        for &index in eight {
            sum += i32::from(weights[index as usize]);
        }
    }
    sum
}

fn find_plainly(tuples: &[Tuple], board: Board, indices: &mut [[u32; 8]]) {
    let seen_as = |rank: fn(u8) -> u8| {
        symmetries(Board::from_ranks(downgrade(board).ranks().map(rank)).bits())
    };
    let (small, large) = (seen_as(|rank| rank.min(WALL)), seen_as(|rank| rank.max(SMALL)));
    let mut table = 0;
    for (tuple, indices) in tuples.iter().zip(indices) {
        *indices = if tuple.view == View::Small { small } else { large }.map(|bits| {
            let cells = bits & tuple.mask;
            let hash = (cells as u32)
                .wrapping_mul(HASH[0])
                .wrapping_add(((cells >> 32) as u32).wrapping_mul(HASH[1]));
            table + (hash >> (32 - tuple.bits))
        });
        table += 1 << tuple.bits;
    }
}

fn symmetries(bits: u64) -> [u64; 8] {
    let mirror = |bits: u64| {
        let bits = swap_neighbours(bits);
        (bits & 0x00ff_00ff_00ff_00ff) << 8 | bits >> 8 & 0x00ff_00ff_00ff_00ff
    };
    let half_turn = |bits: u64| swap_neighbours(bits).swap_bytes();
    let four = |bits| [bits, mirror(bits), half_turn(mirror(bits)), half_turn(bits)];
    bytemuck::must_cast([four(bits), four(line::transpose(bits))])
}

/// Swaps the two cells of each byte.
#[inline(always)]
fn swap_neighbours(bits: u64) -> u64 {
    (bits & 0x0f0f_0f0f_0f0f_0f0f) << 4 | bits >> 4 & 0x0f0f_0f0f_0f0f_0f0f
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::random::Random;

    fn layout(most_bits: u8) -> impl Strategy<Value = Layout> {
        let view = prop_oneof![Just(View::Small), Just(View::Large)];
        let tuple = (any::<u64>(), view, 1..=most_bits).prop_map(|(mask, view, bits)| Tuple {
            mask,
            view,
            bits,
        });
        vec(tuple, 1..=16).prop_map(Layout)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn the_kernel_finds_the_plain_indices(bits: u64, layout in layout(24)) {
            let (mut found, mut wanted) = ([[0; 8]; 16], [[0; 8]; 16]);
            find(&layout, Board::from_bits(bits), &mut found);
            find_plainly(&layout.0, Board::from_bits(bits), &mut wanted);
            prop_assert_eq!(found, wanted);
        }

        #[test]
        fn the_kernel_gives_the_plain_sums(boards in vec(any::<u64>().prop_map(Board::from_bits), 0..10), layout in layout(8), seed: u64) {
            let mut random = Random::new(seed);
            let weights = Vec::from_iter((0..layout.weights()).map(|_| random.below(1 << 16) as i16));
            let mut found = std::vec![0; boards.len()];
            sum(&layout, &weights, &boards, &mut found);
            prop_assert_eq!(found, Vec::from_iter(boards.iter().map(|&board| sum_plainly(&layout.0, &weights, board))));
        }
    }
}
