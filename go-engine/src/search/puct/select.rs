//! The way down the tree: PUCT with first-play urgency and virtual losses.

use go_core::{Color, Move};

use super::tree::{Node, NodeId, ROOT, Tree};
use crate::evaluate::sign;

/// The parent's visits at which the exploration constant has begun to grow.
const GROWTH_VISITS: f32 = 500.0;

/// The spread of utilities that is assumed below a node, and the visits that the assumption counts as.
const TYPICAL_SPREAD: f32 = 0.4;
const SPREAD_PRIOR_VISITS: f32 = 2.0;

/// The nodes from the root to a leaf, and the moves between them.
#[derive(Debug, Default)]
pub(super) struct Path {
    pub(super) nodes: Vec<NodeId>,
    pub(super) moves: Vec<Move>,
}

/// Where a path ends.
#[derive(Debug, PartialEq)]
pub(super) enum Reached {
    /// A node that needs an evaluation, which no other path is waiting for.
    New,
    /// A node that an earlier path is still waiting for.
    Pending,
    /// A finished game, whose value is known.
    End,
}

impl Tree {
    /// Finds the next leaf, and adds a virtual loss along its path. If `first` is given, the path starts
    /// with that move of the root's, which is a tried one or the next to try.
    pub(super) fn select(&mut self, mut first: Option<usize>, path: &mut Path) -> Reached {
        path.nodes.clear();
        path.moves.clear();
        let (mut id, mut color) = (ROOT, self.color);
        loop {
            path.nodes.push(id);
            self[id].in_flight += 1;
            match &self[id].expansion {
                None if self[id].in_flight == 1 => return Reached::New,
                None => return Reached::Pending,
                Some(expansion) if expansion.moves.is_empty() => return Reached::End,
                Some(_) => {}
            }
            let place = first.take().unwrap_or_else(|| self.best_place(id, color));
            if place == self[id].children.len() {
                let child = self.nodes.len() as NodeId;
                self.nodes.push(Node::default());
                self[id].children.push(child);
            }
            path.moves.push(self[id].moves()[place].0);
            (id, color) = (self[id].children[place], !color);
        }
    }

    /// Takes back the virtual loss of a path that will not be backed up.
    pub(super) fn abandon(&mut self, path: &Path) {
        path.nodes.iter().for_each(|&id| self[id].in_flight -= 1);
    }

    /// The place of the move with the greatest `utility + exploration * prior / (1 + weight)`. Of the
    /// untried moves only the first can have it, since they are sorted by prior.
    fn best_place(&self, id: NodeId, color: Color) -> usize {
        let (node, puct, sign) = (&self[id], &self.utility.puct, sign(color));
        let (mut weights, mut tried_priors) = (0.0, 0.0);
        for (&child, (_, prior)) in node.children.iter().zip(node.moves()) {
            weights += self[child].weight;
            tried_priors += prior;
        }
        let exploration = self.exploration(node, weights);
        let urgency = self.first_play_urgency(id, sign, tried_priors);

        let mut best = (f32::NEG_INFINITY, 0);
        for (place, &(_, prior)) in node.moves().iter().enumerate().take(node.children.len() + 1) {
            let (mut utility, mut weight) = (urgency, 0.0);
            if let Some(child) = node.children.get(place).map(|&child| &self[child]) {
                if child.visits > 0 {
                    (utility, weight) = (sign * child.means.utility, child.weight);
                }
                let losses = puct.virtual_loss * child.in_flight as f32;
                utility -= (utility + self.utility.limit()) * losses / (losses + weight.max(0.25));
                weight += losses;
            }
            let value = utility + exploration * prior / (1.0 + weight);
            if value > best.0 {
                best = (value, place);
            }
        }
        best.1
    }

    /// `c * sqrt(weights)`, where `c` grows with the children's `weights`, and with how much the node's
    /// utility varies.
    fn exploration(&self, node: &Node, weights: f32) -> f32 {
        let puct = &self.utility.puct;
        let c = puct.exploration + puct.exploration_growth * libm::log1pf(weights / GROWTH_VISITS);
        let variance = (node.means.utility_squared - node.means.utility.powi(2)).max(0.0);
        let samples = (node.weight - 1.0).max(0.0);
        let pooled = (SPREAD_PRIOR_VISITS * TYPICAL_SPREAD.powi(2) + node.weight * variance)
            / (SPREAD_PRIOR_VISITS + samples);
        let by_spread = 1.0 + puct.exploration_by_spread * (pooled.sqrt() / TYPICAL_SPREAD - 1.0);
        c * by_spread * (weights + 0.01).sqrt()
    }

    /// The utility that an unvisited move is assumed to have, for the side whose `sign` is given.
    fn first_play_urgency(&self, id: NodeId, sign: f32, tried_priors: f32) -> f32 {
        let (node, puct) = (&self[id], &self.utility.puct);
        // While few moves are tried, their mean says less about the others than the node's own evaluation.
        let own = node.expansion.as_ref().map_or(0.0, |expansion| self.utility.of(expansion));
        let trust = (tried_priors * tried_priors).min(1.0);
        let reduction = if id == ROOT { puct.root_fpu_reduction } else { puct.fpu_reduction };
        sign * (trust * node.means.utility + (1.0 - trust) * own) - reduction * tried_priors.sqrt()
    }
}
