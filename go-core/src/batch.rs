//! A request for playouts.

use core::fmt;

use crate::{Komi, Playout, Policy, Position, Size};

/// A position, and how many times to play it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job {
    /// Where the playouts start.
    pub position: Position,
    /// How many to play. It may be 0.
    pub count: u64,
}

impl Job {
    /// `count` playouts from `position`.
    pub const fn new(position: Position, count: u64) -> Self {
        Self { position, count }
    }
}

/// Playouts from several positions of one size, so that a backend can keep all its lanes full.
///
/// The playouts are numbered from the [first index](Self::with_first_index) through each job in
/// turn. A playout's moves depend only on its position, the policy, the seed and that index.
///
/// ```
/// use go_core::{Batch, Job, Policy, Position, Size};
///
/// let jobs = [Job::new(Position::new(Size::NINE), 100); 3];
/// let batch = Batch::new(&jobs)?.with_policy(Policy::Liberty).with_seed(42);
/// assert_eq!(batch.playouts(), 300);
/// # Ok::<(), go_core::BatchError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    jobs: &'a [Job],
    playouts: u64,
    policy: Policy,
    komi: Komi,
    seed: u64,
    first_index: u64,
    records_first_plays: bool,
}

impl<'a> Batch<'a> {
    /// The most playouts in a batch. Their [`Totals`](crate::Totals) cannot overflow.
    pub const MAX_PLAYOUTS: u64 = 1 << 52;

    /// A batch with the `Uniform` policy, a komi of 7.5, and a seed and a first index of 0.
    pub fn new(jobs: &'a [Job]) -> Result<Self, BatchError> {
        if let Some(job) =
            jobs.iter().position(|job| job.position.size() != jobs[0].position.size())
        {
            return Err(BatchError::MixedSizes { job });
        }
        let playouts = jobs.iter().fold(0, |sum, job| job.count.saturating_add(sum));
        if playouts > Self::MAX_PLAYOUTS {
            return Err(BatchError::TooManyPlayouts);
        }
        let (policy, komi) = Default::default();
        Ok(Self {
            jobs,
            playouts,
            policy,
            komi,
            seed: 0,
            first_index: 0,
            records_first_plays: false,
        })
    }

    /// Sets how moves are chosen.
    #[must_use]
    pub const fn with_policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Sets the komi that decides the winners.
    #[must_use]
    pub const fn with_komi(self, komi: Komi) -> Self {
        Self { komi, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub const fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the index of the first playout, so that a batch can go on where another stopped.
    /// Indices wrap at 2^64.
    #[must_use]
    pub const fn with_first_index(self, first_index: u64) -> Self {
        Self { first_index, ..self }
    }

    /// Also records who first plays on each point, as RAVE needs. The games stay the same.
    #[must_use]
    pub const fn with_first_plays(self) -> Self {
        Self { records_first_plays: true, ..self }
    }

    /// The jobs.
    pub const fn jobs(&self) -> &'a [Job] {
        self.jobs
    }

    /// The size of every board, or `None` if there are no jobs.
    pub fn size(&self) -> Option<Size> {
        self.jobs.first().map(|job| job.position.size())
    }

    /// The number of playouts in all the jobs.
    pub const fn playouts(&self) -> u64 {
        self.playouts
    }

    /// How moves are chosen.
    pub const fn policy(&self) -> Policy {
        self.policy
    }

    /// The komi.
    pub const fn komi(&self) -> Komi {
        self.komi
    }

    /// The seed.
    pub const fn seed(&self) -> u64 {
        self.seed
    }

    /// The index of the first playout.
    pub const fn first_index(&self) -> u64 {
        self.first_index
    }

    /// Whether [first plays](Self::with_first_plays) are recorded.
    pub const fn records_first_plays(&self) -> bool {
        self.records_first_plays
    }

    /// The place in this batch of one of its playouts, counting from 0 through each job in turn.
    pub const fn place_of(&self, playout: &Playout<'_>) -> u64 {
        playout.index().wrapping_sub(self.first_index)
    }

    /// A batch of only the playout at `place`. `job` holds its position, with a count of 1.
    pub(crate) const fn single(self, job: &'a Job, place: u64) -> Self {
        let first_index = self.first_index.wrapping_add(place);
        Self { jobs: core::slice::from_ref(job), playouts: 1, first_index, ..self }
    }
}

/// Why jobs do not make a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BatchError {
    /// A job's board differs in size from the first job's.
    MixedSizes {
        /// Its place among the jobs, from 0.
        job: usize,
    },
    /// The counts add up to more than [`Batch::MAX_PLAYOUTS`].
    TooManyPlayouts,
}

impl fmt::Display for BatchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MixedSizes { job } => write!(f, "job {job} has another board size than job 0"),
            Self::TooManyPlayouts => {
                write!(f, "a batch has at most {} playouts", Batch::MAX_PLAYOUTS)
            }
        }
    }
}

impl core::error::Error for BatchError {}
