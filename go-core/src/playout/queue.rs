//! The playouts that wait for a lane.

use core::ops::Range;

use super::packed::PackedPosition;
use crate::Batch;

/// Which playout a lane holds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PlayoutId {
    pub(super) white_starts: bool,
    pub(super) job: usize,
    pub(super) index: u64,
}

pub(super) struct Queue<'a> {
    batch: &'a Batch<'a>,
    parts: &'a mut dyn Iterator<Item = Range<u64>>,
    part: Range<u64>,
    job: usize,
    /// The playouts of the batch that belong to `job`.
    span: Range<u64>,
    start: PackedPosition,
}

impl<'a> Queue<'a> {
    /// `batch` must have at least one job.
    pub(super) fn new(
        batch: &'a Batch<'a>,
        parts: &'a mut dyn Iterator<Item = Range<u64>>,
    ) -> Self {
        let first = &batch.jobs()[0];
        let start = PackedPosition::new(&first.position);
        Self { batch, parts, part: 0..0, job: 0, span: 0..first.count, start }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Option<(PlayoutId, &PackedPosition)> {
        while self.part.is_empty() {
            let part = self.parts.next()?;
            self.part = part.start..part.end.min(self.batch.playouts());
        }
        let number = self.part.next()?;
        if !self.span.contains(&number) {
            self.seek(number);
        }
        let index = self.batch.first_index().wrapping_add(number);
        Some((
            PlayoutId { white_starts: self.start.white_to_move(), job: self.job, index },
            &self.start,
        ))
    }

    /// Moves to the job that has playout `number`.
    fn seek(&mut self, number: u64) {
        let jobs = self.batch.jobs();
        while number < self.span.start {
            self.job -= 1;
            self.span = self.span.start - jobs[self.job].count..self.span.start;
        }
        while number >= self.span.end {
            self.job += 1;
            self.span = self.span.end..self.span.end + jobs[self.job].count;
        }
        self.start = PackedPosition::new(&jobs[self.job].position);
    }
}
