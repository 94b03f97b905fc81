//! Arbitrary snapshots, with few workers and keys so that they collide.

use ggp_merge::{Child, Level, Snapshot, Stamp, Weight, WorkerId};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub(crate) const STAMP: Stamp = Stamp(7);

/// `PROPTEST_RNG_SEED` tries other cases.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let usual = ProptestConfig::default();
    let rng_seed =
        if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(6) } else { usual.rng_seed };
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..usual }
}

/// Its counts are often 0, or at `most`.
pub(crate) fn snapshot(most: u64) -> impl Strategy<Value = Snapshot> {
    let count = || prop_oneof![0..=most, most - 2..=most, 0..3_u64];
    let weight = prop_oneof![Just(1.0), Just(1e6), 0.001..10.0];
    let children = vec((0..6_u64, count(), count()), 0..6);
    (0..5_u64, 0..4_u64, any::<bool>(), weight, children).prop_map(
        |(worker, sequence, is_final, weight, children)| {
            let mut snapshot = Snapshot::new(
                STAMP,
                WorkerId(worker),
                sequence,
                children.into_iter().map(Child::from),
            );
            (snapshot.is_final, snapshot.weight) = (is_final, Weight::new(weight).unwrap());
            snapshot
        },
    )
}

pub(crate) fn level_of(snapshots: impl IntoIterator<Item = Snapshot>) -> Level {
    let mut level = Level::new(STAMP);
    snapshots.into_iter().for_each(|snapshot| level.insert(snapshot).unwrap());
    level
}
