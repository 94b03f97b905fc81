//! What a backend builds on: the lane trait's own methods, a lone lane, and the packed forms.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use go_core::lanes::{Lanes, PackedEnding, PackedPosition, SingleLane};
use go_core::{
    Batch, Color, Generator, Job, Komi, PointSet, Policy, Position, Runner, Scalar, Size,
};
use go_oracle::arbitrary::{for_all, position};
use go_oracle::conformance::Expected;
use proptest::prelude::*;

/// A lane that has only the required methods.
#[derive(Clone, Copy)]
struct Bare<T>(T);

macro_rules! forward {
    ($($Trait:ident::$method:ident),*) => {$(
        impl<T: Lanes> $Trait for Bare<T> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
    ($(fn $method:ident(self $(, $other:ident: Self)? $(; $bits:ident)?))*) => {$(
        fn $method(self $(, $other: Self)? $(, $bits: u32)?) -> Self {
            Self(self.0.$method($($other.0)? $($bits)?))
        }
    )*};
}

forward!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl<T: Lanes> Not for Bare<T> {
    type Output = Self;
    forward!(fn not(self));
}

impl<T: Lanes> Lanes for Bare<T> {
    type Word = T::Word;
    const COUNT: usize = 1;

    forward! {
        fn plus(self, other: Self) fn minus(self, other: Self) fn times(self, other: Self)
        fn less_than(self, other: Self) fn is_zero(self) fn shift_left(self; bits) fn shift_right(self; bits)
    }

    fn splat(word: u64) -> Self {
        Self(T::splat(word))
    }

    fn lane(&self, index: usize) -> u64 {
        self.0.lane(index)
    }

    fn set_lane(&mut self, index: usize, word: u64) {
        self.0.set_lane(index, word);
    }

    fn to_bits(self) -> u32 {
        self.0.to_bits()
    }
}

fn check_methods<V: Lanes>(word: u64, other: u64) {
    let (all, one, two) = (V::splat(u64::MAX).lane(0), V::splat(word), V::splat(other));
    let (word, bits) = (word & all, other % u64::from(all.count_ones()));
    assert_eq!(one.ones().lane(0), word.count_ones().into());
    assert_eq!(one.shift_left_by(V::splat(bits)).lane(0), word << bits & all);
    assert_eq!(one.shift_right_by(V::splat(bits)).lane(0), word >> bits);
    assert_eq!([all, 0].map(|mask| V::splat(mask).select(one, two).lane(0)), [word, other & all]);
    for (rank, bit) in (0..).zip((0..64).map(|at| word & 1 << at).filter(|&bit| bit != 0)) {
        assert_eq!(one.nth_one(V::splat(rank)).lane(0), bit);
    }
}

#[test]
fn the_default_methods_and_the_integers_own_count_and_shift_rightly() {
    for_all(1, 100, (prop_oneof![any::<u64>(), Just(u64::MAX)], any::<u64>()), |(word, other)| {
        check_methods::<Bare<u32>>(word, other);
        check_methods::<Bare<u64>>(word, other);
        check_methods::<u32>(word, other);
        check_methods::<u64>(word, other);
    });
}

fn check_single_lane<V: Lanes, const W: usize>(
    mut lane: SingleLane<V, W>,
    start: Position,
    policy: Policy,
) {
    let jobs = [Job::new(start, 1)];
    let batch = Batch::new(&jobs).unwrap().with_policy(policy).with_first_plays();
    lane.start(&PackedPosition::new(&start), &Generator::new(0, 0));
    while !lane.step(policy, true) {}
    let ending = lane.ending();
    Expected::new(&batch)
        .check("a lone lane", |visit| visit(&lane.playout(&ending, batch.komi(), 0, 0)));
}

#[test]
fn a_lone_lane_takes_its_own_sizes_and_plays_the_oracles_game() {
    for size in Size::all() {
        let takes = [
            SingleLane::small(size).is_some(),
            SingleLane::medium(size).is_some(),
            SingleLane::large(size).is_some(),
        ];
        assert_eq!(takes, [2..=9, 10..=14, 15..=19].map(|sides| sides.contains(&size.get())));
    }
    let size = Size::new(6).unwrap();
    for_all(2, 8, position(size), |start| {
        Policy::ALL
            .iter()
            .for_each(|&policy| check_single_lane(SingleLane::small(size).unwrap(), start, policy));
    });
}

#[test]
fn positions_and_endings_survive_packing() {
    for size in crate::boundary_sizes() {
        for_all(3, 3, position(size), |start| {
            let packed = PackedPosition::new(&start);
            assert_eq!(
                (packed.to_move(), packed.ko(size)),
                (start.to_move(), PointSet::from_points(size, start.ko()))
            );
            assert!(
                Color::BOTH
                    .iter()
                    .all(|&color| packed.stones(size, color) == start.board().stones(color))
            );

            let jobs = [Job::new(start, 1)];
            Scalar.for_each(&Batch::new(&jobs).unwrap().with_first_plays(), &mut |playout| {
                let stones = Color::BOTH.map(|color| playout.board().stones(color));
                let first_plays = Color::BOTH.map(|color| playout.first_plays(color));
                let ending = PackedEnding::new(&stones, &first_plays, playout.moves());
                let summary = ending.playout(size, Komi::default(), 0, 0).summary();
                assert_eq!(summary, playout.summary());
                assert_eq!(Color::BOTH.map(|color| *summary.first_plays(color)), first_plays);
            });
        });
    }
}
