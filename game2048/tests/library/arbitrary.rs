//! Arbitrary boards, and the seeded configuration that tries them.

use game2048::{Board, FourOdds};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override it.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(2048);
    }
    config
}

/// From empty to full, and from tiles that mostly merge to any up to 32768.
pub(crate) fn board() -> impl Strategy<Value = Board> {
    let ranks = prop_oneof![3 => Just(1), 1 => 1..=15_u8];
    (any::<[(u8, u8); 16]>(), 0..300_u16, ranks, 1..=15_u8).prop_map(
        |(cells, density, least, kinds)| {
            let rank = |(roll, kind): (u8, u8)| {
                if u16::from(roll) < density { (least + kind % kinds).min(15) } else { 0 }
            };
            crate::naive::pack(cells.map(rank))
        },
    )
}

/// The usual odds of a 4, the extremes, or any, also in hundredths.
pub(crate) fn four_odds() -> impl Strategy<Value = (FourOdds, u8)> {
    prop_oneof![2 => Just(10), 1 => prop::sample::select(&[0, 50, 100][..]), 2 => 0..=100_u8]
        .prop_map(|hundredths| (FourOdds::new(f64::from(hundredths) / 100.0).unwrap(), hundredths))
}

/// A whole number from -1000 to 99,000 that tells boards apart, and has nothing to do with their worth.
pub(crate) fn noise(board: Board) -> f64 {
    (board.bits().wrapping_mul(0x2545_f491_4f6c_dd1d) % 100_001) as f64 - 1000.0
}
