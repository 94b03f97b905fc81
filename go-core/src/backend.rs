//! What runs playouts: the backend trait, and the scalar backend.

use core::{fmt, iter, num::NonZeroUsize, ops::Range};

use crate::contract::{WRONG_COUNT, check_summary, checksum, require};
use crate::{Batch, Color, Job, LeafQueue, Playout, PointSet, PointTotals, Summary, Totals, lanes};

/// Anything that plays a [`Batch`]. This project's backends give equal totals for equal batches.
///
/// ```
/// use go_core::{Backend, Batch, Job, Position, Scalar, Size};
///
/// let jobs = [Job::new(Position::new(Size::NINE), 100)];
/// let totals = Scalar.run_one(&Batch::new(&jobs)?)?;
/// assert_eq!(totals.playouts, 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Implementing it
///
/// For playouts with other moves, use [`CustomPolicy`](crate::CustomPolicy) instead. This trait is for
/// another device, or for a wrapper around a backend. An implementation must:
///
/// - play each job exactly `count` times;
/// - add every playout to `points` too, unless that is empty. Dead stones are judged from it;
/// - record first plays if the batch [asks](Batch::records_first_plays). RAVE learns from them.
///
/// [`Playout::add_to`] does the adding, and a [`PackedEnding`](lanes::PackedEnding) makes a `Playout`
/// from a final board. The provided methods return [`BackendError::Contract`] when they see one of
/// these rules broken. After a direct call of `run_with_points`, [`BackendError::check_results`]
/// makes the same checks.
pub trait Backend {
    /// A short name for logs, such as `scalar` or `simd-avx2`.
    fn name(&self) -> &str;

    /// Plays the batch, and adds each job's results to the same place in `totals`, and in `points`
    /// unless that is empty. After an error both are as they were.
    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError>;

    /// Plays the batch, and adds each job's results to the same place in `totals`. After
    /// [`BackendError::Contract`], `totals` holds whatever the faulty backend added.
    fn run(&mut self, batch: &Batch<'_>, totals: &mut [Totals]) -> Result<(), BackendError> {
        let played = |totals: &[Totals]| checksum(totals.iter().map(|totals| totals.playouts));
        let expected =
            played(totals).wrapping_add(checksum(batch.jobs().iter().map(|job| job.count)));
        self.run_with_points(batch, totals, &mut [])?;
        require(played(totals) == expected, WRONG_COUNT)
    }

    /// Plays a batch of one job, and returns its results.
    fn run_one(&mut self, batch: &Batch<'_>) -> Result<Totals, BackendError> {
        let mut totals = [Totals::default()];
        self.run(batch, &mut totals)?;
        BackendError::check_results(batch, &totals, &[])?;
        Ok(totals[0])
    }

    /// Plays the batch, and calls `visit` once for each playout, with its place in the batch and its
    /// summary. The order is not fixed. After an error, some playouts may have been visited.
    ///
    /// The default plays one game at a time, which is slow. Override it to serve a tree search well.
    fn summarize(
        &mut self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(u64, &Summary),
    ) -> Result<(), BackendError> {
        let starts = batch.jobs().iter().flat_map(|job| (0..job.count).map(|_| job.position));
        for (place, start) in (0..).zip(starts) {
            let (mut totals, mut points) = ([Totals::default()], [PointTotals::default()]);
            let job = Job::new(start, 1);
            let single = batch.single(&job, place);
            self.run_with_points(&single, &mut totals, &mut points)?;
            BackendError::check_results(&single, &totals, &points)?;
            let first_plays = Color::BOTH.map(|color| {
                let is_first = |&point: &_| points[0].first_plays(color, point) > 0;
                PointSet::from_points(start.size(), start.size().points().filter(is_first))
            });
            visit(place, &Summary { totals: totals[0], first_plays });
        }
        Ok(())
    }

    /// The runner and the number of threads behind this backend, if a search may start the threads itself.
    fn team(&self) -> Option<ThreadTeam<'_>> {
        None
    }

    /// Whether each batch costs so much to start that it should have thousands of playouts, as on a
    /// GPU.
    fn wants_large_batches(&self) -> bool {
        false
    }

    /// The queue through which all of a tree search's threads may use this backend's device at once.
    fn queue(&self) -> Option<&(dyn LeafQueue + Sync)> {
        None
    }
}

/// A runner that several threads may use at once.
#[derive(Clone, Copy)]
pub struct ThreadTeam<'a> {
    /// What each thread plays on.
    pub runner: &'a (dyn Runner + Sync),
    /// The most threads to use.
    pub threads: NonZeroUsize,
}

impl fmt::Debug for ThreadTeam<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {} threads", self.runner.runner_name(), self.threads)
    }
}

/// A backend that plays on the calling thread, and can hand over each playout as it ends. Every runner
/// is a [`Backend`].
///
/// ```
/// use go_core::{Batch, Job, Position, Runner, Scalar, Size};
///
/// let jobs = [Job::new(Position::new(Size::NINE), 3)];
/// Scalar.for_each(&Batch::new(&jobs)?, &mut |playout| {
///     println!("{} moves\n{}", playout.moves(), playout.board());
/// });
/// # Ok::<(), go_core::BatchError>(())
/// ```
pub trait Runner {
    /// The backend's [name](Backend::name).
    fn runner_name(&self) -> &'static str;

    /// Plays the parts of the batch that `parts` yields, counting from 0 for the batch's first
    /// playout and ignoring what lies past its last. The next part is asked for only when a lane is
    /// free, so threads can take parts from one queue. Playouts end in no fixed order.
    fn for_each_in(
        &self,
        batch: &Batch<'_>,
        parts: &mut dyn Iterator<Item = Range<u64>>,
        visit: &mut dyn FnMut(&Playout<'_>),
    );

    /// Plays the whole batch. Playouts end in no fixed order.
    fn for_each(&self, batch: &Batch<'_>, visit: &mut dyn FnMut(&Playout<'_>)) {
        self.for_each_in(batch, &mut iter::once(0..batch.playouts()), visit);
    }

    /// Plays the whole batch, and calls `visit` with each playout's place in it and its summary. It is
    /// [`Backend::summarize`] for threads that share one runner.
    ///
    /// It returns [`BackendError::Contract`] if the runner plays too many or too few playouts, or
    /// leaves out first plays that the batch asks for.
    fn for_each_summary(
        &self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(u64, &Summary),
    ) -> Result<(), BackendError> {
        let (mut played, mut outcome) = (0, Ok(()));
        self.for_each(batch, &mut |playout| {
            let (place, summary) = (batch.place_of(playout), playout.summary());
            played += 1;
            match check_summary(batch, place, &summary) {
                Ok(()) => visit(place, &summary),
                Err(error) => outcome = Err(error),
            }
        });
        outcome.and(require(played == batch.playouts(), WRONG_COUNT))
    }
}

impl<R: Runner> Backend for R {
    fn name(&self) -> &str {
        self.runner_name()
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        BackendError::check_lengths(batch.jobs(), totals, points)?;
        self.for_each(batch, &mut |playout| playout.add_to(totals, points));
        Ok(())
    }

    fn summarize(
        &mut self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(u64, &Summary),
    ) -> Result<(), BackendError> {
        self.for_each_summary(batch, visit)
    }
}

/// One game at a time, in ordinary integers. It allocates nothing and runs anywhere.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scalar;

impl Runner for Scalar {
    fn runner_name(&self) -> &'static str {
        "scalar"
    }

    fn for_each_in(
        &self,
        batch: &Batch<'_>,
        parts: &mut dyn Iterator<Item = Range<u64>>,
        visit: &mut dyn FnMut(&Playout<'_>),
    ) {
        lanes::play::<u32, u64>(batch, parts, visit);
    }
}

/// Why a backend did not play a batch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackendError {
    /// The results do not have a place for each job.
    Length {
        /// The number of jobs.
        jobs: usize,
        /// The number of places.
        places: usize,
    },
    /// The backend does not play this size or policy, for the reason given.
    Unsupported(&'static str),
    /// The backend's device failed, for the reason given. Another backend may do better.
    Failed(&'static str),
    /// The backend did not do [what every backend must](Backend#implementing-it), as the text says.
    Contract(&'static str),
}

impl BackendError {
    /// Checks that `totals`, and `points` unless it is empty, have one place for each job. An
    /// implementation of [`Backend::run_with_points`] calls it first.
    pub fn check_lengths(
        jobs: &[Job],
        totals: &[Totals],
        points: &[PointTotals],
    ) -> Result<(), Self> {
        let check = |places| match jobs.len() {
            jobs if jobs == places => Ok(()),
            jobs => Err(Self::Length { jobs, places }),
        };
        check(totals.len())?;
        if points.is_empty() { Ok(()) } else { check(points.len()) }
    }
}

impl fmt::Display for BackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length { jobs, places } => {
                write!(f, "the batch has {jobs} jobs, but there is room for {places} results")
            }
            Self::Unsupported(reason) | Self::Failed(reason) | Self::Contract(reason) => {
                f.write_str(reason)
            }
        }
    }
}

impl core::error::Error for BackendError {}
