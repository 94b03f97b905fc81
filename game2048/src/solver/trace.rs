//! A search as a graph, for the benchmark's model of many cores. It is no part of the stable API.

use std::collections::HashMap;
use std::vec::Vec;

pub use super::auto::{LEAST_CLAIMED_DEPTH, grain, owns_last_ply};
pub use super::report::LEAST_DYNAMIC_DEPTH;
use super::split::{Split, Task};
use crate::search::cache::Cache;
use crate::search::fork::Node;
use crate::search::walk::Walk;
use crate::{Board, Depth, Mode};

/// One board at one depth.
#[derive(Clone, Debug)]
pub struct Vertex {
    /// After a slide, and before its spawn.
    pub board: Board,
    /// At least 1.
    pub depth: u8,
    /// The slides that it tries itself.
    pub slides: u64,
    /// What `auto` guesses for its subtree.
    pub size: u64,
    /// Places in [`Trace::vertices`], in the search's order and with its repeats.
    pub children: Vec<u32>,
}

/// Every node of a search in [`Mode::Budget`], once each.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Children come before their parents.
    pub vertices: Vec<Vertex>,
    /// The legal moves.
    pub roots: Vec<u32>,
}

impl Trace {
    /// Opens the nodes as the strategies do.
    pub fn record(board: Board, depth: Depth) -> Self {
        let mut trace = Self::default();
        let cache = Cache::new(&[], depth);
        trace.roots = trace.add(&Task::roots(board, depth), walk(&cache), &mut HashMap::new());
        trace
    }

    /// Values the nodes of depth 1, so that they can be timed apart from the rest.
    pub fn sum_of_last_ply(boards: &[Board]) -> i64 {
        let cache = Cache::new(&[], Depth(1));
        let mut walk = walk(&cache);
        let values =
            boards.iter().flat_map(|board| walk.value(Node { board: board.bits(), depth: 1 }));
        values.map(i64::from).sum()
    }

    fn add(&mut self, tasks: &[Task], walk: Walk<'_>, seen: &mut HashMap<Node, u32>) -> Vec<u32> {
        let place = |&Task { node, .. }: &Task| {
            if let Some(&place) = seen.get(&node) {
                return place;
            }
            let mut below = Vec::new();
            if node.depth > 1 {
                Split::new(walk, node, &mut below);
            }
            let vertex = Vertex {
                board: Board::from_bits(node.board),
                depth: node.depth,
                slides: node.slides(walk.mode),
                size: super::auto::size(node),
                children: self.add(&below, walk, seen),
            };
            self.vertices.push(vertex);
            *seen.entry(node).or_insert(self.vertices.len() as u32 - 1)
        };
        tasks.iter().filter(|task| task.node.depth > 0).map(place).collect()
    }
}

fn walk<'a>(cache: &'a Cache<'a>) -> Walk<'a> {
    Walk { mode: Mode::Budget, cache, is_late: &|| false, slides: 0 }
}
