//! Checks that a backend did what its batch asked, so that a faulty one cannot mislead a search.

use crate::random::mix;
use crate::{BackendError, Batch, Color, PointTotals, Summary, Totals};

pub(crate) const WRONG_COUNT: BackendError =
    BackendError::Contract("the backend did not play each job as many times as its count says");
const TOO_MANY_WINS: BackendError =
    BackendError::Contract("the backend reported more wins than playouts");
const NO_POINTS: BackendError = BackendError::Contract(
    "the backend did not add each playout to `points`; for a policy of your own, use CustomPolicy",
);
const NO_FIRST_PLAYS: BackendError = BackendError::Contract(
    "the backend did not record first plays; for a policy of your own, use CustomPolicy",
);

impl BackendError {
    /// Checks what [`Backend::run_with_points`](crate::Backend::run_with_points) has added to `totals`
    /// and `points`, which must both have started at their defaults. `points` may be an empty slice.
    ///
    /// It finds a wrong number of playouts, more wins than playouts, playouts missing from `points`,
    /// and first plays that the batch asked for and did not get. It cannot tell whether the games
    /// were legal.
    ///
    /// ```
    /// use go_core::{Backend, BackendError, Batch, Job, PointTotals, Position, Scalar, Size, Totals};
    ///
    /// let jobs = [Job::new(Position::new(Size::NINE), 10)];
    /// let batch = Batch::new(&jobs)?;
    /// let (mut totals, mut points) = ([Totals::default()], [PointTotals::default()]);
    /// Scalar.run_with_points(&batch, &mut totals, &mut points)?;
    /// BackendError::check_results(&batch, &totals, &points)?;
    ///
    /// let untouched = [PointTotals::default()];
    /// assert!(BackendError::check_results(&batch, &totals, &untouched).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_results(
        batch: &Batch<'_>,
        totals: &[Totals],
        points: &[PointTotals],
    ) -> Result<(), Self> {
        Self::check_lengths(batch.jobs(), totals, points)?;
        for (place, (job, totals)) in batch.jobs().iter().zip(totals).enumerate() {
            require(totals.playouts == job.count, WRONG_COUNT)?;
            let wins = totals.black_wins.saturating_add(totals.white_wins);
            require(wins <= totals.playouts, TOO_MANY_WINS)?;
            let Some(points) = points.get(place) else { continue };
            require(points.playouts() == job.count, NO_POINTS)?;
            if needs_first_plays(batch, totals) {
                let played = |point| Color::BOTH.iter().any(|&c| points.first_plays(c, point) > 0);
                require(job.position.size().points().any(played), NO_FIRST_PLAYS)?;
            }
        }
        Ok(())
    }
}

/// Checks the summary of the playout at `place` in `batch`.
#[inline]
pub(crate) fn check_summary(
    batch: &Batch<'_>,
    place: u64,
    summary: &Summary,
) -> Result<(), BackendError> {
    require(place < batch.playouts(), WRONG_COUNT)?;
    let has_first_plays = || summary.first_plays.iter().any(|points| !points.is_empty());
    require(!needs_first_plays(batch, &summary.totals) || has_first_plays(), NO_FIRST_PLAYS)
}

/// A weighted sum of counts. The checksum of two lists added together is the sum of their checksums,
/// so it shows what was added to each job without a copy of the totals, which would need an allocation.
pub(crate) fn checksum(counts: impl Iterator<Item = u64>) -> u64 {
    (1..)
        .zip(counts)
        .fold(0, |sum, (job, count)| (mix(job) | 1).wrapping_mul(count).wrapping_add(sum))
}

/// A playout without a stone is just two passes, so one of more moves has a first play.
#[inline]
fn needs_first_plays(batch: &Batch<'_>, totals: &Totals) -> bool {
    batch.records_first_plays() && totals.moves > 2 * totals.playouts
}

#[inline]
pub(crate) fn require(holds: bool, error: BackendError) -> Result<(), BackendError> {
    if holds { Ok(()) } else { Err(error) }
}
