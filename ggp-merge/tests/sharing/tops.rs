//! The tops of trees: what is published, how shares merge, and their bytes.

use ggp_merge::{Key, Share, Shares, Stamp, TreeTop, WireError, WorkerId};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::toy::{Totals, Toy, flatten, sum};
use crate::{STAMP, seeded};

const WORKERS: usize = 4;

/// A playout's moves, and its reward.
fn playout() -> impl Strategy<Value = (Vec<u64>, u64)> {
    (vec(prop_oneof![4 => 0..2_u64, 1 => Just(u64::MAX)], 1..5), 0..3_u64)
}

fn toy<const NODES: usize>() -> impl Strategy<Value = Toy<NODES>> {
    vec(playout(), 0..12).prop_map(|playouts| {
        let mut toy = Toy::default();
        playouts.iter().for_each(|(path, reward)| toy.play(path, *reward));
        toy
    })
}

/// Two may have the same worker and sequence, and yet differ.
fn shares() -> impl Strategy<Value = Shares> {
    vec((0..3_u64, 0..3_u64, toy::<5>()), 0..4).prop_map(|all| {
        let mut shares = Shares::new(STAMP);
        for (worker, sequence, mut toy) in all {
            shares
                .insert(Share::new(STAMP, WorkerId(worker), sequence, TreeTop::of(&mut toy)))
                .unwrap();
        }
        shares
    })
}

fn merged(mut one: Shares, other: &Shares) -> Shares {
    one.merge(other.clone()).unwrap();
    one
}

#[derive(Clone, Debug)]
enum Event {
    Play((Vec<u64>, u64)),
    Publish,
    /// Any share that was ever sent arrives, however old it is and however often it has come before.
    Receive(Index),
    /// Another worker passes on all that it has heard.
    Relay(Index),
}

fn event() -> impl Strategy<Value = (usize, Event)> {
    let kind = prop_oneof![
        3 => playout().prop_map(Event::Play),
        2 => Just(Event::Publish),
        3 => any::<Index>().prop_map(Event::Receive),
        1 => any::<Index>().prop_map(Event::Relay),
    ];
    (0..WORKERS, kind)
}

/// After each event, holds what the worker knows of the others to a plain account of the shares that reached it.
fn simulate<const NODES: usize>(events: &[(usize, Event)]) -> Result<(), TestCaseError> {
    let (mut trees, mut heard) =
        (vec![Toy::<NODES>::default(); WORKERS], vec![Shares::new(STAMP); WORKERS]);
    // Each share's sender, bytes and playouts; and for each worker, the newest that it has from each.
    let (mut sent, mut newest) =
        (Vec::<(usize, Vec<u8>, Totals)>::new(), [[None; WORKERS]; WORKERS]);
    for &(worker, ref event) in events {
        match event {
            Event::Play((path, reward)) => trees[worker].play(path, *reward),
            Event::Publish => {
                let share = Share::new(
                    STAMP,
                    WorkerId(worker as u64),
                    sent.len() as u64,
                    TreeTop::of(&mut trees[worker]),
                );
                sent.push((worker, share.to_bytes(), trees[worker].own.clone()));
            }
            Event::Receive(_) if sent.is_empty() => {}
            Event::Receive(which) => {
                let (place, (from, bytes, _)) = (which.index(sent.len()), which.get(&sent));
                heard[worker].insert(Share::from_bytes(bytes)?).unwrap();
                newest[worker][*from] = newest[worker][*from].max(Some(place));
            }
            Event::Relay(from) => {
                let from = from.index(WORKERS);
                heard[worker] = merged(heard[from].clone(), &heard[worker]);
                newest[worker] =
                    std::array::from_fn(|one| newest[worker][one].max(newest[from][one]));
            }
        }
        let tree = &mut trees[worker];
        heard[worker].sum(Some(WorkerId(worker as u64))).apply_to(tree);
        let others =
            (0..WORKERS).filter(|&one| one != worker).filter_map(|one| newest[worker][one]);
        let mut expected = sum(others.map(|place| &sent[place].2));
        // Totals reach only the nodes that this tree has.
        expected
            .retain(|path, _| path.len() == 1 || tree.own.contains_key(&path[..path.len() - 1]));
        if NODES == usize::MAX {
            prop_assert_eq!(&tree.others, &expected);
        }
        for (path, (visits, reward)) in &tree.others {
            prop_assert!(*visits <= expected[path].0 && *reward <= expected[path].1);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn sharing_is_commutative_associative_and_idempotent(a in shares(), b in shares(), c in shares()) {
        let both = merged(a.clone(), &b);
        prop_assert_eq!(&both, &merged(b.clone(), &a));
        prop_assert_eq!(merged(both.clone(), &c), merged(a.clone(), &merged(b.clone(), &c)));
        prop_assert_eq!(&merged(both.clone(), &b), &both);
        prop_assert_eq!(merged(a.clone(), &a).sum(None), a.sum(None));
    }

    #[test]
    fn no_playout_counts_twice_whatever_is_lost_repeated_or_late(events in vec(event(), 0..80)) {
        simulate::<{ usize::MAX }>(&events)?;
        simulate::<3>(&events)?;
    }

    #[test]
    fn tops_add_up_path_by_path(mut toys in vec(toy::<4>(), 0..5)) {
        let (tops, mut all) = (Vec::from_iter(toys.iter_mut().map(TreeTop::of)), TreeTop::default());
        tops.iter().for_each(|top| all.add(top));
        prop_assert_eq!(flatten(&all), sum(&Vec::from_iter(tops.iter().map(flatten))));
    }

    #[test]
    fn the_most_visited_nodes_are_published(mut toy in toy::<5>()) {
        let top = TreeTop::of(&mut toy);
        let is_published = |path: &[u64]| path.iter().try_fold(&top, |top, &key| top.after(Key(key))).is_some();
        let (taken, left): (Vec<_>, Vec<_>) = toy.own.iter().partition(|(path, _)| is_published(path));
        prop_assert_eq!(taken.len(), toy.own.len().min(4));
        prop_assert!(taken.iter().all(|(_, one)| left.iter().all(|(_, other)| one.0 >= other.0)));
    }

    #[test]
    fn a_share_survives_its_bytes_and_no_damage_goes_unseen(mut toy in toy::<8>(), place: Index, change in 1..=255_u8) {
        let share = Share::new(STAMP, WorkerId(u64::MAX), 3, TreeTop::of(&mut toy));
        let mut bytes = share.to_bytes();
        prop_assert_eq!(Share::from_bytes(&bytes), Ok(share));
        prop_assert!(Share::from_bytes(&bytes[..place.index(bytes.len())]).is_err());
        *place.get_mut(&mut bytes) ^= change;
        prop_assert!(Share::from_bytes(&bytes).is_err());
    }
}

#[test]
fn a_share_of_another_position_or_without_a_bottom_is_refused() {
    assert!(
        Shares::new(STAMP)
            .insert(Share::new(Stamp(8), WorkerId(1), 0, TreeTop::default()))
            .is_err()
    );
    let chain = |depth| {
        let mut bytes = [&b"GGPM\x01\x03\0\0\0"[..], &[0, 1, 0].repeat(depth), &[0, 0]].concat();
        bytes.extend(Key::of(&bytes).0.to_le_bytes());
        Share::from_bytes(&bytes).err()
    };
    assert_eq!(
        [64, 65, 1_000_000].map(chain),
        [None, Some(WireError::Corrupt), Some(WireError::Corrupt)]
    );

    let mut deep = Toy::<{ usize::MAX }>::default();
    deep.play(&[0; 100], 1);
    assert!(
        Share::from_bytes(&Share::new(STAMP, WorkerId(1), 0, TreeTop::of(&mut deep)).to_bytes())
            .is_ok()
    );
}
