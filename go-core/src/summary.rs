//! What a tree search keeps of one playout.

use crate::{Color, PointSet, Size, Totals};

/// The result of one playout, and who first played on each point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The totals of this playout alone.
    pub totals: Totals,
    pub(crate) first_plays: [PointSet; 2],
}

impl Summary {
    /// The summary of no playout.
    pub fn empty(size: Size) -> Self {
        Self { totals: Totals::default(), first_plays: [PointSet::empty(size); 2] }
    }

    /// The points where `color` played before its opponent did. The set is empty unless the batch
    /// [asked](crate::Batch::with_first_plays).
    #[inline]
    pub const fn first_plays(&self, color: Color) -> &PointSet {
        &self.first_plays[color.index()]
    }
}
