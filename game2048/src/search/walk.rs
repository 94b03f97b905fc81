//! One thread's depth-first walk of a subtree. Every strategy ends in it.

use super::cache::Cache;
use super::fork::{Fork, Node};
use super::{Mode, leaves};
use crate::Board;

/// Below this depth a subtree takes too little time to be worth a look at the clock.
const LEAST_TIMED_DEPTH: u8 = 3;

/// The time was up, so the value is not known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Late;

#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    pub(crate) mode: Mode,
    pub(crate) cache: &'a Cache<'a>,
    pub(crate) is_late: &'a (dyn Fn() -> bool + Sync),
    /// The slides tried so far, illegal ones too.
    pub(crate) slides: u64,
}

impl Walk<'_> {
    pub(crate) fn value(&mut self, node: Node) -> Result<i32, Late> {
        match node.depth {
            0 => Ok(Board::from_bits(node.board).heuristic().0),
            _ => self.cached(node),
        }
    }

    #[inline(always)]
    fn cached(&mut self, node: Node) -> Result<i32, Late> {
        let entry = self.cache.table(node.depth).entry(node.board);
        if let Some(value) = entry.get() {
            return Ok(value);
        }
        let value = if node.depth == 1 { self.last_ply(node) } else { self.open(node)? };
        entry.set(value);
        Ok(value)
    }

    #[inline(always)]
    fn last_ply(&mut self, node: Node) -> i32 {
        self.slides += node.slides(self.mode);
        let fours = self.mode.after_spawns(1).1.map(|_| leaves::sum_of_best(node.board, 2));
        node.mean(leaves::sum_of_best(node.board, 1), fours)
    }

    fn open(&mut self, node: Node) -> Result<i32, Late> {
        if node.depth >= LEAST_TIMED_DEPTH && (self.is_late)() {
            return Err(Late);
        }
        self.slides += node.slides(self.mode);
        let (after_two, after_four) = self.mode.after_spawns(node.depth);
        let twos = self.sum_of_best(node.board, 1, after_two)?;
        let fours = after_four.map(|depth| self.sum_of_best(node.board, 2, depth)).transpose()?;
        Ok(node.mean(twos, fours))
    }

    #[inline(always)]
    fn sum_of_best(&mut self, board: u64, rank: u16, depth: u8) -> Result<i32, Late> {
        if depth == 0 {
            return Ok(leaves::sum_of_best(board, rank));
        }
        let mut fork = Fork::new(depth);
        fork.open(board, rank, self.cache);
        while let Some((place, node)) = fork.next_unknown() {
            // It looks again: an earlier sibling is often the same board, or has led to it.
            fork.set(place, self.cached(node)?);
        }
        Ok(fork.sum_of_best())
    }
}
