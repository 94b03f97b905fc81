//! A finished playout: its board, its score and its digest.

use core::fmt;

use super::marks::{PackedMarks, reached};
use super::packed::PackedEnding;
use crate::lanes::{Lanes, Layout, each_word};
use crate::random::mix;
use crate::{Board, Color, Komi, PointSet, PointTotals, Score, Size, Summary, Totals};

/// One finished playout, as a [`Runner`](crate::Runner) hands it over.
#[derive(Clone, Copy)]
pub struct Playout<'a> {
    /// The final board stays packed, since most callers never ask for it.
    ending: &'a PackedEnding,
    size: Size,
    job: usize,
    index: u64,
    balance: i32,
    score: Score,
    digest: u64,
}

impl<'a> Playout<'a> {
    /// Scores and hashes `ending`, which is packed in `W` words of one lane.
    #[inline(always)]
    pub(super) fn new<V: Lanes, const W: usize>(
        ending: &'a PackedEnding,
        size: Size,
        komi: Komi,
        job: usize,
        index: u64,
    ) -> Self {
        let [black, white] = &ending.stones;
        // Two independent hashes, so that the CPU can work on both at once.
        let (mut of_black, mut of_white) = (mix(index), u64::MAX);
        each_word!(|i| (of_black, of_white) = (mix(of_black ^ black[i]), mix(of_white ^ white[i])));
        let digest = mix(of_black.wrapping_add(of_white));

        let [black, white] = reached::<V, W>(ending, size);
        // Points that both colours reach cancel out.
        let balance = black.ranks().1.minus(white.ranks().1).lane(0) as i32;
        Self { ending, size, job, index, balance, score: Score::new(balance, komi), digest }
    }

    /// The place of its job in the batch.
    #[inline]
    pub const fn job(&self) -> usize {
        self.job
    }

    /// The index that keyed its [`Generator`](crate::Generator).
    #[inline]
    pub const fn index(&self) -> u64 {
        self.index
    }

    /// The number of moves, passes included.
    #[inline]
    pub const fn moves(&self) -> u32 {
        self.ending.moves as u32
    }

    /// Black's area minus White's, before komi.
    #[inline]
    pub const fn balance(&self) -> i32 {
        self.balance
    }

    /// The winner after komi, or `None` for a draw.
    #[inline]
    pub fn winner(&self) -> Option<Color> {
        self.score.winner()
    }

    /// A hash of the index and the final board. A later release may change it.
    #[inline]
    pub const fn digest(&self) -> u64 {
        self.digest
    }

    /// The final board.
    pub fn board(&self) -> Board {
        Board::from_legal_stones(self.ending.stones.map(|words| Layout::unpack(self.size, &words)))
    }

    /// The points where `color` played before its opponent did. The set is empty unless the batch
    /// [asked](crate::Batch::with_first_plays).
    pub fn first_plays(&self, color: Color) -> PointSet {
        Layout::unpack(self.size, &self.ending.first_plays[color.index()])
    }

    /// Its result and first plays, which are all that a tree search keeps.
    pub fn summary(&self) -> Summary {
        let mut totals = Totals::default();
        totals.record(self);
        Summary { totals, first_plays: Color::BOTH.map(|color| self.first_plays(color)) }
    }

    pub(crate) fn marks(&self) -> PackedMarks {
        PackedMarks::new(self.ending, self.size, self.winner())
    }

    /// Adds the playout to `totals[job]` and `points[job]`. A slice too short for that is left alone.
    #[inline]
    pub fn add_to(&self, totals: &mut [Totals], points: &mut [PointTotals]) {
        if let Some(totals) = totals.get_mut(self.job()) {
            totals.record(self);
        }
        if let Some(points) = points.get_mut(self.job()) {
            points.record(self);
        }
    }
}

impl fmt::Debug for Playout<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playout")
            .field("job", &self.job())
            .field("index", &self.index())
            .field("moves", &self.moves())
            .field("score", &self.score)
            .field("board", &self.board())
            .finish_non_exhaustive()
    }
}
