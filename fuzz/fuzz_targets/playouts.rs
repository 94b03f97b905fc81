//! From wherever arbitrary moves lead, every backend plays the oracle's playouts.

#![no_main]

use go_core::{Batch, Job, Policy, Runner, Scalar};
use go_simd::{Isa, Simd};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [side, seed, actions @ ..] = input else { return };
    let size = go_oracle::size_for_fuzzing(*side, actions.len() / 2);
    let jobs = [Job::new(go_oracle::check_actions(size, actions.as_chunks().0), 1)];
    let policy = Policy::ALL[usize::from(*seed) % Policy::ALL.len()];
    let batch = Batch::new(&jobs).unwrap().with_policy(policy).with_seed((*seed).into());

    let simds: Vec<_> = Isa::available().flat_map(Simd::new).collect();
    let runners = simds.iter().map(|simd| simd as &dyn Runner).chain([&Scalar as &dyn Runner]);
    go_oracle::conformance::check_runners(&runners.collect::<Vec<_>>(), &batch.with_first_plays());
});
