//! One thread's depth-first search of a subtree. Every parallel strategy uses it for its smallest
//! tasks.

use super::cache::Cache;
use super::chance_node::{Afterstate, ChanceNode};
use super::{Mode, leaves};
use crate::Board;

/// A shallower subtree finishes too quickly to be worth reading the clock.
const MIN_TIMED_DEPTH: u8 = 3;

/// The time was up, so the value is not known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeUp;

#[derive(Clone, Copy)]
pub(crate) struct Searcher<'a> {
    pub(crate) mode: Mode,
    pub(crate) cache: &'a Cache<'a>,
    pub(crate) is_time_up: &'a (dyn Fn() -> bool + Sync),
    /// The slides tried so far, illegal ones too.
    pub(crate) slides: u64,
}

impl Searcher<'_> {
    pub(crate) fn value(&mut self, node: Afterstate) -> Result<i32, TimeUp> {
        match node.depth {
            0 => Ok(Board::from_bits(node.board).heuristic().0),
            _ => self.cached(node),
        }
    }

    #[inline(always)]
    fn cached(&mut self, node: Afterstate) -> Result<i32, TimeUp> {
        let entry = self.cache.table(node.depth).entry(node.board);
        if let Some(value) = entry.get() {
            return Ok(value);
        }
        let value = if node.depth == 1 { self.last_ply(node) } else { self.expand(node)? };
        entry.set(value);
        Ok(value)
    }

    #[inline(always)]
    fn last_ply(&mut self, node: Afterstate) -> i32 {
        self.slides += node.slides(self.mode);
        let fours = self.mode.after_spawns(1).1.map(|_| leaves::sum_of_best(node.board, 2));
        node.expected_value(leaves::sum_of_best(node.board, 1), fours)
    }

    fn expand(&mut self, node: Afterstate) -> Result<i32, TimeUp> {
        if node.depth >= MIN_TIMED_DEPTH && (self.is_time_up)() {
            return Err(TimeUp);
        }
        self.slides += node.slides(self.mode);
        let (after_two, after_four) = self.mode.after_spawns(node.depth);
        let twos = self.sum_of_best(node.board, 1, after_two)?;
        let fours = after_four.map(|depth| self.sum_of_best(node.board, 2, depth)).transpose()?;
        Ok(node.expected_value(twos, fours))
    }

    #[inline(always)]
    fn sum_of_best(&mut self, board: u64, rank: u16, depth: u8) -> Result<i32, TimeUp> {
        if depth == 0 {
            return Ok(leaves::sum_of_best(board, rank));
        }
        let mut chance_node = ChanceNode::new(depth);
        chance_node.expand(board, rank, self.cache);
        while let Some((index, node)) = chance_node.next_unknown() {
            // Probe the cache again: an earlier sibling is often the same board, or has reached it.
            chance_node.set(index, self.cached(node)?);
        }
        Ok(chance_node.sum_of_best())
    }
}
