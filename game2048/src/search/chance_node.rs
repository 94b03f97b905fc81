//! Afterstates, and the chance nodes that expand them into every spawn and every slide after it.

use super::Mode;
use super::cache::Cache;
use super::replies::Replies;
use crate::line;

/// A board after a slide and before its spawn, with the depth left. It has at least one empty cell
/// and one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Afterstate {
    pub(crate) board: u64,
    pub(crate) depth: u8,
}

impl Afterstate {
    #[inline(always)]
    pub(crate) fn empty_cells(self) -> u32 {
        // The product adds the sixteen hex digits into the highest one. Baseline x86-64 has no
        // `popcnt`.
        (line::empties(self.board).wrapping_mul(0x1111_1111_1111_1111) >> 60) as u32
    }

    /// The number of slides that expanding it tries. The depth is at least 1.
    #[inline(always)]
    pub(crate) fn slides(self, mode: Mode) -> u64 {
        u64::from(self.empty_cells())
            * if mode.after_spawns(self.depth).1.is_some() { 8 } else { 4 }
    }

    /// The expected value, rounded: `(0.9 * twos + 0.1 * fours) / cells`, or `twos / cells` if no 4
    /// can spawn. `twos` and `fours` add up the best slide after that spawn in each empty cell.
    #[inline(always)]
    pub(crate) fn expected_value(self, twos: i32, fours: Option<i32>) -> i32 {
        let cells = self.empty_cells();
        match fours {
            None => ((twos as u32 + cells / 2) / cells) as i32,
            Some(fours) => {
                let cells = u64::from(cells);
                ((9 * twos as u64 + fours as u64 + 5 * cells) / (10 * cells)) as i32
            }
        }
    }
}

/// The children of an afterstate for one rank of spawn: four slides for each empty cell.
pub(crate) struct ChanceNode {
    depth: u8,
    len: usize,
    boards: [u64; 64],
    values: [i32; 64],
    /// A bit for each legal slide that the cache did not know.
    unknown: u64,
}

impl ChanceNode {
    /// An empty one, whose children will have `depth` left.
    #[inline(always)]
    pub(crate) fn new(depth: u8) -> Self {
        Self { depth, len: 0, boards: [0; 64], values: [0; 64], unknown: 0 }
    }

    /// Spawns `rank` in each empty cell of `board`, and looks up every slide after it in the cache.
    #[inline(always)]
    pub(crate) fn expand(&mut self, board: u64, rank: u16, cache: &Cache<'_>) {
        let table = cache.table(self.depth);
        let (mut len, mut unknown) = (0, 0);
        for slides in Replies::new(board, rank) {
            self.boards.as_chunks_mut().0[len / 4 % 16] = slides;
            len += 4;
        }
        // The reads have a loop of their own so that their cache misses overlap.
        for (value, &slid) in self.values[..len].iter_mut().zip(&self.boards).rev() {
            let (cached, is_known) = table.entry(slid).read();
            // An illegal slide is the board 0, which is never in the cache.
            *value = core::hint::select_unpredictable(is_known, cached, 0);
            unknown = 2 * unknown + u64::from(!is_known & (slid != 0));
        }
        (self.len, self.unknown) = (len, unknown);
    }

    /// Takes the next child that needs a value, with its index for [`Self::set`].
    #[inline(always)]
    pub(crate) fn next_unknown(&mut self) -> Option<(usize, Afterstate)> {
        let index = self.unknown.trailing_zeros() as usize;
        let board = *self.boards.get(index)?;
        self.unknown &= self.unknown - 1;
        Some((index, Afterstate { board, depth: self.depth }))
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, index: usize, value: i32) {
        self.values[index] = value;
    }

    /// The sum over empty cells of `max(0, the best slide's value)`.
    #[inline(always)]
    pub(crate) fn sum_of_best(&self) -> i32 {
        let spawns = self.values[..self.len].as_chunks().0;
        spawns.iter().map(|&[a, b, c, d]: &[i32; 4]| a.max(b).max(c.max(d)).max(0)).sum()
    }
}
