//! Work stealing over one shared cache.
//!
//! A large node becomes a list of tasks, which is halved until the parts are small. Many paths lead
//! to one board, so a thread claims a task in the cache before it starts. A task that another has
//! claimed is put off until the rest are done, and by then its value is usually there. If not, the
//! thread joins in rather than wait, so nothing blocks.

use super::split::{Found, Task, divided, own, walked};
use crate::Depth;
use crate::search::fork::Node;
use crate::search::walk::{Late, Walk};

/// A few microseconds of work, in the units of [`size`]. Less is not worth a steal.
const LEAST_GRAIN: u64 = 2000;

/// Smaller parts would leave less to wait for at the end, and cost more than that to make.
const GRAINS_PER_THREAD: u64 = 8;

/// Below this depth, a node costs little more than a claim on it.
pub const LEAST_CLAIMED_DEPTH: u8 = 2;

/// A guess at the slides in a subtree. With the cache, each level holds about seven times the last.
/// A crowded board starts narrow, but merges soon widen it.
pub(super) fn size(node: Node) -> u64 {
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

/// The most work that stays on one thread, in a search of size `whole`.
pub fn grain(whole: u64, threads: usize) -> u64 {
    LEAST_GRAIN.max(whole / GRAINS_PER_THREAD / threads as u64)
}

/// Whether each thread keeps the last ply's values to itself. In a shallow search that table is
/// small and always being written, so sharing it sends most reads to another core. That costs a
/// few threads more than the work that it saves.
pub fn owns_last_ply(depth: Depth, threads: usize) -> bool {
    depth.0 <= 6 && threads <= 8
}

pub(super) fn is_worth_sharing(roots: &[Task]) -> bool {
    total_size(roots) > 2 * LEAST_GRAIN
}

pub(super) fn run(roots: &mut [Task], walks: &[Walk<'_>], threads: usize) {
    Auto { walks, grain: grain(total_size(roots), threads) }.run(roots);
}

struct Auto<'a> {
    walks: &'a [Walk<'a>],
    grain: u64,
}

impl Auto<'_> {
    fn run(&self, tasks: &mut [Task]) {
        self.share(tasks);
        for task in tasks.iter_mut().filter(|task| task.found.is_none()) {
            let Ok(found) = self.value(task.node) else { return };
            task.found = Some(found);
        }
    }

    fn share(&self, tasks: &mut [Task]) {
        if tasks.len() > 1 && total_size(tasks) > self.grain {
            let (first, second) = tasks.split_at_mut(tasks.len() / 2);
            rayon::join(|| self.share(first), || self.share(second));
        } else {
            for task in tasks.iter_mut().filter(|task| self.may_start(task.node)) {
                task.found = self.value(task.node).ok();
            }
        }
    }

    fn may_start(&self, node: Node) -> bool {
        let entry = own(self.walks).cache.table(node.depth).entry(node.board);
        node.depth < LEAST_CLAIMED_DEPTH || entry.get().is_some() || entry.claim()
    }

    fn value(&self, node: Node) -> Result<Found, Late> {
        match size(node) > self.grain {
            true => divided(own(self.walks), node, |tasks| self.run(tasks)),
            false => walked(own(self.walks), node),
        }
    }
}
