//! The three strategies of Wei-Ting Tang's report, "Parallel 2048 Solver".
//!
//! Threads share nothing but results: each has a cache of its own.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::vec::Vec;

use rayon::prelude::*;

use super::split::{Split, Task, TaskResult, own_searcher, search_serially, search_split};
use crate::search::cache::Cache;
use crate::search::chance_node::Afterstate;
use crate::search::depth_first::{Searcher, TimeUp};

/// `dynamic` makes no tasks below this depth, where each would take less time than making it.
pub const LEAST_DYNAMIC_DEPTH: u8 = 3;

pub(super) fn naive(roots: &mut [Task], searchers: &[Searcher<'_>]) {
    let tasks = roots.par_iter_mut().with_max_len(1);
    tasks.for_each(|root| root.result = search_serially(own_searcher(searchers), root.node).ok());
}

pub(super) fn dynamic(roots: &mut [Task], searchers: &[Searcher<'_>]) {
    Dynamic { searchers, live: AtomicUsize::new(0) }.run(roots);
}

struct Dynamic<'a> {
    searchers: &'a [Searcher<'a>],
    live: AtomicUsize,
}

impl Dynamic<'_> {
    fn run(&self, tasks: &mut [Task]) {
        let one_more = |live| (live < 2 * self.searchers.len()).then_some(live + 1);
        rayon::scope(|scope| {
            for task in tasks {
                if self.live.fetch_update(Relaxed, Relaxed, one_more).is_ok() {
                    scope.spawn(|_| {
                        task.result = self.value(task.node).ok();
                        self.live.fetch_sub(1, Relaxed);
                    });
                } else {
                    task.result = self.value(task.node).ok();
                }
            }
        });
    }

    fn value(&self, node: Afterstate) -> Result<TaskResult, TimeUp> {
        match node.depth < LEAST_DYNAMIC_DEPTH {
            true => search_serially(own_searcher(self.searchers), node),
            false => search_split(own_searcher(self.searchers), node, |tasks| self.run(tasks)),
        }
    }
}

/// Two cache lines, since CPUs fetch them in pairs.
#[derive(Default)]
#[repr(align(128))]
struct CachePadding;

/// The `static` strategy: a task for each move, spawn and reply at the first level.
pub(super) fn first_level(roots: &mut [Task], searchers: &[Searcher<'_>], pads_results: bool) {
    // Without a cache, every branch becomes a task.
    let uncached = Searcher { cache: &Cache::NONE, ..own_searcher(searchers) };
    let mut branches = Vec::new();
    let mut split = |root: &Task| {
        let start = branches.len();
        (Split::new(uncached, root.node, &mut branches), start..branches.len())
    };
    let splits: Vec<_> = roots.iter().map(&mut split).collect();
    match pads_results {
        true => run_into_array::<CachePadding>(&mut branches, searchers),
        false => run_into_array::<()>(&mut branches, searchers),
    }
    for (root, (mut split, own_branches)) in roots.iter_mut().zip(splits) {
        root.result = split.join(&branches[own_branches], uncached.model).ok();
    }
}

/// Runs the tasks into an array whose items have the alignment of `Padding`.
fn run_into_array<Padding: Default + Send>(branches: &mut [Task], searchers: &[Searcher<'_>]) {
    let search_branch = |branch: &Task| {
        (search_serially(own_searcher(searchers), branch.node).ok(), Padding::default())
    };
    let results: Vec<_> = branches.par_iter().with_max_len(1).map(search_branch).collect();
    for (branch, (result, _)) in branches.iter_mut().zip(results) {
        branch.result = result;
    }
}
