//! A backend that does not do what its batch asks gets an error.

use std::ops::Range;

use go_core::{
    Backend, BackendError, Batch, Color, Job, Playout, PointTotals, Position, Runner, Scalar, Size,
    Totals,
};

type Run = fn(&Batch<'_>, &mut [Totals], &mut [PointTotals]) -> Result<(), BackendError>;
type ForEach = fn(&Batch<'_>, &mut dyn FnMut(&Playout<'_>));

/// A backend whose `run_with_points` is the given function.
struct Faulty(Run);

impl Backend for Faulty {
    fn name(&self) -> &str {
        "faulty"
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        self.0(batch, totals, points)
    }
}

/// A runner that plays the given function in place of any part of a batch.
struct FaultyRunner(ForEach);

impl Runner for FaultyRunner {
    fn runner_name(&self) -> &'static str {
        "faulty"
    }

    fn for_each_in(
        &self,
        batch: &Batch<'_>,
        _: &mut dyn Iterator<Item = Range<u64>>,
        visit: &mut dyn FnMut(&Playout<'_>),
    ) {
        self.0(batch, visit);
    }
}

const JOBS: [Job; 2] =
    [Job::new(Position::new(Size::NINE), 3), Job::new(Position::new(Size::NINE), 2)];

fn without_first_plays<'a>(batch: &Batch<'a>) -> Batch<'a> {
    Batch::new(batch.jobs()).unwrap().with_first_index(batch.first_index())
}

/// The errors of `check_results` after `run_with_points`, and of `summarize`.
fn errors(backend: &mut dyn Backend, jobs: &[Job; 2]) -> [Option<String>; 2] {
    let batch = Batch::new(jobs).unwrap().with_first_plays();
    let (mut totals, mut points) = <([Totals; 2], [PointTotals; 2])>::default();
    backend.run_with_points(&batch, &mut totals, &mut points).unwrap();
    let summarized = backend.summarize(&batch, &mut |place, _| assert!(place < batch.playouts()));
    [BackendError::check_results(&batch, &totals, &points), summarized].map(|result| {
        assert!(matches!(result, Ok(()) | Err(BackendError::Contract(_))));
        result.err().map(|error| error.to_string())
    })
}

#[track_caller]
fn assert_refused(mut backend: impl Backend, cause: &str) {
    for error in errors(&mut backend, &JOBS) {
        assert!(error.as_ref().is_some_and(|error| error.contains(cause)), "{error:?}");
    }
}

#[test]
fn ignoring_points_or_first_plays_is_an_error() {
    assert_refused(Faulty(|batch, totals, _| Scalar.run(batch, totals)), "`points`");
    let forgetful = Faulty(|batch, totals, points| {
        Scalar.run_with_points(&without_first_plays(batch), totals, points)
    });
    assert_refused(forgetful, "first plays");
    let forgetful =
        FaultyRunner(|batch, visit| Scalar.for_each(&without_first_plays(batch), visit));
    assert_refused(forgetful, "first plays");
}

#[test]
fn a_wrong_count_is_an_error() {
    assert_refused(Faulty(|_, _, _| Ok(())), "count");
    assert_refused(FaultyRunner(|_, _| {}), "count");
    assert_refused(
        FaultyRunner(|batch, visit| (0..2).for_each(|_| Scalar.for_each(batch, visit))),
        "count",
    );
    let boastful = Faulty(|batch, totals, points| {
        totals[0].black_wins = 100;
        Scalar.run_with_points(batch, totals, points)
    });
    assert_refused(boastful, "wins");
}

#[test]
fn a_playout_from_outside_the_batch_is_not_passed_on() {
    let mut renumbered =
        FaultyRunner(|batch, visit| Scalar.for_each(&batch.with_first_index(3), visit));
    assert!(errors(&mut renumbered, &JOBS)[1].is_some());
}

#[test]
fn run_sees_playouts_that_are_missing_or_in_the_wrong_job() {
    let (batch, mut totals) = (Batch::new(&JOBS).unwrap(), [Totals::default(); 2]);
    // Totals need not start at zero.
    (0..2).for_each(|_| Scalar.run(&batch, &mut totals).unwrap());
    let mut misplacing = Faulty(|batch, totals, _| {
        totals[0].playouts += batch.playouts();
        Ok(())
    });
    assert!(matches!(misplacing.run(&batch, &mut totals), Err(BackendError::Contract(_))));
    assert!(Faulty(|_, _, _| Ok(())).run_one(&Batch::new(&JOBS[..1]).unwrap()).is_err());
}

#[test]
fn a_sound_backend_passes_even_where_nobody_can_play() {
    let settled = Position::from_board(". X .\nX X X\n. X .".parse().unwrap(), Color::White);
    for jobs in [JOBS, [Job::new(settled, 4), Job::new(settled, 0)]] {
        assert_eq!(errors(&mut Scalar, &jobs), [None, None]);
        let mut plain =
            Faulty(|batch, totals, points| Scalar.run_with_points(batch, totals, points));
        assert_eq!(errors(&mut plain, &jobs), [None, None]);
    }
}
