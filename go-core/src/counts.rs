//! Sums for each point, packed small enough to bring back from a device for every leaf of a search.

use core::{fmt, ops::AddAssign};

use crate::{BackendError, Batch, Color, Point, Runner, Size, Totals};

/// What one colour did on one point over some playouts. It is a cell of
/// [`PointTotals`](crate::PointTotals) in one word, so a device adds to it with one atomic operation.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct PointCounts(u64);

impl PointCounts {
    const BITS: u32 = 21;

    /// The most playouts that can be counted.
    pub const MAX_PLAYOUTS: u64 = (1 << Self::BITS) - 1;

    /// The counts of one playout, in which the colour may have `owned` the point at the end, been the `first`
    /// to play there, and `won`.
    #[inline(always)]
    pub const fn of_one(owned: bool, first: bool, won: bool) -> Self {
        Self(
            owned as u64
                | (first as u64) << Self::BITS
                | ((first & won) as u64) << (2 * Self::BITS),
        )
    }

    /// How many counts a job has: Black's for each point, row by row from A1, and then White's.
    #[inline(always)]
    pub const fn for_each_job(size: Size) -> usize {
        2 * size.area()
    }

    /// The place of a colour's counts for `point` among those of a job.
    #[inline]
    pub fn place(size: Size, color: Color, point: Point) -> usize {
        color.index() * size.area() + point.row() * size.get() + point.column()
    }

    /// The playouts at whose end the colour owned the point.
    #[inline]
    pub const fn owned(self) -> u32 {
        self.field(0)
    }

    /// The playouts in which the colour was the first to play on the point.
    #[inline]
    pub const fn first_plays(self) -> u32 {
        self.field(1)
    }

    /// Those of the [first plays](Self::first_plays) that the colour went on to win.
    #[inline]
    pub const fn first_play_wins(self) -> u32 {
        self.field(2)
    }

    /// The word. The sum of two words is the word of the counts' sum.
    #[inline(always)]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The counts in a word from [`to_bits`](Self::to_bits).
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline]
    const fn field(self, index: u32) -> u32 {
        (self.0 >> (index * Self::BITS) & Self::MAX_PLAYOUTS) as u32
    }
}

impl AddAssign for PointCounts {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.wrapping_add(other.0);
    }
}

impl fmt::Debug for PointCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        [self.owned(), self.first_plays(), self.first_play_wins()].fmt(f)
    }
}

/// Plays the leaves of a tree search for many threads at once, and gives back only their sums.
///
/// A [backend](crate::Backend::queue) offers one if it plays far more games than the threads can select leaves.
pub trait LeafQueue {
    /// Plays the batch, and overwrites each job's place in `totals`, and [its places](PointCounts::for_each_job)
    /// in `counts`. It waits for the results, while other threads' batches are played too. After an error,
    /// the slices hold nothing of use.
    fn play_leaves(
        &self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        counts: &mut [PointCounts],
    ) -> Result<(), BackendError>;
}

impl<R: Runner + ?Sized> LeafQueue for R {
    fn play_leaves(
        &self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        counts: &mut [PointCounts],
    ) -> Result<(), BackendError> {
        let Some(size) = BackendError::check_leaves(batch, totals, counts)? else { return Ok(()) };
        totals.fill(Totals::default());
        counts.fill(PointCounts::default());
        self.for_each(batch, &mut |playout| {
            playout.add_to(totals, &mut []);
            let mut jobs = counts.chunks_exact_mut(PointCounts::for_each_job(size));
            if let Some(counts) = jobs.nth(playout.job()) {
                playout.marks().add_to(size, counts);
            }
        });
        Ok(())
    }
}

impl BackendError {
    /// Checks the arguments of [`LeafQueue::play_leaves`], and returns the batch's size.
    pub fn check_leaves(
        batch: &Batch<'_>,
        totals: &[Totals],
        counts: &[PointCounts],
    ) -> Result<Option<Size>, Self> {
        Self::check_lengths(batch.jobs(), totals, &[])?;
        let (jobs, each) = (totals.len(), batch.size().map_or(1, PointCounts::for_each_job));
        if counts.len() != jobs * each {
            return Err(Self::Length { jobs, places: counts.len() / each });
        }
        if batch.playouts() > PointCounts::MAX_PLAYOUTS {
            return Err(Self::Unsupported("a batch of leaves must have fewer than 2^21 playouts"));
        }
        Ok(batch.size())
    }
}
