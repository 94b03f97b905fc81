//! Cuts a node into tasks, and puts their values together again.

use std::vec::Vec;

use crate::search::Root;
use crate::search::chance_node::{Afterstate, ChanceNode};
use crate::search::depth_first::{Searcher, TimeUp};
use crate::search::model::Model;
use crate::{Depth, Evaluation};

/// A node's value, and the slides that it took.
#[derive(Clone, Copy)]
pub(super) struct TaskResult {
    pub(super) value: i32,
    pub(super) slides: u64,
}

/// The calling thread's searcher. `searchers` has one for each thread of the pool, or one for all.
pub(super) fn own_searcher<'a>(searchers: &[Searcher<'a>]) -> Searcher<'a> {
    *searchers.get(rayon::current_thread_index().unwrap_or(0)).unwrap_or(&searchers[0])
}

/// Searches a node on this thread.
pub(super) fn search_serially(
    mut searcher: Searcher<'_>,
    node: Afterstate,
) -> Result<TaskResult, TimeUp> {
    Ok(TaskResult { value: searcher.value(node)?, slides: searcher.slides })
}

/// Returns a cached value, or else splits the node into tasks and has `run` search them.
pub(super) fn search_split(
    searcher: Searcher<'_>,
    node: Afterstate,
    run: impl FnOnce(&mut [Task]),
) -> Result<TaskResult, TimeUp> {
    let entry = searcher.cache.table(node.depth).entry(node.board);
    if let Some(value) = entry.get() {
        return Ok(TaskResult { value, slides: 0 });
    }
    if (searcher.is_time_up)() {
        return Err(TimeUp);
    }
    let mut tasks = Vec::with_capacity(8 * node.empty_cells() as usize);
    let mut split = Split::new(searcher, node, &mut tasks);
    run(&mut tasks);
    split.join(&tasks, searcher.model).inspect(|result| entry.set(result.value))
}

/// A node that some thread is to value.
pub(super) struct Task {
    pub(super) node: Afterstate,
    /// `None` until it is done. It stays `None` if the time runs out.
    pub(super) result: Option<TaskResult>,
    /// Where its value goes: which chance node of the parent, and the index there.
    destination: (usize, usize),
}

impl Task {
    /// A task for each legal move.
    pub(super) fn roots(root: Root, depth: Depth) -> Vec<Self> {
        let task = |(direction, node): (_, Option<_>)| {
            Some(Self { node: node?, result: None, destination: (0, direction) })
        };
        root.afterstates(depth).into_iter().enumerate().filter_map(task).collect()
    }

    pub(super) fn evaluation(
        tasks: &[Self],
        root: Root,
        depth: Depth,
        model: &Model<'_>,
    ) -> Result<Evaluation, TimeUp> {
        let (mut values, mut nodes) = ([None; 4], 0);
        for task in tasks {
            let result = task.result.ok_or(TimeUp)?;
            values[task.destination.1] = Some(result.value);
            nodes += result.slides;
        }
        Ok(root.evaluation(values, depth, nodes, model))
    }
}

/// A node that waits for its tasks.
pub(super) struct Split {
    node: Afterstate,
    slides: u64,
    /// The chance nodes for the likelier tile, and for the other if it can spawn.
    chance_nodes: [Option<ChanceNode>; 2],
}

impl Split {
    /// Adds a task for each child that the cache does not know. The depth is at least 1.
    pub(super) fn new(searcher: Searcher<'_>, node: Afterstate, tasks: &mut Vec<Task>) -> Self {
        let (first, second) = searcher.model.branches(node.depth);
        let mut chance_nodes = [Some(ChanceNode::new(first)), second.map(ChanceNode::new)];
        for (spawn, chance_node) in chance_nodes.iter_mut().flatten().enumerate() {
            chance_node.expand(node.board, searcher.model, searcher.cache);
            while let Some((index, node)) = chance_node.next_unknown() {
                tasks.push(Task { node, result: None, destination: (spawn, index) });
            }
        }
        Self { node, slides: searcher.model.slides(node), chance_nodes }
    }

    pub(super) fn join(&mut self, tasks: &[Task], model: &Model<'_>) -> Result<TaskResult, TimeUp> {
        let mut slides = self.slides;
        for &Task { result, destination: (chance_node, index), .. } in tasks {
            let result = result.ok_or(TimeUp)?;
            slides += result.slides;
            if let Some(chance_node) = &mut self.chance_nodes[chance_node] {
                chance_node.set(index, result.value);
            }
        }
        let sum = |chance_node: &mut ChanceNode| chance_node.sum_of_best(self.node.board, model);
        let [first, second] =
            self.chance_nodes.each_mut().map(|chance_node| chance_node.as_mut().map(sum));
        Ok(TaskResult {
            value: model.expected_value(self.node, first.unwrap_or(0), second),
            slides,
        })
    }
}
