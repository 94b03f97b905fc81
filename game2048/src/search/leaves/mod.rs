//! The heuristic's last ply, where most of a search's slides are.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;

/// The sum over empty cells of the best heuristic that a slide reaches after `rank` spawns there. A
/// cell adds at least `floor`, which is not negative, or 0 if no slide is legal.
#[inline(always)]
pub(crate) fn sum_of_best(board: u64, rank: u16, floor: i32) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(sum) = avx2::try_sum_of_best(board, rank, floor) {
        return sum;
    }
    portable::sum_of_best(board, rank, floor)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::heuristic::{LIVE_FLOOR, board_value};
    use crate::{Board, Direction, Spawn};

    fn plain(board: Board, spawn: Spawn, floor: i32) -> i32 {
        let best = |spawned: Board| {
            let slides =
                Direction::ALL.into_iter().filter_map(|direction| spawned.slide(direction));
            slides.map(|slid| board_value(slid.bits()).max(floor)).fold(0, i32::max)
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
            floor in prop_oneof![Just(0), Just(LIVE_FLOOR)],
        ) {
            let rank = |(roll, kind): (u8, u8)| match roll {
                _ if roll > density => 0,
                _ if roll < giants => 15 - kind % 3,
                _ => 1 + kind % kinds,
            };
            let board = Board::from_bits(cells.iter().fold(0, |bits, &cell| bits << 4 | u64::from(rank(cell))));
            let board = Direction::ALL.get(direction).and_then(|&direction| board.slide(direction)).unwrap_or(board);
            for spawn in [Spawn::Two, Spawn::Four] {
                let wanted = plain(board, spawn, floor);
                prop_assert_eq!(super::portable::sum_of_best(board.bits(), spawn as u16, floor), wanted);
                prop_assert_eq!(super::sum_of_best(board.bits(), spawn as u16, floor), wanted);
            }
        }
    }
}
