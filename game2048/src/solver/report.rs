//! The three strategies of Wei-Ting Tang's report, "Parallel 2048 Solver".
//!
//! Threads share nothing but results: each has a cache of its own.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::vec::Vec;

use rayon::prelude::*;

use super::split::{Found, Split, Task, divided, own, walked};
use crate::Depth;
use crate::search::cache::Cache;
use crate::search::fork::Node;
use crate::search::walk::{Late, Walk};

/// `dynamic` makes no tasks below this depth, where each would take less time than making it.
pub const LEAST_DYNAMIC_DEPTH: u8 = 3;

pub(super) fn naive(roots: &mut [Task], walks: &[Walk<'_>]) {
    let tasks = roots.par_iter_mut().with_max_len(1);
    tasks.for_each(|root| root.found = walked(own(walks), root.node).ok());
}

pub(super) fn dynamic(roots: &mut [Task], walks: &[Walk<'_>]) {
    Dynamic { walks, live: AtomicUsize::new(0) }.run(roots);
}

struct Dynamic<'a> {
    walks: &'a [Walk<'a>],
    live: AtomicUsize,
}

impl Dynamic<'_> {
    fn run(&self, tasks: &mut [Task]) {
        let one_more = |live| (live < 2 * self.walks.len()).then_some(live + 1);
        rayon::scope(|scope| {
            for task in tasks {
                if self.live.fetch_update(Relaxed, Relaxed, one_more).is_ok() {
                    scope.spawn(|_| {
                        task.found = self.value(task.node).ok();
                        self.live.fetch_sub(1, Relaxed);
                    });
                } else {
                    task.found = self.value(task.node).ok();
                }
            }
        });
    }

    fn value(&self, node: Node) -> Result<Found, Late> {
        match node.depth < LEAST_DYNAMIC_DEPTH {
            true => walked(own(self.walks), node),
            false => divided(own(self.walks), node, |tasks| self.run(tasks)),
        }
    }
}

/// Two cache lines, since CPUs fetch them in pairs.
#[derive(Default)]
#[repr(align(128))]
struct TwoLines;

/// The `static` strategy.
pub(super) fn first_level(roots: &mut [Task], walks: &[Walk<'_>], pads_results: bool) {
    if roots.iter().any(|root| root.node.depth == 0) {
        return naive(roots, walks);
    }
    // Without a cache, every branch becomes a task.
    let uncached = Walk { cache: &Cache::new(&[], Depth(0)), ..own(walks) };
    let mut branches = Vec::new();
    let mut split = |root: &Task| {
        let start = branches.len();
        (Split::new(uncached, root.node, &mut branches), start..branches.len())
    };
    let splits: Vec<_> = roots.iter().map(&mut split).collect();
    match pads_results {
        true => run_into_array::<TwoLines>(&mut branches, walks),
        false => run_into_array::<()>(&mut branches, walks),
    }
    for (root, (mut split, own_branches)) in roots.iter_mut().zip(splits) {
        root.found = split.join(&branches[own_branches]).ok();
    }
}

/// Each result is aligned as `Padding` is.
fn run_into_array<Padding: Default + Send>(branches: &mut [Task], walks: &[Walk<'_>]) {
    let result = |branch: &Task| (walked(own(walks), branch.node).ok(), Padding::default());
    let results: Vec<_> = branches.par_iter().with_max_len(1).map(result).collect();
    for (branch, (found, _)) in branches.iter_mut().zip(results) {
        branch.found = found;
    }
}
