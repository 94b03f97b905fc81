//! The last ply, where most of a search's slides are.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;

/// Over the empty cells, the sum of the best heuristic that a slide reaches after `rank` falls
/// there. Where that is negative or no slide is legal, the cell adds 0.
#[inline(always)]
pub(crate) fn sum_of_best(board: u64, rank: u16) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(sum) = avx2::try_sum_of_best(board, rank) {
        return sum;
    }
    portable::sum_of_best(board, rank)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::{Board, Direction, Spawn};

    fn plain(board: Board, spawn: Spawn) -> i32 {
        let best = |spawned: Board| {
            let slides = Direction::ALL.into_iter().filter_map(|way| spawned.slide(way));
            slides.map(|slid| slid.heuristic().0).fold(0, i32::max)
        };
        (0..16).filter_map(|cell| board.with_spawn(cell, spawn)).map(best).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 50_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        /// A search meets boards that have just slid, where many slides are illegal.
        #[test]
        fn both_kernels_equal_the_plain_sum(
            cells: [(u8, u8); 16], density: u8, kinds in 1..=15_u8, giants in 0..32_u8, way in 0..6_usize,
        ) {
            let rank = |(roll, kind): (u8, u8)| match roll {
                _ if roll > density => 0,
                _ if roll < giants => 15 - kind % 3,
                _ => 1 + kind % kinds,
            };
            let board = Board::from_bits(cells.iter().fold(0, |bits, &cell| bits << 4 | u64::from(rank(cell))));
            let board = Direction::ALL.get(way).and_then(|&way| board.slide(way)).unwrap_or(board);
            for spawn in [Spawn::Two, Spawn::Four] {
                let wanted = plain(board, spawn);
                prop_assert_eq!(super::portable::sum_of_best(board.bits(), spawn as u16), wanted);
                prop_assert_eq!(super::sum_of_best(board.bits(), spawn as u16), wanted);
            }
        }
    }
}
