//! Arbitrary boards, and the seeded configuration that tries them.

use game2048::Board;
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
