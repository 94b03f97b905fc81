//! Arbitrary legal positions and batches, and the seeded runner that tries them.

use std::fmt::Debug;

use go_core::{Batch, Color, Job, KoRule, Komi, Policy, Position, Ruleset, Size};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::NaivePosition;

/// Runs `check` on `cases` values, or on as many as `PROPTEST_CASES` says, and panics with the
/// simplest that fails. `seed` picks the values unless `PROPTEST_RNG_SEED` does.
pub fn for_all<T: Debug>(
    seed: u64,
    cases: u32,
    values: impl Strategy<Value = T>,
    check: impl Fn(T),
) {
    let mut config =
        Config { failure_persistence: None, max_shrink_time: 20_000, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(seed);
    }
    let outcome = TestRunner::new(config).run(&values, |value| {
        check(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Any legal position, from empty to crowded and from even to one colour alone. About half of those
/// that offer a ko have it taken, and most others have a last move.
pub fn position(size: Size) -> impl Strategy<Value = Position> {
    let cells = vec(any::<(u8, u8)>(), size.area());
    (cells, any::<[u8; 3]>(), any::<[bool; 2]>()).prop_map(move |(cells, shares, flags)| {
        let ([density, black_share, pick], [black_moves, takes_ko]) = (shares, flags);
        let color = |is_black| if is_black { Color::Black } else { Color::White };
        let stone = |&(roll, side): &(u8, u8)| (roll < density).then(|| color(side <= black_share));
        let cells = cells.iter().map(stone).collect();
        let mut naive = NaivePosition { size, cells, to_move: color(black_moves), ko: None };
        for point in size.points() {
            naive.remove_if_no_liberty(point);
        }
        let position = Position::from_board(naive.board(), naive.to_move);
        let mut replies = size.points().filter_map(|point| position.after(point).ok());
        let ko = replies.clone().find(|after| takes_ko && after.ko().is_some());
        // Past the end of the replies there is no last move.
        let picked = usize::from(pick) * replies.clone().count() / 200;
        ko.or_else(|| replies.nth(picked)).unwrap_or(position)
    })
}

/// The default rules with each ko rule, without suicide and with it: the six ways that legality varies.
pub fn ko_and_suicide_rules() -> [Ruleset; 6] {
    std::array::from_fn(|number| {
        let mut rules = Ruleset::default();
        rules.ko = [KoRule::Positional, KoRule::Situational, KoRule::Simple][number % 3];
        rules.suicide = number >= 3;
        rules
    })
}

/// The owned parts of a [`Batch`], which itself only borrows its jobs.
#[derive(Clone, Debug)]
pub struct Case {
    /// The jobs.
    pub jobs: Vec<Job>,
    policy: Policy,
    komi: Komi,
    seed: u64,
    first_index: u64,
    records_first_plays: bool,
}

impl Case {
    /// The batch.
    pub fn batch(&self) -> Batch<'_> {
        let batch = Batch::new(&self.jobs).expect("jobs of one size");
        let batch = batch.with_policy(self.policy).with_komi(self.komi).with_seed(self.seed);
        let batch = batch.with_first_index(self.first_index);
        if self.records_first_plays { batch.with_first_plays() } else { batch }
    }
}

/// Up to four jobs of up to `max_count` playouts each.
pub fn case(size: Size, policy: Policy, max_count: u64) -> impl Strategy<Value = Case> {
    let job = (position(size), 0..=max_count).prop_map(|(start, count)| Job::new(start, count));
    let komi = (-20..20).prop_map(|halves| Komi::new(f64::from(halves) / 2.0).expect("in range"));
    let first_index = prop_oneof![Just(0), any::<u64>(), Just(u64::MAX - 2)];
    (vec(job, 1..=4), komi, any::<u64>(), first_index, any::<bool>()).prop_map(
        move |(jobs, komi, seed, first_index, records_first_plays)| Case {
            jobs,
            policy,
            komi,
            seed,
            first_index,
            records_first_plays,
        },
    )
}

/// Runs `check` on `cases` batches for each size and policy.
pub fn for_all_batches(cases: u32, max_count: u64, check: impl Fn(&Batch<'_>)) {
    Policy::ALL.iter().for_each(|&policy| for_batches_of(policy, cases, max_count, &check));
}

/// Runs `check` on `cases` batches for each size and policy, with a thread for each policy. Cargo runs one test
/// program at a time, so one long test would leave the other cores idle.
pub fn for_all_batches_in_parallel(cases: u32, max_count: u64, check: impl Fn(&Batch<'_>) + Sync) {
    std::thread::scope(|scope| {
        for &policy in Policy::ALL {
            let check = &check;
            scope.spawn(move || for_batches_of(policy, cases, max_count, check));
        }
    });
}

fn for_batches_of(policy: Policy, cases: u32, max_count: u64, check: &dyn Fn(&Batch<'_>)) {
    for size in Size::all() {
        let seed = 100 * policy as u64 + size.get() as u64;
        for_all(seed, cases, case(size, policy, max_count), |case| check(&case.batch()));
    }
}
