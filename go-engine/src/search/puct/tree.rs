//! The nodes, and how a subtree is kept for the next move.

use std::mem;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use go_core::{Color, Move};

use super::bias::{BiasTable, Observation};
use super::utility::Utility;
use crate::evaluate::Expansion;

/// A node's place in its tree. A child's is always greater than its parent's.
pub(super) type NodeId = u32;

pub(super) const ROOT: NodeId = 0;

/// Weighted means over a node's own evaluation and all below it, from Black's side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Means {
    pub(super) utility: f32,
    pub(super) utility_squared: f32,
    pub(super) win_rate: f32,
    pub(super) score: f32,
    pub(super) score_squared: f32,
}

#[derive(Debug, Default)]
pub(super) struct Node {
    /// `None` while the node waits for its evaluation.
    pub(super) expansion: Option<Arc<Expansion>>,
    /// `children[i]` follows `moves()[i]`. Moves are tried in order, so these are the first few.
    pub(super) children: Vec<NodeId>,
    pub(super) visits: u64,
    /// The visits that count in the means. Those that only explored a bad move count less.
    pub(super) weight: f32,
    pub(super) means: Means,
    /// The leaves below that are selected, and not yet backed up.
    pub(super) in_flight: u32,
    pub(super) observation: Observation,
}

impl Node {
    /// The moves with their priors.
    pub(super) fn moves(&self) -> &[(Move, f32)] {
        self.expansion.as_ref().map_or(&[], |expansion| &expansion.moves)
    }
}

pub(super) struct Tree {
    pub(super) nodes: Vec<Node>,
    /// The side to move at the root.
    pub(super) color: Color,
    pub(super) utility: Utility,
    pub(super) biases: BiasTable,
}

impl Tree {
    /// A tree whose root waits for its evaluation.
    pub(super) fn new(color: Color, utility: Utility) -> Self {
        Self { nodes: vec![Node::default()], color, utility, biases: BiasTable::default() }
    }

    /// The most memory for a node on a board with `area` points. Lists and tables may be half empty.
    pub(super) fn bytes_per_node(area: usize) -> usize {
        2 * (size_of::<Node>() + BiasTable::ENTRY_BYTES) + 32 + Expansion::most_bytes(area)
    }

    /// The children of `id` that have been evaluated, each with its move and prior.
    pub(super) fn visited(&self, id: NodeId) -> impl Iterator<Item = (Move, f32, NodeId)> + Clone {
        let edges = self[id].moves().iter().zip(&self[id].children);
        edges
            .map(|(&(play, prior), &child)| (play, prior, child))
            .filter(|edge| self[edge.2].visits > 0)
    }

    pub(super) fn child(&self, id: NodeId, play: Move) -> Option<NodeId> {
        self.visited(id).find(|edge| edge.0 == play).map(|edge| edge.2)
    }

    /// Makes `root`, where `color` is to move, the root. The rest of the tree is dropped.
    pub(super) fn keep_subtree(&mut self, root: NodeId, color: Color) {
        let mut kept = vec![mem::take(&mut self[root])];
        let mut next = 0;
        while next < kept.len() {
            for place in 0..kept[next].children.len() {
                let new_id = kept.len() as NodeId;
                let old_id = mem::replace(&mut kept[next].children[place], new_id);
                kept.push(mem::take(&mut self[old_id]));
            }
            next += 1;
        }
        (self.nodes, self.color) = (kept, color);
    }

    /// Changes the utility function, and works out every node's means and bias again.
    pub(super) fn set_utility(&mut self, utility: Utility) {
        (self.utility, self.biases) = (utility, BiasTable::default());
        let mut colors = vec![self.color; self.nodes.len()];
        for (id, node) in self.nodes.iter_mut().enumerate() {
            node.observation.forget();
            node.children.iter().for_each(|&child| colors[child as usize] = !colors[id]);
        }
        let mut weights = Vec::new();
        for (id, color) in colors.into_iter().enumerate().rev() {
            self.update(id as NodeId, color, &mut weights);
        }
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}
