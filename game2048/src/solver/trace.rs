//! A search as a graph, for the benchmark's model of many cores. It is no part of the stable API.

use std::collections::HashMap;
use std::vec::Vec;

pub use super::auto::{LEAST_CLAIMED_DEPTH, grain, owns_last_ply};
pub use super::report::LEAST_DYNAMIC_DEPTH;
use super::split::{Split, Task};
use crate::search::Root;
use crate::search::cache::Cache;
use crate::search::chance_node::Afterstate;
use crate::search::depth_first::Searcher;
use crate::search::model::Model;
use crate::{Board, Depth, FourOdds, Heuristic, Mode};

/// One board at one depth.
#[derive(Clone, Debug)]
pub struct Vertex {
    /// The afterstate: the board after a slide and before its spawn.
    pub board: Board,
    /// The depth left, which is at least 1.
    pub depth: u8,
    /// The slides that it tries itself.
    pub slides: u64,
    /// `auto`'s estimate of the size of its subtree.
    pub size: u64,
    /// Indices into [`Trace::vertices`], in search order. A transposition appears each time that it
    /// is reached.
    pub children: Vec<u32>,
}

/// Every node of a search in [`Mode::Budget`], once each.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// Children come before their parents.
    pub vertices: Vec<Vertex>,
    /// The vertex of each legal move.
    pub roots: Vec<u32>,
}

impl Trace {
    /// Expands the nodes as the strategies do.
    pub fn record(board: Board, depth: Depth) -> Self {
        let mut trace = Self::default();
        let model = new_model();
        trace.roots = trace.add(
            &Task::roots(Root::new(board, &model), depth),
            new_searcher(&model),
            &mut HashMap::new(),
        );
        trace
    }

    /// Values the nodes of depth 1, so that they can be timed apart from the rest.
    pub fn sum_of_last_ply(boards: &[Board]) -> i64 {
        let model = new_model();
        let mut searcher = new_searcher(&model);
        let values = boards
            .iter()
            .flat_map(|board| searcher.value(Afterstate { board: board.bits(), depth: 1 }));
        values.map(i64::from).sum()
    }

    fn add(
        &mut self,
        tasks: &[Task],
        searcher: Searcher<'_>,
        seen: &mut HashMap<Afterstate, u32>,
    ) -> Vec<u32> {
        let index = |&Task { node, .. }: &Task| {
            if let Some(&index) = seen.get(&node) {
                return index;
            }
            let mut below = Vec::new();
            if node.depth > 1 {
                Split::new(searcher, node, &mut below);
            }
            let vertex = Vertex {
                board: Board::from_bits(node.board),
                depth: node.depth,
                slides: searcher.model.slides(node),
                size: super::auto::size(node),
                children: self.add(&below, searcher, seen),
            };
            self.vertices.push(vertex);
            *seen.entry(node).or_insert(self.vertices.len() as u32 - 1)
        };
        tasks.iter().filter(|task| task.node.depth > 0).map(index).collect()
    }
}

fn new_model() -> Model<'static> {
    Model::new(Mode::Budget, FourOdds::default(), &Heuristic).expect("the heuristic has a range")
}

fn new_searcher<'a>(model: &'a Model<'a>) -> Searcher<'a> {
    Searcher { model, cache: &Cache::NONE, is_time_up: &|| false, slides: 0 }
}
