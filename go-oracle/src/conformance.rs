//! The checks that every backend passes. Each panics at the first difference.

use std::collections::BTreeMap;

use go_core::{
    Backend, Batch, Board, Color, Generator, LeafQueue, Playout, PointCounts, PointSet,
    PointTotals, Runner, Scalar, Size, Summary, Totals,
};

use crate::play_out;

/// All that can be seen of a playout but its digest.
#[derive(Debug, PartialEq)]
struct Seen {
    job: usize,
    board: Board,
    moves: u32,
    balance: i32,
    winner: Option<Color>,
    first_plays: [PointSet; 2],
}

/// How the oracle ends each playout of a batch.
#[derive(Debug)]
pub struct Expected(BTreeMap<u64, Seen>);

impl Expected {
    /// Plays `batch` on the oracle.
    pub fn new(batch: &Batch<'_>) -> Self {
        let jobs = batch.jobs().iter().enumerate();
        let jobs = jobs.flat_map(|(at, job)| (0..job.count).map(move |_| at));
        let indices = (0..).map(|number| batch.first_index().wrapping_add(number));
        Self(indices.zip(jobs).map(|(index, job)| (index, ask_oracle(batch, job, index))).collect())
    }

    /// Checks that `play` visits each playout once, and that each ends as the oracle's does.
    pub fn check(&self, name: &str, play: impl FnOnce(&mut dyn FnMut(&Playout<'_>))) {
        let mut unseen = BTreeMap::from_iter(&self.0);
        play(&mut |playout| {
            let seen = Seen {
                job: playout.job(),
                board: playout.board(),
                moves: playout.moves(),
                balance: playout.balance(),
                winner: playout.winner(),
                first_plays: Color::BOTH.map(|color| playout.first_plays(color)),
            };
            let index = playout.index();
            assert_eq!(Some(&seen), unseen.remove(&index), "playout {index} on {name}");
        });
        assert!(unseen.is_empty(), "{name} left out {:?}", unseen.keys());
    }
}

/// Checks that each runner plays each playout of `batch` once, and ends it as the oracle does.
pub fn check_runners(runners: &[&dyn Runner], batch: &Batch<'_>) {
    let expected = Expected::new(batch);
    for runner in runners {
        expected.check(runner.runner_name(), |visit| runner.for_each(batch, visit));
    }
}

fn ask_oracle(batch: &Batch<'_>, job: usize, index: u64) -> Seen {
    let generator = Generator::new(batch.seed(), index);
    let playout = play_out(&batch.jobs()[job].position, batch.policy(), generator);
    let balance = playout.end.balance();
    let lead = f64::from(balance) - batch.komi().get();
    let winner = (lead != 0.0).then_some(if lead > 0.0 { Color::Black } else { Color::White });
    let first_plays = Color::BOTH.map(|color| {
        let is_first = |point| playout.first_plays.get(&point) == Some(&color);
        playout.end.points_where(|point| batch.records_first_plays() && is_first(point))
    });
    Seen { job, board: playout.end.board(), moves: playout.moves, balance, winner, first_plays }
}

/// Checks that each backend gives the scalar backend's totals for `batch`, digests and points included,
/// and its summary of each playout.
pub fn check_backends(backends: &mut [Box<dyn Backend>], batch: &Batch<'_>) {
    let run = |backend: &mut dyn Backend| {
        let mut totals = vec![Totals::default(); batch.jobs().len()];
        let mut points = vec![PointTotals::default(); batch.jobs().len()];
        backend.run_with_points(batch, &mut totals, &mut points).expect("the backend works");
        let mut summaries = Vec::new();
        let mut keep = |place, summary: &Summary| summaries.push((place, *summary));
        backend.summarize(batch, &mut keep).expect("the backend works");
        summaries.sort_by_key(|&(place, _)| place);
        (totals, points, summaries)
    };
    let expected = run(&mut Scalar);
    for backend in backends {
        assert_eq!(run(backend.as_mut()), expected, "on {}", backend.name());
    }
}

/// Checks that `queue` gives the sums that the scalar backend makes one playout and one point at a time.
pub fn check_queue(queue: &dyn LeafQueue, batch: &Batch<'_>) {
    let (jobs, size) = (batch.jobs().len(), batch.size().unwrap_or(Size::MIN));
    let mut expected = (vec![Totals::default(); jobs], vec![PointTotals::default(); jobs]);
    Scalar.run_with_points(batch, &mut expected.0, &mut expected.1).expect("it plays anything");
    // What was there before must be overwritten.
    let mut totals = expected.0.clone();
    let mut counts = vec![PointCounts::from_bits(!0); jobs * PointCounts::for_each_job(size)];
    queue.play_leaves(batch, &mut totals, &mut counts).expect("the queue works");
    assert_eq!(totals, expected.0);
    for (counts, points) in counts.chunks(PointCounts::for_each_job(size)).zip(&expected.1) {
        for (point, color) in
            size.points().flat_map(|point| Color::BOTH.map(|color| (point, color)))
        {
            let one = counts[PointCounts::place(size, color, point)];
            assert_eq!(
                [one.owned(), one.first_plays(), one.first_play_wins()].map(u64::from),
                [PointTotals::owned, PointTotals::first_plays, PointTotals::first_play_wins]
                    .map(|field| field(points, color, point)),
                "{color} on {point}"
            );
        }
    }
}
