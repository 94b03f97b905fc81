//! What a finished playout adds to the counts of each point.

use super::packed::PackedEnding;
use crate::lanes::{Lanes, Layout, Planes, Words, each_word, planes};
use crate::{Color, PointCounts, Size};

/// The words of one set of points.
const SET: usize = size_of::<Words>() / size_of::<u64>();

/// Where the sets of first plays start, and the word that has a bit for the winner.
const FIRST_PLAYS: usize = 2 * SET;
const WINNER: usize = 4 * SET;

/// Who owns each point at the end of a playout, who played there first, and who won. The meaning of its words
/// holds within a release.
#[derive(Clone, Copy, Debug)]
pub struct PackedMarks(pub [u64; Self::WORDS]);

impl PackedMarks {
    /// How many words it has.
    pub const WORDS: usize = WINNER + 1;

    /// The marks of `ending`, on a board of `size`.
    #[inline(always)]
    pub fn new(ending: &PackedEnding, size: Size, winner: Option<Color>) -> Self {
        let owned = match Layout::of(size) {
            Layout::SMALL => owned::<u32, { Layout::SMALL.words }>(ending, size),
            Layout::MEDIUM => owned::<u32, { Layout::MEDIUM.words }>(ending, size),
            _ => owned::<u64, { Layout::LARGE.words }>(ending, size),
        };
        let mut words = [0; Self::WORDS];
        words[..FIRST_PLAYS].copy_from_slice(owned.as_flattened());
        words[FIRST_PLAYS..WINNER].copy_from_slice(ending.first_plays.as_flattened());
        words[WINNER] = winner.map_or(0, |color| 1 << color.index());
        Self(words)
    }

    /// Adds the playout to all the counts of a job.
    pub(crate) fn add_to(&self, size: Size, counts: &mut [PointCounts]) {
        let rows = (0..).step_by(size.get()).zip(counts.chunks_exact_mut(size.get()));
        for (first, row) in rows {
            let start = MarkPlace::new(size, first);
            for (bit, counts) in (start.bit..).zip(row) {
                *counts += MarkPlace { bit, ..start }.read(|word| self.0[word]);
            }
        }
    }
}

/// Where [`PackedMarks`] have one of a job's counts.
#[derive(Clone, Copy, Debug)]
pub struct MarkPlace {
    color: u32,
    word: usize,
    bit: u32,
}

impl MarkPlace {
    /// For the counts at [`place`](PointCounts::place).
    #[inline(always)]
    pub fn new(size: Size, place: u32) -> Self {
        let (side, area) = (size.get() as u32, size.area() as u32);
        let color = u32::from(place >= area);
        let point = place - color * area;
        let (word, shift) = Layout::of(size).place((point / side) as usize);
        Self { color, word: color as usize * SET + word, bit: shift + point % side }
    }

    /// What a playout adds here, if `word` gives the words of its marks.
    #[inline(always)]
    pub fn read(self, word: impl Fn(usize) -> u64) -> PointCounts {
        let has = |index, bit: u32| word(index) >> bit & 1 != 0;
        let (owned, first) = (has(self.word, self.bit), has(FIRST_PLAYS + self.word, self.bit));
        PointCounts::of_one(owned, first, has(WINNER, self.color))
    }
}

/// The stones of each colour, with the empty points that they reach.
#[inline(always)]
pub(super) fn reached<V: Lanes, const W: usize>(
    ending: &PackedEnding,
    size: Size,
) -> [Planes<V, W>; 2] {
    let [black, white] = &ending.stones;
    let (mut black, mut white) = (Planes::<V, W>::splat(black), Planes::<V, W>::splat(white));
    let layout = Planes::<V, W>::LAYOUT;
    let empty = planes!(|i| V::splat(layout.board_word(size, i)) ^ black[i] ^ white[i]);
    // Most playouts leave no two empty points side by side, and then one step is known to be enough.
    let is_scattered = planes!(|i| empty.right(i) | empty.above(i)).common_strips(&empty).is_zero();
    while ((black.grow(&empty) & white.grow(&empty)) | is_scattered).to_bits() == 0 {}
    [black, white]
}

#[inline(always)]
fn owned<V: Lanes, const W: usize>(ending: &PackedEnding, size: Size) -> [Words; 2] {
    let ([black, white], mut owned) = (reached::<V, W>(ending, size), [Words::default(); 2]);
    each_word!(|i| {
        owned[0][i] = (black[i] & !white[i]).lane(0);
        owned[1][i] = (white[i] & !black[i]).lane(0);
    });
    owned
}
