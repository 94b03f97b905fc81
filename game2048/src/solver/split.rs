//! Cuts a node into tasks, and puts their values together again.

use std::vec::Vec;

use crate::search::fork::{Fork, Node};
use crate::search::roots;
use crate::search::walk::{Late, Walk};
use crate::{Board, Depth, Evaluation, Value};

/// A node's value, and the slides that it took.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) value: i32,
    pub(super) slides: u64,
}

/// The calling thread's, out of one for each thread of its pool, or one for all.
pub(super) fn own<'a>(walks: &[Walk<'a>]) -> Walk<'a> {
    *walks.get(rayon::current_thread_index().unwrap_or(0)).unwrap_or(&walks[0])
}

/// Finds a value on this thread.
pub(super) fn walked(mut walk: Walk<'_>, node: Node) -> Result<Found, Late> {
    Ok(Found { value: walk.value(node)?, slides: walk.slides })
}

/// Finds a value in the cache, or from the tasks below it, which `run` does.
pub(super) fn divided(
    walk: Walk<'_>,
    node: Node,
    run: impl FnOnce(&mut [Task]),
) -> Result<Found, Late> {
    let entry = walk.cache.table(node.depth).entry(node.board);
    if let Some(value) = entry.get() {
        return Ok(Found { value, slides: 0 });
    }
    if (walk.is_late)() {
        return Err(Late);
    }
    let mut tasks = Vec::with_capacity(8 * node.empty_cells() as usize);
    let mut split = Split::new(walk, node, &mut tasks);
    run(&mut tasks);
    split.join(&tasks).inspect(|found| entry.set(found.value))
}

/// A node that some thread is to value.
pub(super) struct Task {
    pub(super) node: Node,
    /// `None` until it is done, and for good if the time runs out.
    pub(super) found: Option<Found>,
    /// Where its parent wants the value: the fork, and the place there.
    place: (usize, usize),
}

impl Task {
    /// One for each legal move.
    pub(super) fn roots(board: Board, depth: Depth) -> Vec<Self> {
        let task =
            |(way, node): (_, Option<_>)| Some(Self { node: node?, found: None, place: (0, way) });
        roots(board, depth).into_iter().enumerate().filter_map(task).collect()
    }

    pub(super) fn evaluation(roots: &[Self], depth: Depth) -> Result<Evaluation, Late> {
        let mut evaluation = Evaluation { values: [None; 4], depth, nodes: 0 };
        for root in roots {
            let found = root.found.ok_or(Late)?;
            evaluation.values[root.place.1] = Some(Value(found.value));
            evaluation.nodes += found.slides;
        }
        Ok(evaluation)
    }
}

/// A node that waits for its tasks.
pub(super) struct Split {
    node: Node,
    slides: u64,
    /// After a 2, and after a 4 if one can fall.
    forks: [Option<Fork>; 2],
}

impl Split {
    /// Adds a task for each child that the cache does not know. The depth is at least 1.
    pub(super) fn new(walk: Walk<'_>, node: Node, tasks: &mut Vec<Task>) -> Self {
        let (after_two, after_four) = walk.mode.after_spawns(node.depth);
        let mut forks = [Some(Fork::new(after_two)), after_four.map(Fork::new)];
        for (index, fork) in forks.iter_mut().flatten().enumerate() {
            fork.open(node.board, index as u16 + 1, walk.cache);
            while let Some((place, node)) = fork.next_unknown() {
                tasks.push(Task { node, found: None, place: (index, place) });
            }
        }
        Self { node, slides: node.slides(walk.mode), forks }
    }

    pub(super) fn join(&mut self, tasks: &[Task]) -> Result<Found, Late> {
        let mut slides = self.slides;
        for &Task { found, place: (fork, place), .. } in tasks {
            let found = found.ok_or(Late)?;
            slides += found.slides;
            if let Some(fork) = &mut self.forks[fork] {
                fork.set(place, found.value);
            }
        }
        let [twos, fours] = self.forks.each_ref().map(|fork| fork.as_ref().map(Fork::sum_of_best));
        Ok(Found { value: self.node.mean(twos.unwrap_or(0), fours), slides })
    }
}
