//! Batches, totals and the generator.

use std::collections::HashSet;

use go_core::{Backend, BackendError, Batch, BatchError, Color, Generator, Job, Komi};
use go_core::{PointTotals, Policy, Position, Runner, Scalar, Size, Totals};

fn empty_board(side: usize, count: u64) -> Job {
    Job::new(Position::new(Size::new(side).unwrap()), count)
}

#[test]
fn bad_batches_are_refused() {
    let error = |jobs: &[Job]| Batch::new(jobs).unwrap_err();
    assert_eq!(error(&[empty_board(9, 1), empty_board(8, 1)]), BatchError::MixedSizes { job: 1 });
    assert_eq!(error(&[empty_board(9, u64::MAX), empty_board(9, 2)]), BatchError::TooManyPlayouts);

    let jobs = [empty_board(5, 1); 2];
    let (batch, mut totals) = (Batch::new(&jobs).unwrap(), [Totals::default(); 2]);
    let too_short = Err(BackendError::Length { jobs: 2, places: 1 });
    assert_eq!(Scalar.run(&batch, &mut totals[..1]), too_short);
    assert_eq!(Scalar.run_with_points(&batch, &mut totals, &mut [Default::default()]), too_short);
    assert_eq!(totals, [Totals::default(); 2]);
    assert_eq!(Scalar.run(&Batch::new(&[]).unwrap(), &mut []), Ok(()));
}

#[test]
fn a_batch_may_be_played_in_any_parts() {
    let jobs = [empty_board(5, 7), empty_board(5, 0), empty_board(5, 13)];
    let batch = Batch::new(&jobs).unwrap();
    let (mut whole, mut in_parts) = ([Totals::default(); 3], [Totals::default(); 3]);
    Scalar.run(&batch, &mut whole).unwrap();
    let mut parts = [15..u64::MAX, 3..3, 0..5, 40..50, 5..15].into_iter();
    Scalar.for_each_in(&batch, &mut parts, &mut |playout| playout.add_to(&mut in_parts, &mut []));
    assert_eq!(in_parts, whole);

    let continued = Batch::new(&jobs[2..]).unwrap().with_first_index(7);
    assert_eq!(Scalar.run_one(&continued), Ok(whole[2]));
}

#[test]
fn totals_add_up_the_playouts() {
    let jobs = [empty_board(4, 300)];
    let batch = Batch::new(&jobs).unwrap().with_komi(Komi::new(0.0).unwrap()).with_first_plays();
    let mut seen = Vec::new();
    Scalar.for_each(&batch, &mut |playout| {
        let first_plays = Color::BOTH.map(|color| playout.first_plays(color));
        seen.push((playout.board(), playout.moves(), playout.winner(), first_plays));
    });
    let (mut totals, mut points) = ([Totals::default()], [PointTotals::default()]);
    Scalar.run_with_points(&batch, &mut totals, &mut points).unwrap();
    let ([totals], [points]) = (totals, points);

    let count = |test: &dyn Fn(usize) -> bool| (0..seen.len()).filter(|&i| test(i)).count() as u64;
    assert_eq!((totals.playouts, points.playouts()), (300, 300));
    assert_eq!(totals.moves, seen.iter().map(|playout| u64::from(playout.1)).sum());
    assert_eq!(totals.balance, seen.iter().map(|p| i64::from(p.0.ownership().balance())).sum());
    assert!(totals.draws() > 0);
    assert_eq!(totals.mean_balance(), totals.balance as f64 / 300.0);
    assert!((totals.win_rate(Color::Black) + totals.win_rate(Color::White) - 1.0).abs() < 1e-12);
    for color in Color::BOTH {
        let won = |i: usize| seen[i].2 == Some(color);
        assert_eq!(totals.wins(color), count(&won));
        for point in jobs[0].position.size().points() {
            let owned = |i: usize| seen[i].0.ownership().owner(point) == Some(color);
            let first = |i: usize| seen[i].3[color.index()].contains(point);
            assert_eq!(points.owned(color, point), count(&owned));
            assert_eq!(points.first_plays(color, point), count(&first));
            assert_eq!(points.first_play_wins(color, point), count(&|i| first(i) && won(i)));
        }
    }
}

#[test]
fn a_digest_tells_indices_and_boards_apart() {
    for side in [3, 9, 13, 19] {
        let jobs = [empty_board(side, 3)];
        let (mut endings, mut digests) = (HashSet::new(), HashSet::new());
        for seed in 0..200 {
            Scalar.for_each(&Batch::new(&jobs).unwrap().with_seed(seed), &mut |playout| {
                endings.insert((playout.index(), playout.board()));
                digests.insert(playout.digest());
            });
        }
        assert_eq!(digests.len(), endings.len());
    }
}

/// Pairs of draws fall evenly: along one playout, across indices, and across seeds.
#[test]
fn draws_are_even_and_unrelated() {
    const BOUND: usize = 19;
    const PAIRS: u64 = 200_000;
    let first = |seed, index| Generator::new(seed, index).below(BOUND as u32);
    let mut stream = Generator::new(0, 0);
    let sources: [&mut dyn FnMut(u64) -> [u32; 2]; 3] = [
        &mut |_| [(); 2].map(|()| stream.below(BOUND as u32)),
        &mut |i| [first(0, 2 * i), first(0, 2 * i + 1)],
        &mut |i| [first(2 * i, 0), first(2 * i + 1, 0)],
    ];
    for source in sources {
        let mut counts = [0.0f64; BOUND * BOUND];
        for [a, b] in (0..PAIRS).map(source) {
            counts[a as usize * BOUND + b as usize] += 1.0;
        }
        let (even, freedom) = (PAIRS as f64 / counts.len() as f64, counts.len() as f64 - 1.0);
        let chi_squared: f64 = counts.iter().map(|count| (count - even).powi(2) / even).sum();
        assert!((chi_squared - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "{chi_squared}");
    }
}

#[test]
fn a_draw_is_the_hash_that_the_generator_describes() {
    // SplitMix64's first number from the seed 0 holds playout 0's key and counter.
    let (key, mut counter) = (0xe220_a839_u32, 0x7b1d_cdaf_u32);
    let mut generator = Generator::new(0, 0);
    for bound in 0..=Generator::MAX_BOUND {
        let bits = (counter ^ counter >> 16).wrapping_mul(0x7feb_352d);
        let bits = (bits ^ bits >> 15 ^ key).wrapping_mul(0x846c_a68b);
        assert_eq!(generator.below(bound), ((bits >> 9) * bound) >> 23);
        counter = counter.wrapping_add(0x9e37_79b9);
    }
}

#[test]
fn a_batch_keeps_what_it_is_told() {
    let (jobs, komi) = ([empty_board(5, 2), empty_board(5, 3)], Komi::new(-2.0).unwrap());
    let told = |batch: Batch<'_>| {
        (
            batch.policy(),
            batch.komi(),
            batch.seed(),
            batch.first_index(),
            batch.records_first_plays(),
        )
    };
    let batch = Batch::new(&jobs).unwrap();
    assert_eq!(told(batch), (Policy::Uniform, Komi::new(7.5).unwrap(), 0, 0, false));
    let batch = batch
        .with_policy(Policy::Liberty)
        .with_komi(komi)
        .with_seed(7)
        .with_first_index(9)
        .with_first_plays();
    assert_eq!(told(batch), (Policy::Liberty, komi, 7, 9, true));
    assert_eq!((batch.playouts(), batch.jobs(), batch.size()), (5, &jobs[..], Size::new(5).ok()));
    assert!(Batch::new(&[empty_board(5, Batch::MAX_PLAYOUTS)]).is_ok());
    assert!(Batch::new(&[empty_board(5, Batch::MAX_PLAYOUTS + 1)]).is_err());
}

#[test]
fn totals_of_parts_add_up_to_the_whole() {
    let run = |first, count| {
        let jobs = [empty_board(4, count)];
        let batch = Batch::new(&jobs).unwrap().with_first_index(first).with_first_plays();
        let (mut totals, mut points) = ([Totals::default()], [PointTotals::default()]);
        Scalar.run_with_points(&batch, &mut totals, &mut points).unwrap();
        (totals[0], points[0].clone())
    };
    let ((one, mut points), (other, more), (whole, all)) = (run(0, 12), run(12, 20), run(0, 32));
    points += &more;
    assert_eq!(([one, other].into_iter().sum::<Totals>(), points), (whole, all));
    assert_eq!(
        [whole.mean_moves(), whole.mean_balance()],
        [whole.moves as f64 / 32.0, whole.balance as f64 / 32.0]
    );
    assert_eq!(whole.win_rate(Color::White), whole.white_wins as f64 / 32.0);
}

#[test]
fn a_backend_with_only_the_required_methods_summarizes_alike() {
    struct Plain;
    impl Backend for Plain {
        fn name(&self) -> &str {
            "plain"
        }
        fn run_with_points(
            &mut self,
            batch: &Batch<'_>,
            totals: &mut [Totals],
            points: &mut [PointTotals],
        ) -> Result<(), BackendError> {
            Scalar.run_with_points(batch, totals, points)
        }
    }
    let jobs = [empty_board(4, 3), empty_board(4, 2)];
    let batch = Batch::new(&jobs).unwrap().with_first_index(5).with_first_plays();
    go_oracle::conformance::check_backends(&mut [Box::new(Plain)], &batch);
    let mut places = Vec::new();
    Scalar
        .summarize(&batch, &mut |place, summary| places.push((place, summary.totals.playouts)))
        .unwrap();
    assert_eq!(places, [0, 1, 2, 3, 4].map(|place| (place, 1)));
    assert!(Plain.team().is_none() && !Plain.wants_large_batches() && Scalar.name() == "scalar");
}

#[test]
#[should_panic = "at most 512"]
fn the_bound_of_a_draw_is_limited() {
    let mut generator = Generator::new(0, 0);
    assert!(generator.below(512) < 512);
    generator.below(513);
}
