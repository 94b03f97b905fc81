//! Merging, the rules and the wire format.

mod arbitrary;

use std::time::Duration;

use ggp_merge::{
    Child, Key, Level, Merged, Rule, Snapshot, Stamp, Task, WIRE_VERSION, Weight, WireError,
    WorkerId,
};
use proptest::collection::vec;
use proptest::prelude::*;

use arbitrary::{STAMP, level_of, seeded, snapshot};

fn merged(mut one: Level, other: &Level) -> Level {
    one.merge(other.clone()).unwrap();
    one
}

/// The rules as their definitions read, for counts so small that cross products fit.
fn plain_decision(snapshots: &[&Snapshot], rule: Rule) -> Option<Key> {
    let sum = |key, part: fn(&Child) -> u64| -> u128 {
        let weighted = |snapshot: &&Snapshot| -> u128 {
            let own = snapshot.children().iter().filter(|child| child.key == key);
            own.map(|child| u128::from(part(child)) * (snapshot.weight.get() * 1e3).round() as u128)
                .sum()
        };
        snapshots.iter().map(weighted).sum()
    };
    let votes = |key| -> u64 {
        let likes = |one: &&&Snapshot| {
            one.visits() > 0 && plain_decision(&[one], Rule::Visits) == Some(key)
        };
        snapshots.iter().filter(likes).map(|one| (one.weight.get() * 1e3).round() as u64).sum()
    };
    let keys = snapshots.iter().flat_map(|snapshot| snapshot.children()).map(|child| child.key);
    let most = keys.clone().map(|key| sum(key, |child| child.visits)).max()?;
    let keys = keys.filter(|&key| rule != Rule::Mean || 8 * sum(key, |child| child.visits) >= most);
    keys.max_by(|&one, &other| {
        let [visits, other_visits] = [one, other].map(|key| sum(key, |child| child.visits));
        let [reward, other_reward] = [one, other].map(|key| sum(key, |child| child.reward));
        let mean = (visits > 0)
            .cmp(&(other_visits > 0))
            .then((reward * other_visits).cmp(&(other_reward * visits)));
        let first = match rule {
            Rule::Mean => mean,
            Rule::Vote => votes(one).cmp(&votes(other)),
            _ => visits.cmp(&other_visits),
        };
        first.then(visits.cmp(&other_visits)).then(mean).then(other.cmp(&one))
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn merging_is_commutative_associative_and_idempotent(parts in [(); 3].map(|()| vec(snapshot(u64::MAX), 0..5))) {
        let [a, b, c] = parts.map(level_of);
        prop_assert_eq!(merged(a.clone(), &b), merged(b.clone(), &a));
        prop_assert_eq!(merged(merged(a.clone(), &b), &c), merged(a.clone(), &merged(b, &c)));
        prop_assert_eq!(merged(a.clone(), &a), a);
    }

    #[test]
    fn order_repeats_and_the_loss_of_older_snapshots_change_nothing(
        sent in vec(snapshot(u64::MAX), 1..12),
        fates in vec(vec(any::<u32>(), 0..3), 12),
    ) {
        let is_newest = |one: &Snapshot| sent.iter().all(|other| other.worker != one.worker || other.sequence <= one.sequence);
        let mut arrivals = Vec::new();
        for (snapshot, times) in sent.iter().zip(fates) {
            let certain = is_newest(snapshot).then_some(u32::MAX / 2);
            arrivals.extend(times.into_iter().chain(certain).map(|time| (time, snapshot.clone())));
        }
        arrivals.sort_by_key(|&(time, _)| time);
        let (all, arrived) = (level_of(sent.clone()), level_of(arrivals.into_iter().map(|(_, one)| one)));
        prop_assert!(all.snapshots().all(is_newest));
        for &rule in Rule::ALL {
            prop_assert_eq!(arrived.ranking(rule), all.ranking(rule));
        }
    }

    #[test]
    fn merged_visits_are_the_sum_of_the_workers_even_near_the_limit(sent in vec(snapshot(u64::MAX), 0..12)) {
        let level = level_of(sent);
        let children = || level.snapshots().flat_map(Snapshot::children);
        for merged in level.ranking(Rule::Visits) {
            let own = children().filter(|child| child.key == merged.key());
            prop_assert_eq!(merged.visits(), own.map(|child| u128::from(child.visits)).sum::<u128>());
        }
        prop_assert_eq!(level.visits(), level.ranking(Rule::Vote).iter().map(|one| one.visits()).sum::<u128>());
    }

    #[test]
    fn each_rule_equals_its_definition(sent in prop_oneof![vec(snapshot(3), 0..8), vec(snapshot(1 << 20), 0..8)]) {
        let level = level_of(sent);
        for &rule in Rule::ALL {
            prop_assert_eq!(level.decide(rule), plain_decision(&Vec::from_iter(level.snapshots()), rule), "{}", rule);
        }
    }

    #[test]
    fn a_snapshot_reads_back_and_any_damage_is_noticed(snapshot in snapshot(u64::MAX), place: usize, flip in 1..=255_u8) {
        let mut bytes = snapshot.to_bytes();
        prop_assert_eq!(Snapshot::from_bytes(&bytes), Ok(snapshot));
        let place = place % bytes.len();
        prop_assert!(Task::from_bytes(&bytes).is_err() && Snapshot::from_bytes(&bytes[..place]).is_err());
        bytes[place] ^= flip;
        prop_assert!(Snapshot::from_bytes(&bytes).is_err());
    }

    #[test]
    fn a_task_reads_back(position: Vec<u8>, micros: Option<u64>, visits: Option<u64>, seed: u64) {
        let mut task = Task::new(position).with_seed(seed);
        (task.time, task.visits) = (micros.map(Duration::from_micros), visits);
        prop_assert_eq!(Task::from_bytes(&task.to_bytes()), Ok(task));
    }
}

fn worker(id: u64, weight: f64, children: &[(u64, u64, u64)]) -> Snapshot {
    let mut snapshot =
        Snapshot::new(STAMP, WorkerId(id), 0, children.iter().copied().map(Child::from));
    snapshot.weight = Weight::new(weight).unwrap();
    snapshot
}

fn decisions(snapshots: impl IntoIterator<Item = Snapshot>) -> [u64; 3] {
    let level = level_of(snapshots);
    [Rule::Visits, Rule::Mean, Rule::Vote].map(|rule| level.decide(rule).unwrap().0)
}

#[test]
fn the_rules_can_differ_and_weights_move_them() {
    let team = |weight| {
        let small = |id| worker(id, 1.0, &[(2, 4, 4), (3, 6, 3)]);
        [
            worker(0, weight, &[(1, 300, 210), (2, 50, 40), (3, 50, 10), (4, 1, 1)]),
            small(1),
            small(2),
        ]
    };
    assert_eq!(decisions(team(1.0)), [1, 2, 3]);
    assert_eq!(decisions(team(0.01)), [3, 2, 3]);
    assert_eq!(decisions(team(2.5)), [1, 2, 1]);
}

#[test]
fn the_largest_counts_neither_wrap_nor_round() {
    const MAX: u64 = u64::MAX;
    let giant = |id| worker(id, 1e6, &[(1, MAX - 1, MAX - 2), (2, MAX, MAX - 1), (3, 1, 0)]);
    assert_eq!(decisions((0..100).map(giant)), [2, 2, 2]);
    assert_eq!(decisions([worker(0, 1e6, &[(1, MAX, MAX - 1), (2, MAX - 1, MAX - 1)])]), [1, 2, 1]);
    assert_eq!(worker(0, 1.0, &[(1, MAX, 1), (1, 5, 1)]).children(), [(1, MAX, 2).into()]);
}

#[test]
fn another_position_is_refused_and_changes_nothing() {
    let mut level = Level::new(Stamp(STAMP.0 + 1));
    assert!(
        level.insert(worker(0, 1.0, &[(1, 1, 1)])).is_err()
            && level.merge(Level::new(STAMP)).is_err()
    );
    assert_eq!((level.workers(), level.decide(Rule::Visits)), (0, None));
}

#[test]
fn the_format_and_the_keys_are_fixed() {
    // FNV-1a's published value for "a".
    assert_eq!(Key::of("a"), Key(0xaf63_dc4c_8601_ec8c));
    let mut bytes = worker(2, 1.0, &[(3, 300, 4)]).to_bytes();
    let (body, sum) = bytes.split_last_chunk().unwrap();
    assert_eq!(body, b"GGPM\x01\x01\x07\x02\x00\x00\x00\xe8\x07\x03\xac\x02\x04");
    assert_eq!(Key::of(body).0.to_le_bytes(), *sum);
    bytes[4] = WIRE_VERSION + 1;
    assert_eq!(Snapshot::from_bytes(&bytes), Err(WireError::Version(WIRE_VERSION + 1)));
}

#[test]
fn a_weight_is_positive_and_finite() {
    assert!(
        ["0", "-1", "0.0001", "1e7", "nan", "inf", ""]
            .iter()
            .all(|text| text.parse::<Weight>().is_err())
    );
    assert_eq!("0.25".parse().map(Weight::get), Ok(0.25));
}

#[test]
fn a_merged_level_reports_what_went_into_it() {
    let snapshots = [
        worker(1, 1.0, &[(1, 3, 6), (2, 0, 0)]),
        worker(2, 0.5, &[(1, 2, 2)]),
        worker(3, 1.0, &[(2, 0, 0)]),
    ];
    let level = level_of(snapshots);
    let report = |merged: &Merged| (merged.key(), merged.visits(), merged.mean(), merged.votes());
    let ranking = Vec::from_iter(level.ranking(Rule::Mean).iter().map(report));
    assert_eq!(ranking, [(Key(1), 5, Some(1.75), 1.5), (Key(2), 0, None, 0.0)]);
    assert_eq!((level.workers(), level.visits()), (2, 5));
}

#[test]
fn names_and_numbers_print_and_read_back() {
    assert_eq!(Vec::from_iter(Rule::ALL.iter().map(Rule::to_string)), ["visits", "mean", "vote"]);
    assert!(
        Rule::ALL.iter().all(|rule| rule.name().parse() == Ok(*rule))
            && "most".parse::<Rule>().is_err()
    );
    assert_eq!(
        format!("{} {}", WorkerId(255), Weight::new(0.25).unwrap()),
        "00000000000000ff 0.25"
    );
}

#[test]
fn a_task_keeps_its_limits_and_gives_each_worker_a_seed() {
    let task = Task::new("x").with_time(Duration::from_secs(2)).with_visits(3).with_seed(0xff);
    assert_eq!((task.time, task.visits, task.seed), (Some(Duration::from_secs(2)), Some(3), 0xff));
    assert_eq!(task.for_worker(WorkerId(0)), task);
    // SplitMix64's first number from the seed 0.
    assert_eq!(task.for_worker(WorkerId(0x9e37_79b9_7f4a_7c15)).seed, 0xe220_a839_7b1d_cdaf ^ 0xff);
}

/// Reads a snapshot whose last child is spelled as `child`, under a checksum that is right.
fn with_last_child(child: &[u8]) -> Result<Snapshot, WireError> {
    let bytes = worker(2, 1.0, &[(3, 1, 1)]).to_bytes();
    let body = [&bytes[..bytes.len() - 8], child].concat();
    Snapshot::from_bytes(&[&body[..], &Key::of(&body).0.to_le_bytes()].concat())
}

#[test]
fn a_snapshot_that_names_a_move_twice_is_corrupt() {
    assert!(with_last_child(b"\x04\x01\x01").is_ok());
    assert_eq!(with_last_child(b"\x03\x01\x01"), Err(WireError::Corrupt));
}

#[test]
fn a_number_has_one_spelling_and_64_bits() {
    let ending_in = |top: u8| with_last_child(&[&[0xff; 9][..], &[top, 1, 1]].concat());
    assert_eq!(ending_in(1), Ok(worker(2, 1.0, &[(3, 1, 1), (u64::MAX, 1, 1)])));
    assert_eq!(ending_in(2), Err(WireError::Corrupt));
    assert_eq!(with_last_child(b"\x84\x00\x01\x01"), Err(WireError::Corrupt));
}
