//! The way up the tree: each node's means are worked out again from its children's.

use std::cmp::Reverse;

use go_core::Color;

use super::select::Path;
use super::tree::{Means, NodeId, Tree};
use crate::evaluate::sign;

/// A child's surplus visits count `exp(-gap / PRUNING_SCALE)`, where `gap` is how much worse it is than
/// the moves with higher priors.
const PRUNING_SCALE: f32 = 0.15;

/// The memory that backing up works in.
#[derive(Default)]
pub(super) struct Scratch {
    nodes: Vec<(NodeId, Color)>,
    weights: Vec<f32>,
}

impl Tree {
    /// Adds a visit along each path, whose leaf has its expansion, in place of the virtual loss. A node that
    /// several of them share is worked out once, which saves most of the work near the root.
    pub(super) fn back_up<'a>(
        &mut self,
        paths: impl Iterator<Item = &'a Path>,
        scratch: &mut Scratch,
    ) {
        let colors = [self.color, !self.color].into_iter().cycle();
        scratch.nodes.extend(paths.flat_map(|path| path.nodes.iter().copied().zip(colors.clone())));
        for &(id, _) in &scratch.nodes {
            self[id].in_flight -= 1;
            self[id].visits += 1;
        }
        // Children have greater ids than their parents, and so come first.
        scratch.nodes.sort_unstable_by_key(|&(id, _)| Reverse(id));
        scratch.nodes.dedup();
        for (id, color) in scratch.nodes.drain(..) {
            self.update(id, color, &mut scratch.weights);
        }
    }

    /// Sets the means of a node where `color` moves. `weights` is scratch memory.
    pub(super) fn update(&mut self, id: NodeId, color: Color, weights: &mut Vec<f32>) {
        let Some(own) = &self[id].expansion else { return };
        let mut means = Means {
            utility: self.utility.of(own),
            utility_squared: 0.0,
            win_rate: own.win_rate,
            score: own.score,
            score_squared: own.score * own.score + own.score_stdev * own.score_stdev,
        };
        if own.moves.is_empty() {
            means.utility_squared = means.utility * means.utility;
            (self[id].means, self[id].weight) = (means, self[id].visits as f32);
            return;
        }

        let total = self.weigh_children(id, sign(color), weights);
        let mut sums = Means::default();
        for ((.., child), &weight) in self.visited(id).zip(&*weights) {
            sums = sums.plus(weight, &self[child].means);
        }
        let observation = &mut self.nodes[id as usize].observation;
        if total > 0.0 {
            self.biases.report(observation, sums.utility / total - means.utility, total);
        }
        means.utility += self.utility.puct.bias_correction * self.biases.mean_error(observation);
        means.utility_squared = means.utility * means.utility;

        // The node's own evaluation counts as one visit.
        let weight = total + 1.0;
        self[id].means = Means::default().plus(1.0 / weight, &sums.plus(1.0, &means));
        self[id].weight = weight;
    }

    /// Puts each visited child's share of its parent's means in `weights`, and returns their sum. A plain
    /// mean would count the visits that were spent on finding out that a move is bad. Both remedies here
    /// are KataGo's.
    fn weigh_children(&self, id: NodeId, sign: f32, weights: &mut Vec<f32>) -> f32 {
        weights.clear();
        let (mut total, mut utilities, mut priors) = (0.0, 0.0, 0.0);
        // Noise pruning: a worse move keeps about twice the share that its prior would give it.
        for (_, prior, child) in self.visited(id) {
            let (utility, mut weight) = (sign * self[child].means.utility, self[child].weight);
            if total > 0.0 && priors > 0.0 {
                let (gap, allowed) = (utilities / total - utility, 2.0 * total * prior / priors);
                if gap > 0.0 && weight > allowed {
                    weight = allowed + (weight - allowed) * libm::expf(-gap / PRUNING_SCALE);
                }
            }
            weights.push(weight);
            (total, utilities, priors) =
                (total + weight, utilities + weight * utility, priors + prior);
        }
        if weights.len() < 2 {
            return total;
        }

        // Value weighting: the same total is shared out again, in favour of the better moves.
        for ((.., child), weight) in self.visited(id).zip(&mut *weights) {
            let precision = (1.5 * weight.sqrt()).sqrt();
            let z = (sign * self[child].means.utility - utilities / total) * precision;
            // Student's t distribution with two degrees of freedom.
            let is_no_worse = 0.5 + 0.5 * z / (z * z + 2.0).sqrt();
            *weight *= libm::powf(is_no_worse + 1e-4, self.utility.puct.value_weighting);
        }
        let scale = total / weights.iter().sum::<f32>();
        weights.iter_mut().for_each(|weight| *weight *= scale);
        total
    }
}

impl Means {
    /// `self + weight * other`, field by field.
    fn plus(self, weight: f32, other: &Self) -> Self {
        Self {
            utility: self.utility + weight * other.utility,
            utility_squared: self.utility_squared + weight * other.utility_squared,
            win_rate: self.win_rate + weight * other.win_rate,
            score: self.score + weight * other.score,
            score_squared: self.score_squared + weight * other.score_squared,
        }
    }
}
