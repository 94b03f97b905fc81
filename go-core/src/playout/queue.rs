//! The playouts that wait for a lane.

use core::ops::Range;

use super::step::Start;
use crate::lanes::Lanes;
use crate::{Batch, Color};

/// Which playout a lane holds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ticket {
    pub(super) white_starts: bool,
    pub(super) job: usize,
    pub(super) index: u64,
}

pub(super) struct Queue<'a, const W: usize> {
    batch: &'a Batch<'a>,
    parts: &'a mut dyn Iterator<Item = Range<u64>>,
    part: Range<u64>,
    job: usize,
    /// The playouts of the batch that belong to `job`.
    span: Range<u64>,
    start: Start<W>,
    white_starts: bool,
}

impl<'a, const W: usize> Queue<'a, W> {
    /// The batch has at least one job.
    pub(super) fn new<V: Lanes>(
        batch: &'a Batch<'a>,
        parts: &'a mut dyn Iterator<Item = Range<u64>>,
    ) -> Self {
        let first = &batch.jobs()[0];
        let start = Start::new::<V>(&first.position);
        let white_starts = first.position.to_move() == Color::White;
        Self { batch, parts, part: 0..0, job: 0, span: 0..first.count, start, white_starts }
    }

    #[inline]
    pub(super) fn next<V: Lanes>(&mut self) -> Option<(Ticket, &Start<W>)> {
        while self.part.is_empty() {
            let part = self.parts.next()?;
            self.part = part.start..part.end.min(self.batch.playouts());
        }
        let number = self.part.next()?;
        if !self.span.contains(&number) {
            self.seek::<V>(number);
        }
        let index = self.batch.first_index().wrapping_add(number);
        Some((Ticket { white_starts: self.white_starts, job: self.job, index }, &self.start))
    }

    /// Moves to the job that has playout `number`.
    fn seek<V: Lanes>(&mut self, number: u64) {
        let jobs = self.batch.jobs();
        while number < self.span.start {
            self.job -= 1;
            self.span = self.span.start - jobs[self.job].count..self.span.start;
        }
        while number >= self.span.end {
            self.job += 1;
            self.span = self.span.end..self.span.end + jobs[self.job].count;
        }
        self.start = Start::new::<V>(&jobs[self.job].position);
        self.white_starts = jobs[self.job].position.to_move() == Color::White;
    }
}
