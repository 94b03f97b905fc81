//! A backend, with a spare for when its device fails.

use std::num::NonZeroUsize;
use std::thread;

use go_core::{Backend, BackendError, Batch, LeafQueue, PointTotals, Summary, Team, Totals};

/// A spare backend, and the function to call when it takes over.
pub(crate) type Spare = (Box<dyn Backend + Send>, Box<dyn FnOnce(&BackendError) + Send>);

/// As a [`Backend`], it plays a batch that failed again on the spare.
#[expect(missing_debug_implementations, reason = "it holds only trait objects")]
pub struct Failover {
    pub(crate) current: Box<dyn Backend + Send>,
    pub(crate) spare: Option<Spare>,
}

impl Failover {
    /// Plays on `current` until its device fails.
    pub fn new(current: Box<dyn Backend + Send>, spare: Option<Spare>) -> Self {
        Self { current, spare }
    }

    /// How many cores a search may use: the backend's own or, if it has a queue, its spare's or else all.
    pub(crate) fn cores(&self) -> NonZeroUsize {
        let of_spare = || self.spare.as_ref().and_then(|spare| spare.0.team());
        match self.current.queue() {
            Some(_) => {
                of_spare().map(|team| team.threads).or_else(|| thread::available_parallelism().ok())
            }
            None => self.current.team().map(|team| team.threads),
        }
        .unwrap_or(NonZeroUsize::MIN)
    }

    /// Changes to the spare if `error` is a failed device and there is one. Otherwise returns it.
    pub(crate) fn recover(&mut self, error: BackendError) -> Result<(), BackendError> {
        let is_failure = matches!(error, BackendError::Failed(_));
        let Some((spare, warn)) = self.spare.take_if(|_| is_failure) else { return Err(error) };
        warn(&error);
        self.current = spare;
        Ok(())
    }
}

impl Backend for Failover {
    fn name(&self) -> &str {
        self.current.name()
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        while let Err(error) = self.current.run_with_points(batch, totals, points) {
            self.recover(error)?;
        }
        Ok(())
    }

    /// A device may fail after it has reported some playouts, and `visit` must see none twice. So while
    /// there is a spare, the summaries are buffered until the whole batch has succeeded.
    fn summarize(
        &mut self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(u64, &Summary),
    ) -> Result<(), BackendError> {
        if self.spare.is_some() {
            let mut held = Vec::new();
            match self.current.summarize(batch, &mut |place, one| held.push((place, *one))) {
                Ok(()) => {
                    held.iter().for_each(|(place, one)| visit(*place, one));
                    return Ok(());
                }
                Err(error) => self.recover(error)?,
            }
        }
        self.current.summarize(batch, visit)
    }

    fn team(&self) -> Option<Team<'_>> {
        self.current.team()
    }

    fn wants_large_batches(&self) -> bool {
        self.current.wants_large_batches()
    }

    fn queue(&self) -> Option<&(dyn LeafQueue + Sync)> {
        self.current.queue()
    }
}
