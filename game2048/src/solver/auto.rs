//! Work stealing over one shared cache.
//!
//! A large node becomes a list of tasks, which is halved until the parts are small. Transpositions
//! are common, so a thread claims a task in the cache before it starts. A task that another thread
//! has claimed is deferred until the rest are done, and by then its value is usually cached. If it
//! is not, the thread searches it too, so nothing ever blocks.

use super::split::{Task, TaskResult, own_searcher, search_serially, search_split};
use crate::Depth;
use crate::search::chance_node::Afterstate;
use crate::search::depth_first::{Searcher, TimeUp};

/// The smallest task, in the units of [`size`]: a few microseconds. Less is not worth a steal.
const MIN_GRAIN: u64 = 2000;

/// More parts would balance the load better, but making them costs more than that saves.
const GRAINS_PER_THREAD: u64 = 8;

/// Shallower nodes are not claimed, since a claim costs nearly as much as searching one.
pub const LEAST_CLAIMED_DEPTH: u8 = 2;

/// An estimate of the slides in a subtree: `(empty cells + 6) * 7^depth`. With the cache, each ply
/// has about seven times the nodes of the one above. The 6 allows for the cells that merges will
/// free.
pub(super) fn size(node: Afterstate) -> u64 {
    const GROWTH: [u64; 16] = {
        let (mut growth, mut depth) = ([1; 16], 1);
        while depth < growth.len() {
            growth[depth] = 7 * growth[depth - 1];
            depth += 1;
        }
        growth
    };
    u64::from(node.empty_cells() + 6) * GROWTH[usize::from(node.depth).min(GROWTH.len() - 1)]
}

fn total_size(tasks: &[Task]) -> u64 {
    tasks.iter().map(|task| size(task.node)).sum()
}

/// The size of the largest task that is not split, in a search of size `whole`.
pub fn grain(whole: u64, threads: usize) -> u64 {
    MIN_GRAIN.max(whole / GRAINS_PER_THREAD / threads as u64)
}

/// Whether each thread has its own table for the last ply. In a shallow search that table is small
/// and constantly written, so if it is shared, most reads miss to another core. With few threads
/// that costs more than the duplicated work.
pub fn owns_last_ply(depth: Depth, threads: usize) -> bool {
    depth.0 <= 6 && threads <= 8
}

pub(super) fn is_worth_sharing(roots: &[Task]) -> bool {
    total_size(roots) > 2 * MIN_GRAIN
}

pub(super) fn run(roots: &mut [Task], searchers: &[Searcher<'_>], threads: usize) {
    Auto { searchers, grain: grain(total_size(roots), threads) }.run(roots);
}

struct Auto<'a> {
    searchers: &'a [Searcher<'a>],
    grain: u64,
}

impl Auto<'_> {
    fn run(&self, tasks: &mut [Task]) {
        self.share(tasks);
        for task in tasks.iter_mut().filter(|task| task.result.is_none()) {
            let Ok(result) = self.value(task.node) else { return };
            task.result = Some(result);
        }
    }

    fn share(&self, tasks: &mut [Task]) {
        if tasks.len() > 1 && total_size(tasks) > self.grain {
            let (first, second) = tasks.split_at_mut(tasks.len() / 2);
            rayon::join(|| self.share(first), || self.share(second));
        } else {
            for task in tasks.iter_mut().filter(|task| self.may_start(task.node)) {
                task.result = self.value(task.node).ok();
            }
        }
    }

    fn may_start(&self, node: Afterstate) -> bool {
        let entry = own_searcher(self.searchers).cache.table(node.depth).entry(node.board);
        node.depth < LEAST_CLAIMED_DEPTH || entry.get().is_some() || entry.claim()
    }

    fn value(&self, node: Afterstate) -> Result<TaskResult, TimeUp> {
        match size(node) > self.grain {
            true => search_split(own_searcher(self.searchers), node, |tasks| self.run(tasks)),
            false => search_serially(own_searcher(self.searchers), node),
        }
    }
}
