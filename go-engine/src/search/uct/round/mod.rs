//! One round of the search: select many leaves, evaluate them as one batch, and back up the results.
//!
//! The leaves go down the tree together, and their results come up together. So a node is locked and
//! valued once in each direction, however many leaves lie below it.

use std::ops::Range;

use go_core::{Color, Job, Komi, Move, PointCounts, Size, Totals};
use wide::f32x8;

use super::amaf::Amaf;
use super::node::{Link, Node, edge_of, move_of};
use super::pool::{NodeId, Pool};
use super::rewards::Rewards;
use super::schedule::RoundPlan;
use super::tuning::EXPAND_AFTER;
use crate::evaluate::playouts::Results;
use crate::search::Restrictions;

/// The tree knows only simple ko, so a cycle could make it any depth.
const MAX_DEPTH: u32 = 200;

/// One edge of the tree, and how many of the round's leaves lie below it.
struct Step {
    edge: usize,
    leaves: u32,
    end: End,
    rewards: Rewards,
}

#[derive(Clone)]
enum End {
    /// A job, and the places of its playouts in the batch.
    Leaf(usize, Range<usize>),
    /// A node, and the steps that go on from it.
    Node(NodeId, Range<usize>),
}

/// A thread's buffers, which it keeps from round to round.
pub(super) struct Round<'a> {
    pool: &'a Pool,
    size: Size,
    komi: Komi,
    restrictions: &'a Restrictions,
    playouts_per_leaf: u32,
    steps: Vec<Step>,
    from_root: Range<usize>,
    pub(super) jobs: Vec<Job>,
    playouts: usize,
    pub(super) results: Results,
    values: Vec<f32x8>,
    spare_sums: Vec<Amaf>,
}

impl<'a> Round<'a> {
    pub(super) fn new(
        pool: &'a Pool,
        size: Size,
        komi: Komi,
        restrictions: &'a Restrictions,
    ) -> Self {
        let (steps, from_root, jobs, results, values, spare_sums) = Default::default();
        let (playouts_per_leaf, playouts) = (1, 0);
        Self {
            pool,
            size,
            komi,
            restrictions,
            playouts_per_leaf,
            steps,
            from_root,
            jobs,
            playouts,
            results,
            values,
            spare_sums,
        }
    }

    /// Fills [`jobs`](Self::jobs) with the leaves of `plan`.
    pub(super) fn select(&mut self, root: NodeId, plan: &RoundPlan) {
        self.playouts_per_leaf = plan.playouts_per_leaf;
        self.steps.clear();
        self.jobs.clear();
        self.playouts = 0;
        self.from_root = self.descend(root, plan.leaves, plan.passes, 0);
    }

    /// Sends `leaves` down from a node, of which the first `passes` must pass. Returns the steps that they take.
    fn descend(&mut self, id: NodeId, leaves: u32, passes: u32, depth: u32) -> Range<usize> {
        let (playouts, first, steps) = (self.playouts_per_leaf, self.steps.len(), &mut self.steps);
        let mut take = |edge| match steps[first..].iter_mut().find(|step| step.edge == edge) {
            Some(step) => step.leaves += 1,
            None => steps.push(Step {
                edge,
                leaves: 1,
                end: End::Leaf(0, 0..0),
                rewards: Rewards::default(),
            }),
        };
        let mut node = self.pool.lock(id);
        for _ in 0..passes {
            take(edge_of(self.size, Move::Pass));
            node.add_virtual_loss(edge_of(self.size, Move::Pass), playouts);
        }
        node.select(leaves - passes, playouts, &mut self.values, take);
        let own = first..self.steps.len();
        for step in own.clone() {
            self.steps[step].end = self.follow(&mut node, step, depth);
        }
        drop(node);
        for step in own.clone() {
            if let Step { leaves, end: End::Node(child, _), .. } = self.steps[step] {
                self.steps[step].end = End::Node(child, self.descend(child, leaves, 0, depth + 1));
            }
        }
        own
    }

    /// Finds or expands the node behind a step. If the step ends in a leaf, it adds a job for it.
    fn follow(&mut self, node: &mut Node, step: usize, depth: u32) -> End {
        let Step { edge, leaves, .. } = self.steps[step];
        if let Some(child) = node.links[edge].node() {
            return End::Node(child, 0..0);
        }
        let (play, playouts) = (move_of(self.size, edge), leaves * self.playouts_per_leaf);
        let after = node.position.after(play).expect("only legal moves are open");
        // Two passes end a game, and playouts then stand in for the count, since stones may be dead.
        let is_end = depth > 0 && [Some(play), node.position.last_move()] == [Some(Move::Pass); 2];
        if node.links[edge].count(playouts) >= EXPAND_AFTER
            && !is_end
            && depth < MAX_DEPTH
            && let Some((id, mut child)) = self.pool.take(after)
        {
            child.expand();
            if !self.restrictions.is_empty() {
                self.restrict(&mut child, depth as usize + 1);
            }
            node.links[edge] = Link::to(id);
            return End::Node(id, 0..0);
        }
        let first = self.playouts;
        self.playouts += playouts as usize;
        self.jobs.push(Job::new(after, playouts.into()));
        End::Leaf(self.jobs.len() - 1, first..self.playouts)
    }

    /// Closes the moves that may not be searched at `depth`. If that leaves no stone, the pass stays.
    fn restrict(&self, node: &mut Node, depth: usize) {
        let position = node.position;
        let allows = |play| self.restrictions.allows(self.size, position.to_move(), play, depth);
        let stones = self.size.points().map(Move::Play);
        stones.filter(|&play| !allows(play)).for_each(|play| node.forbid(edge_of(self.size, play)));
        if !allows(Move::Pass) && (0..self.size.area()).any(|edge| node.is_open(edge)) {
            node.forbid(edge_of(self.size, Move::Pass));
        }
    }

    /// Takes back the virtual losses of a round that will not be backed up.
    pub(super) fn abandon(&mut self, root: NodeId) {
        let below = self.steps.iter().filter_map(|step| match &step.end {
            End::Node(id, steps) => Some((*id, steps.clone())),
            End::Leaf(..) => None,
        });
        for (id, steps) in below.chain([(root, self.from_root.clone())]) {
            let mut node = self.pool.lock(id);
            for step in &self.steps[steps] {
                node.remove_virtual_loss(step.edge, (step.leaves * self.playouts_per_leaf) as f32);
            }
        }
    }

    /// Puts the [`results`](Self::results) in the tree.
    pub(super) fn back_up(&mut self, root: NodeId, color: Color) {
        let mut sums = self.take_sums();
        self.back_up_node(root, color, self.from_root.clone(), &mut sums);
        self.spare_sums.push(sums);
    }

    /// The edges from the root that the round's playouts took, with their totals.
    pub(super) fn first_moves(&self) -> impl Iterator<Item = (usize, Totals)> {
        self.steps[self.from_root.clone()].iter().map(|step| (step.edge, step.rewards.totals))
    }

    /// Backs up every playout below a node where `color` moves, and returns their rewards. It fills `sums`,
    /// which must be empty, with their AMAF statistics.
    fn back_up_node(
        &mut self,
        id: NodeId,
        color: Color,
        steps: Range<usize>,
        sums: &mut Amaf,
    ) -> Rewards {
        let mut all = self.back_up_step(steps.start, color, sums);
        for step in steps.clone().skip(1) {
            let mut part = self.take_sums();
            all += self.back_up_step(step, color, &mut part);
            sums.add(&part);
            self.spare_sums.push(part);
        }
        let mut node = self.pool.lock(id);
        for Step { edge, rewards, .. } in &self.steps[steps] {
            node.back_up(*edge, rewards.playouts(), rewards.reward(color));
        }
        node.back_up_rave(sums);
        node.totals += all.totals;
        all
    }

    /// Backs up every playout below one of `color`'s moves, adds their AMAF statistics to `sums`, and returns
    /// their rewards.
    fn back_up_step(&mut self, step: usize, color: Color, sums: &mut Amaf) -> Rewards {
        let rewards = match self.steps[step].end.clone() {
            End::Node(child, steps) => self.back_up_node(child, !color, steps, sums),
            End::Leaf(job, places) => self.leaf_rewards(job, places, sums),
        };
        let step = &mut self.steps[step];
        if step.edge != edge_of(self.size, Move::Pass) {
            sums.prepend_move(color, step.edge, rewards.playouts(), rewards.reward(color));
        }
        step.rewards = rewards;
        rewards
    }

    /// Fills `sums`, which must be empty, from a leaf's playouts, and returns their rewards.
    fn leaf_rewards(&self, job: usize, places: Range<usize>, sums: &mut Amaf) -> Rewards {
        let mut all = Rewards::default();
        match &self.results {
            Results::Each(summaries) => {
                for summary in &summaries[places] {
                    let one = Rewards::new(summary.totals, self.size, self.komi);
                    for color in Color::BOTH {
                        sums.add_playout(color, summary.first_plays(color), one.reward(color));
                    }
                    all += one;
                }
            }
            Results::Summed(totals, counts) => {
                let each = PointCounts::for_each_job(self.size);
                all = Rewards::new(totals[job], self.size, self.komi);
                sums.add_counts(&counts[job * each..][..each], &all);
            }
        }
        all
    }

    fn take_sums(&mut self) -> Amaf {
        let mut sums = self.spare_sums.pop().unwrap_or_default();
        sums.clear(self.size);
        sums
    }
}

#[cfg(test)]
mod tests;
