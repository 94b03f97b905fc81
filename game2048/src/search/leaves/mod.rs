//! The last ply, where most of a search's slides are.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;

/// The sum over empty cells of the best heuristic that a slide reaches after `rank` spawns there. A
/// cell adds 0 if that value is negative or no slide is legal.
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
            let slides =
                Direction::ALL.into_iter().filter_map(|direction| spawned.slide(direction));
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
            cells: [(u8, u8); 16], density: u8, kinds in 1..=15_u8, giants in 0..32_u8, direction in 0..6_usize,
        ) {
            let rank = |(roll, kind): (u8, u8)| match roll {
                _ if roll > density => 0,
                _ if roll < giants => 15 - kind % 3,
                _ => 1 + kind % kinds,
            };
            let board = Board::from_bits(cells.iter().fold(0, |bits, &cell| bits << 4 | u64::from(rank(cell))));
            let board = Direction::ALL.get(direction).and_then(|&direction| board.slide(direction)).unwrap_or(board);
            for spawn in [Spawn::Two, Spawn::Four] {
                let wanted = plain(board, spawn);
                prop_assert_eq!(super::portable::sum_of_best(board.bits(), spawn as u16), wanted);
                prop_assert_eq!(super::sum_of_best(board.bits(), spawn as u16), wanted);
            }
        }
    }
}
