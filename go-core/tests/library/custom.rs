//! Playouts from a closure.

use std::cell::Cell;

use go_core::{
    Backend, Batch, Color, CustomPolicy, Generator, Job, Move, Policy, Position, Runner, Size,
};
use go_oracle::arbitrary::{self, for_all};
use go_oracle::{NaivePosition, conformance};

/// So its boards, scores, first plays, digests and summaries are those of any other backend.
#[test]
fn a_closure_that_follows_the_pattern_policy_plays_its_games() {
    for (side, cases) in [(2, 8), (5, 8), (9, 3), (10, 1), (15, 1)] {
        let size = Size::new(side).unwrap();
        let backend = CustomPolicy::new(move |position, random| {
            let (last, order) =
                (position.last_move().and_then(Move::point), go_oracle::draw_order(size));
            Some(go_oracle::pattern_move(&NaivePosition::new(position), last, &order, random))
        });
        let most = if side < 10 { 3 } else { 1 };
        for_all(1, cases, arbitrary::case(size, Policy::Pattern, most), |case| {
            conformance::check_backends(&mut [Box::new(backend)], &case.batch());
        });
    }
}

#[test]
fn a_missing_or_illegal_suggestion_is_replaced_by_a_uniform_move() {
    let uniform = |position: &Position, random: &mut Generator| {
        let naive = NaivePosition::new(position);
        let is_open =
            |&point: &_| naive.stone(point).is_none() && !naive.is_eye(point, naive.to_move);
        let mut candidates = Vec::from_iter(naive.size.points().filter(is_open));
        while !candidates.is_empty() {
            let point = candidates.remove(random.below(candidates.len() as u32) as usize);
            if naive.after(point.into()).is_ok() {
                return Some(point.into());
            }
        }
        Some(Move::Pass)
    };
    for_all(2, 10, arbitrary::case(Size::new(6).unwrap(), Policy::Uniform, 4), |case| {
        let totals = |backend: &mut dyn Backend| {
            let mut totals = vec![Default::default(); case.jobs.len()];
            backend.run(&case.batch(), &mut totals).map(|()| totals).unwrap()
        };
        let expected = totals(&mut CustomPolicy::new(uniform));
        assert_eq!(totals(&mut CustomPolicy::new(|_, _| None)), expected);
        assert_eq!(totals(&mut CustomPolicy::new(|_, _| "T19".parse().ok())), expected);
        let mut occupied = CustomPolicy::new(|position, _| {
            position.board().stones(Color::Black).iter().next().map(Move::Play)
        });
        assert_eq!(totals(&mut occupied), expected);
    });
}

#[test]
fn a_closure_that_never_passes_stops_at_the_move_limit() {
    let jobs = [Job::new(Position::new(Size::new(4).unwrap()), 5)];
    let fills_eyes = CustomPolicy::new(|position, random| {
        random.choose(position.legal_points()).map(Move::Play)
    });
    let longest = Cell::new(0);
    fills_eyes.for_each(&Batch::new(&jobs).unwrap(), &mut |playout| {
        longest.set(longest.get().max(playout.moves()));
    });
    assert_eq!(longest.get(), 48);
}
