//! One thread's depth-first search of a subtree. Every parallel strategy uses it for its smallest
//! tasks.

use super::cache::Cache;
use super::chance_node::{Afterstate, ChanceNode};
use super::leaves;
use super::model::{Branch, Model};

/// With the heuristic's kernel, a shallower subtree finishes too quickly to be worth reading the clock.
const MIN_TIMED_DEPTH: u8 = 3;

/// The time was up, so the value is not known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeUp;

#[derive(Clone, Copy)]
pub(crate) struct Searcher<'a> {
    pub(crate) model: &'a Model<'a>,
    pub(crate) cache: &'a Cache<'a>,
    pub(crate) is_time_up: &'a (dyn Fn() -> bool + Sync),
    /// The slides tried so far, illegal ones too.
    pub(crate) slides: u64,
}

impl Searcher<'_> {
    pub(crate) fn value(&mut self, node: Afterstate) -> Result<i32, TimeUp> {
        match node.depth {
            0 => Ok(self.model.leaf(node.board)),
            _ => self.cached(node),
        }
    }

    #[inline(always)]
    fn cached(&mut self, node: Afterstate) -> Result<i32, TimeUp> {
        let entry = self.cache.table(node.depth).entry(node.board);
        if let Some(value) = entry.get() {
            return Ok(value);
        }
        let value = match self.model.kernel_floor {
            Some(floor) if node.depth == 1 => self.last_ply(node, floor),
            _ => self.expand(node)?,
        };
        entry.set(value);
        Ok(value)
    }

    #[inline(always)]
    fn last_ply(&mut self, node: Afterstate, floor: i32) -> i32 {
        self.slides += self.model.slides(node);
        let (first, second) = self.model.branches(1);
        let sum = |branch: Branch| leaves::sum_of_best(node.board, branch.spawn as u16, floor);
        self.model.expected_value(node, sum(first), second.map(sum))
    }

    fn expand(&mut self, node: Afterstate) -> Result<i32, TimeUp> {
        let is_timed = node.depth >= MIN_TIMED_DEPTH || !self.model.is_heuristic();
        if is_timed && (self.is_time_up)() {
            return Err(TimeUp);
        }
        self.slides += self.model.slides(node);
        let (first, second) = self.model.branches(node.depth);
        let first = self.sum_of_best(node.board, first)?;
        let second = second.map(|branch| self.sum_of_best(node.board, branch)).transpose()?;
        Ok(self.model.expected_value(node, first, second))
    }

    #[inline(always)]
    fn sum_of_best(&mut self, board: u64, branch: Branch) -> Result<i32, TimeUp> {
        if let (Some(floor), 0) = (self.model.kernel_floor, branch.depth) {
            return Ok(leaves::sum_of_best(board, branch.spawn as u16, floor));
        }
        let mut chance_node = ChanceNode::new(branch);
        chance_node.expand(board, self.model, self.cache);
        if branch.depth == 0 {
            chance_node.evaluate(self.model, self.cache);
        }
        while let Some((index, node)) = chance_node.next_unknown() {
            // Probe the cache again: an earlier sibling is often the same board, or has reached it.
            chance_node.set(index, self.cached(node)?);
        }
        Ok(chance_node.sum_of_best(board, self.model))
    }
}
