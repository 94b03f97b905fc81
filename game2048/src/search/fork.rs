//! A chance node, opened: each spawn, each slide after it, and the values found so far.

use super::Mode;
use super::cache::Cache;
use super::replies::Replies;
use crate::line;

/// A board that waits for its spawn, and the depth left. It has an empty cell, and a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub(crate) board: u64,
    pub(crate) depth: u8,
}

impl Node {
    #[inline(always)]
    pub(crate) fn empty_cells(self) -> u32 {
        // Adds the sixteen digits in the highest. Baseline x86-64 has no instruction that counts.
        (line::empties(self.board).wrapping_mul(0x1111_1111_1111_1111) >> 60) as u32
    }

    /// The slides that opening it tries. The depth is at least 1.
    #[inline(always)]
    pub(crate) fn slides(self, mode: Mode) -> u64 {
        u64::from(self.empty_cells())
            * if mode.after_spawns(self.depth).1.is_some() { 8 } else { 4 }
    }

    /// Its value, from the sums over empty cells of the best slide after a 2 and after a 4.
    #[inline(always)]
    pub(crate) fn mean(self, twos: i32, fours: Option<i32>) -> i32 {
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

/// The nodes that follow one kind of spawn: four slides for each empty cell.
pub(crate) struct Fork {
    depth: u8,
    len: usize,
    boards: [u64; 64],
    values: [i32; 64],
    /// A bit for each legal slide that the cache did not know.
    unknown: u64,
}

impl Fork {
    /// For nodes that will have `depth` left.
    #[inline(always)]
    pub(crate) fn new(depth: u8) -> Self {
        Self { depth, len: 0, boards: [0; 64], values: [0; 64], unknown: 0 }
    }

    /// Lets `rank` fall on each empty cell of `board`, and looks up every slide after it.
    #[inline(always)]
    pub(crate) fn open(&mut self, board: u64, rank: u16, cache: &Cache<'_>) {
        let table = cache.table(self.depth);
        let (mut len, mut unknown) = (0, 0);
        for slides in Replies::new(board, rank) {
            self.boards.as_chunks_mut().0[len / 4 % 16] = slides;
            len += 4;
        }
        // In a loop of their own, many reads wait for memory together.
        for (value, &slid) in self.values[..len].iter_mut().zip(&self.boards).rev() {
            let (cached, is_known) = table.entry(slid).read();
            // No node has the board 0, so an illegal slide is never known.
            *value = core::hint::select_unpredictable(is_known, cached, 0);
            unknown = 2 * unknown + u64::from(!is_known & (slid != 0));
        }
        (self.len, self.unknown) = (len, unknown);
    }

    /// Takes the next node that needs a value, with its place for [`Self::set`].
    #[inline(always)]
    pub(crate) fn next_unknown(&mut self) -> Option<(usize, Node)> {
        let place = self.unknown.trailing_zeros() as usize;
        let board = *self.boards.get(place)?;
        self.unknown &= self.unknown - 1;
        Some((place, Node { board, depth: self.depth }))
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, place: usize, value: i32) {
        self.values[place] = value;
    }

    /// Over the empty cells, the sum of the best slide's value, or of 0 if that is negative.
    #[inline(always)]
    pub(crate) fn sum_of_best(&self) -> i32 {
        let spawns = self.values[..self.len].as_chunks().0;
        spawns.iter().map(|&[a, b, c, d]: &[i32; 4]| a.max(b).max(c.max(d)).max(0)).sum()
    }
}
