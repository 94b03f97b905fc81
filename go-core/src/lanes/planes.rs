//! A set of points in each lane.

use core::ops::{Index, IndexMut};

use super::{Lanes, Layout, Words, word_bits};

/// Runs `$body` for each word. It is unrolled here, since the optimiser gives up on long bodies,
/// and a loop would test for the first and the last word on every turn.
macro_rules! each_word {
    (|$word:ident| $body:expr) => {
        each_word!(@ $word, $body, 0 1 2 3 4 5 6)
    };
    (@ $word:ident, $body:expr, $($index:literal)*) => {{
        $(if const { $index < W } {
            let $word: usize = $index;
            $body;
        })*
    }};
}

/// Builds a set from a formula for each word. Evaluating the whole formula word by word keeps its
/// intermediate values in registers, where whole sets would not fit.
macro_rules! planes {
    (|$word:ident| $formula:expr) => {{
        let mut set = Planes::<V, W>::empty();
        each_word!(|$word| set[$word] = $formula);
        set
    }};
}

pub(crate) use {each_word, planes};

/// A set of points in each lane, packed into `W` words as [`Layout`] says.
///
/// The methods that look at neighbours leave stray bits off the board. Their callers mask them.
#[derive(Clone, Copy)]
pub(crate) struct Planes<V, const W: usize>(pub(crate) [V; W]);

impl<V: Lanes, const W: usize> Planes<V, W> {
    pub(crate) const LAYOUT: Layout = Layout { words: W, word_bits: word_bits::<V>() };

    #[inline(always)]
    pub(crate) fn empty() -> Self {
        Self([V::splat(0); W])
    }

    #[inline(always)]
    pub(crate) fn splat(words: &Words) -> Self {
        planes!(|i| V::splat(words[i]))
    }

    #[inline(always)]
    pub(crate) fn lane(&self, lane: usize) -> Words {
        let mut words = Words::default();
        each_word!(|i| words[i] = self[i].lane(lane));
        words
    }

    #[inline(always)]
    pub(crate) fn set_lane(&mut self, lane: usize, words: &Words) {
        each_word!(|i| self[i].set_lane(lane, words[i]));
    }

    /// Word `i` of the points that have a member just above them.
    #[inline(always)]
    pub(crate) fn above(&self, i: usize) -> V {
        if i + 1 < W { self[i + 1] } else { self[0].shift_right(Self::LAYOUT.stride()) }
    }

    /// Word `i` of the points that have a member just below them.
    #[inline(always)]
    pub(crate) fn below(&self, i: usize) -> V {
        if i > 0 { self[i - 1] } else { self[W - 1].shift_left(Self::LAYOUT.stride()) }
    }

    /// Word `i` of the points that have a member just to their left.
    #[inline(always)]
    pub(crate) fn left(&self, i: usize) -> V {
        self[i].plus(self[i])
    }

    /// Word `i` of the points that have a member just to their right.
    #[inline(always)]
    pub(crate) fn right(&self, i: usize) -> V {
        self[i].shift_right(1)
    }

    /// Word `i` of the points that have a member for a neighbour.
    #[inline(always)]
    pub(crate) fn beside(&self, i: usize) -> V {
        (self.left(i) | self.right(i)) | (self.above(i) | self.below(i))
    }

    /// Word `i` of the points that have two or more members for neighbours.
    #[inline(always)]
    pub(crate) fn twice_beside(&self, i: usize) -> V {
        let (left, right, above, below) =
            (self.left(i), self.right(i), self.above(i), self.below(i));
        left.majority(right, above) | (below & (left | right | above))
    }

    /// Word `i` of the points that have a member `rows` above them, from -2 to 2.
    #[inline(always)]
    pub(crate) fn rows_up(&self, i: usize, rows: isize) -> V {
        match (i + W).wrapping_add_signed(rows) {
            word if word < W => self[word].shift_left(Self::LAYOUT.stride()),
            word if word < 2 * W => self[word - W],
            word => self[word - 2 * W].shift_right(Self::LAYOUT.stride()),
        }
    }

    /// The set of just the first point, if there is one.
    #[inline(always)]
    pub(crate) fn first(&self) -> Self {
        let mut none_yet = V::splat(u64::MAX);
        planes!(|i| {
            if i > 0 {
                none_yet = none_yet & self[i - 1].is_zero();
            }
            self[i] & V::splat(0).minus(self[i]) & none_yet
        })
    }

    /// The points of `within` that are joined, through `within`, to a member.
    #[inline(always)]
    pub(crate) fn fill(&self, within: &Self) -> Self {
        let mut filled = planes!(|i| self[i] & within[i]);
        let mut is_whole = filled.is_empty();
        while (!is_whole).to_bits() != 0 {
            filled.sweep(within);
            is_whole = filled.grow(within);
        }
        filled
    }

    /// The union of the words. Each bit of it stands for a strip of `W` points, one above the other.
    #[inline(always)]
    pub(crate) fn strips(&self) -> V {
        let mut any = V::splat(0);
        each_word!(|i| any = any | self[i]);
        any
    }

    /// The [strips](Self::strips) of the points that both sets have.
    #[inline(always)]
    pub(crate) fn common_strips(&self, other: &Self) -> V {
        let mut any = self[0] & other[0];
        each_word!(|i| if i > 0 {
            any = any.or_and(self[i], other[i]);
        });
        any
    }

    /// The mask of lanes where the set is empty.
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> V {
        self.strips().is_zero()
    }

    /// The mask of lanes where the set has at most one point.
    #[inline(always)]
    pub(crate) fn is_at_most_one(&self) -> V {
        let (mut once, mut twice) = (V::splat(0), V::splat(0));
        each_word!(|i| (once, twice) = (once | self[i], twice | (once & self[i])));
        (twice | (once & once.minus(V::splat(1)))).is_zero()
    }

    /// For each word, the number of points in the words before it; and the total.
    #[inline(always)]
    pub(crate) fn ranks(&self) -> (Self, V) {
        let mut count = V::splat(0);
        let before = planes!(|i| {
            let before = count;
            count = count.plus(self[i].ones());
            before
        });
        (before, count)
    }

    /// The set of just the `rank`-th point, given the counts `before` each word. An empty set with
    /// a rank of 0 gives an empty set.
    #[inline(always)]
    pub(crate) fn nth(&self, before: &Self, rank: V) -> Self {
        let (word, bit) = Self::find_nth(
            rank,
            #[inline(always)]
            |i| (self[i], before[i]),
        );
        Self::in_word(word, bit)
    }

    /// The index of the word that has a set's `rank`-th point, and the point's bit. `words` gives each word, with the
    /// count before it.
    #[inline(always)]
    pub(crate) fn find_nth(rank: V, words: impl Fn(usize) -> (V, V)) -> (V, V) {
        let (mut found, mut skipped, mut index) = (words(0).0, V::splat(0), V::splat(W as u64 - 1));
        each_word!(|i| if i > 0 {
            let (word, before) = words(i);
            let is_earlier = rank.less_than(before);
            (found, skipped) = (is_earlier.select(found, word), is_earlier.select(skipped, before));
            // A mask of all ones is -1 as an integer.
            index = index.plus(is_earlier);
        });
        (index, found.nth_one(rank.minus(skipped)))
    }

    /// Each lane's word at its own `index`.
    #[inline(always)]
    pub(crate) fn word_at(&self, index: V) -> V {
        let mut word = self[0];
        each_word!(|i| if i > 0 {
            word = (index ^ V::splat(i as u64)).is_zero().select(self[i], word);
        });
        word
    }

    /// The set that has `bits` in the word at `index`, and nothing else.
    #[inline(always)]
    pub(crate) fn in_word(index: V, bits: V) -> Self {
        planes!(|i| bits & (index ^ V::splat(i as u64)).is_zero())
    }

    /// Spreads through `within`, which holds the set: left by one point, then up and down by a strip, and then right to
    /// the end of each run, by the carry of an addition. That fills most small groups at once.
    #[inline(always)]
    pub(crate) fn sweep(&mut self, within: &Self) {
        each_word!(|i| self[i] = self[i].or_and(self.right(i), within[i]));
        each_word!(|i| {
            let down = W - 1 - i;
            self[i] = self[i].or_and(self.below(i), within[i]);
            self[down] = self[down].or_and(self.above(down), within[down]);
        });
        each_word!(|i| self[i] = self[i].or_and(within[i], !within[i].plus(self[i])));
    }

    /// Spreads one step through `within`, and returns the mask of lanes where nothing was added.
    #[inline(always)]
    pub(crate) fn grow(&mut self, within: &Self) -> V {
        let mut added = V::splat(0);
        each_word!(|i| {
            let new = self.beside(i) & within[i] & !self[i];
            (self[i], added) = (self[i] | new, added | new);
        });
        added.is_zero()
    }
}

impl<V, const W: usize> Index<usize> for Planes<V, W> {
    type Output = V;

    #[inline(always)]
    fn index(&self, word: usize) -> &V {
        &self.0[word]
    }
}

impl<V, const W: usize> IndexMut<usize> for Planes<V, W> {
    #[inline(always)]
    fn index_mut(&mut self, word: usize) -> &mut V {
        &mut self.0[word]
    }
}
