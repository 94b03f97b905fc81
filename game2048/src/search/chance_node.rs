//! Afterstates, and the chance nodes that expand them into every spawn and every slide after it.

use super::cache::{Cache, Table};
use super::model::{Branch, MAX_STEPS, Model};
use super::replies::Replies;
use crate::{Board, line};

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
}

/// The children of an afterstate for one rank of spawn: four slides for each empty cell.
pub(crate) struct ChanceNode {
    branch: Branch,
    len: usize,
    boards: [u64; 64],
    values: [i32; 64],
    /// A bit for each legal slide that the cache did not know.
    unknown: u64,
}

impl ChanceNode {
    /// One without children yet.
    #[inline(always)]
    pub(crate) fn new(branch: Branch) -> Self {
        Self { branch, len: 0, boards: [0; 64], values: [0; 64], unknown: 0 }
    }

    /// Spawns in each empty cell of `board`, and looks up every slide after it in the cache.
    #[inline(always)]
    pub(crate) fn expand(&mut self, board: u64, model: &Model<'_>, cache: &Cache<'_>) {
        let prunes = model.prunes && self.branch.depth > 0;
        let (first_read, mut len) = (cache.table(if prunes { 0 } else { self.branch.depth }), 0);
        for slides in Replies::new(board, self.branch.spawn as u16) {
            self.boards.as_chunks_mut().0[len / 4 % 16] = slides;
            len += 4;
            for slid in slides {
                first_read.entry(slid).prefetch();
            }
        }
        self.len = len;
        if prunes {
            self.prune(board, model, cache);
        }
        self.look_up(cache.table(self.branch.depth));
    }

    #[inline(always)]
    fn look_up(&mut self, table: Table<'_>) {
        let mut unknown = 0;
        // The reads have a loop of their own so that their cache misses overlap.
        for (value, &slid) in self.values[..self.len].iter_mut().zip(&self.boards).rev() {
            let (cached, is_known) = table.entry(slid).read();
            // An illegal slide is the board 0, which is never in the cache.
            *value = core::hint::select_unpredictable(is_known, cached, 0);
            unknown = 2 * unknown + u64::from(!is_known & (slid != 0));
        }
        self.unknown = unknown;
    }

    /// Makes illegal the slides that the evaluator does not find worth a search.
    fn prune(&mut self, board: u64, model: &Model<'_>, cache: &Cache<'_>) {
        self.look_up(cache.table(0));
        self.evaluate(model, cache);
        if model.rewards_merges {
            self.add_rewards(board, model);
        }
        for (slides, values) in
            self.boards.chunks_exact_mut(4).zip(self.values[..self.len].chunks_exact(4))
        {
            let least = model.least_worth_searching(values.iter().copied().fold(0, i32::max));
            for (slid, &value) in slides.iter_mut().zip(values) {
                *slid = if value < least { 0 } else { *slid };
            }
        }
    }

    /// Takes the next child that needs a value, with its index for [`Self::set`].
    #[inline(always)]
    pub(crate) fn next_unknown(&mut self) -> Option<(usize, Afterstate)> {
        let index = self.unknown.trailing_zeros() as usize;
        let board = *self.boards.get(index)?;
        self.unknown &= self.unknown - 1;
        Some((index, Afterstate { board, depth: self.branch.depth }))
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, index: usize, value: i32) {
        self.values[index] = value;
    }

    /// Gives the children that need a value to the evaluator in one batch, and caches its answers.
    pub(crate) fn evaluate(&mut self, model: &Model<'_>, cache: &Cache<'_>) {
        let (mut batch, mut count) = ([Board::EMPTY; 64], 0);
        let (mut places, unknown) = ([0_u8; 64], self.unknown);
        while let Some((index, node)) = self.next_unknown() {
            // Spawns in one gap of a line slide to the same board.
            let board = Board::from_bits(node.board);
            let place = batch[..count].iter().position(|&other| other == board).unwrap_or(count);
            (batch[place], places[index], count) = (board, place as u8, count.max(place + 1));
        }
        if count == 0 {
            return;
        }
        let mut values = [0.0; 64];
        model.evaluator.values(&batch[..count], &mut values[..count]);
        self.unknown = unknown;
        while let Some((index, node)) = self.next_unknown() {
            self.values[index] = model.steps(values[usize::from(places[index])]);
            cache.table(0).entry(node.board).set(self.values[index]);
        }
    }

    /// The sum over empty cells of the best slide's value, which is 0 if none is legal. `board` is the one that it
    /// expanded.
    #[inline(always)]
    pub(crate) fn sum_of_best(&mut self, board: u64, model: &Model<'_>) -> i32 {
        if model.rewards_merges {
            self.add_rewards(board, model);
        }
        let spawns = self.values[..self.len].as_chunks().0;
        spawns.iter().map(|&[a, b, c, d]: &[i32; 4]| a.max(b).max(c.max(d))).sum()
    }

    fn add_rewards(&mut self, board: u64, model: &Model<'_>) {
        let earned = |bits| Board::from_bits(bits).earned();
        let before = earned(board) + earned(self.branch.spawn as u64);
        for (value, &slid) in self.values[..self.len].iter_mut().zip(&self.boards) {
            if slid != 0 {
                *value = (*value + model.reward(earned(slid) - before)).min(MAX_STEPS);
            }
        }
    }
}
