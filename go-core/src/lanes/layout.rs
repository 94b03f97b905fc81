//! How the rows of a board are packed into words.

use crate::{Point, PointSet, Size};

/// The most words in any layout.
const MAX_WORDS: usize = 7;

/// One lane's set of points. The words that its layout does not use are 0.
pub(crate) type Words = [u64; MAX_WORDS];

/// A packing of rows into words.
///
/// Rows are interleaved: row `r` lies in word `r % words`. The row above is then the same bits of the next
/// word, and only the last word needs a shift to find it. This is 9x9, with two spare bits between rows
/// so that no bit is adjacent to two rows:
///
/// ```text
///          bits 0-8    bits 11-19   bits 22-30
/// word 0    row 0        row 3        row 6
/// word 1    row 1        row 4        row 7
/// word 2    row 2        row 5        row 8
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) words: usize,
    pub(crate) word_bits: u32,
}

impl Layout {
    /// Up to 9x9, with a stride of 11.
    pub(crate) const SMALL: Self = Self { words: 3, word_bits: 32 };
    /// Up to 14x14, with a stride of 16.
    pub(crate) const MEDIUM: Self = Self { words: 7, word_bits: 32 };
    /// Up to 19x19, with a stride of 21.
    pub(crate) const LARGE: Self = Self { words: 7, word_bits: 64 };

    /// Each layout is compiled once, and a mask fits it to the smaller boards.
    pub(crate) const fn of(size: Size) -> Self {
        match size.get() {
            ..=9 => Self::SMALL,
            10..=14 => Self::MEDIUM,
            _ => Self::LARGE,
        }
    }

    /// The distance between the rows that share a word.
    #[inline(always)]
    pub(crate) const fn stride(self) -> u32 {
        (self.word_bits + 1) / self.rows_in_word()
    }

    #[inline(always)]
    const fn rows_in_word(self) -> u32 {
        if matches!(self, Self::MEDIUM) { 2 } else { 3 }
    }

    /// One word of the whole board.
    #[inline(always)]
    pub(crate) fn board_word(self, size: Size, word: usize) -> u64 {
        let mut bits = 0;
        for place in 0..self.rows_in_word() {
            if word + place as usize * self.words < size.get() {
                bits |= ((1 << size.get()) - 1) << (place * self.stride());
            }
        }
        bits
    }

    /// The word that holds `row`, and the bit at which the row starts.
    #[inline(always)]
    pub(crate) const fn place(self, row: usize) -> (usize, u32) {
        (row % self.words, (row / self.words) as u32 * self.stride())
    }

    /// Calls `work` with the layout for `size` as a constant, so that it needs no divisions.
    #[inline(always)]
    pub(crate) fn with<T>(size: Size, work: impl FnOnce(Self) -> T) -> T {
        match Self::of(size) {
            Self::SMALL => work(Self::SMALL),
            Self::MEDIUM => work(Self::MEDIUM),
            _ => work(Self::LARGE),
        }
    }

    pub(crate) fn pack(set: &PointSet) -> Words {
        let mut words = Words::default();
        Self::with(
            set.size(),
            #[inline(always)]
            |layout| {
                for row in 0..set.size().get() {
                    let (word, shift) = layout.place(row);
                    words[word] |= u64::from(set.row(row)) << shift;
                }
            },
        );
        words
    }

    pub(crate) fn pack_point(size: Size, point: Option<Point>) -> Words {
        let mut words = Words::default();
        if let Some(point) = point {
            let (word, shift) = Self::with(size, |layout| layout.place(point.row()));
            words[word] = 1 << (shift + point.column() as u32);
        }
        words
    }

    pub(crate) fn unpack(size: Size, words: &Words) -> PointSet {
        Self::with(
            size,
            #[inline(always)]
            |layout| {
                PointSet::from_rows(size, |row| {
                    let (word, shift) = layout.place(row);
                    (words[word] >> shift) as u32
                })
            },
        )
    }
}

/// The order in which a playout counts its [candidates](crate::Policy#candidates-and-draws): left to
/// right along each row, with the rows in the order in which the lanes store them. That is every
/// third row up to 9x9 (1, 4, 7, 2, 5, 8, 3, 6, 9), and every seventh on larger boards. It may change
/// in a later release.
pub fn draw_order(size: Size) -> impl Iterator<Item = Point> + Clone {
    let (side, words) = (size.get(), Layout::of(size).words);
    let rows = (0..words).flat_map(move |word| (word..side).step_by(words));
    rows.flat_map(move |row| (0..side).map(move |column| Point::at(column, row)))
}
