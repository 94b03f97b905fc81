//! One role's move at a node, and what is known of it.

use gdl::Move;

use super::node::NONE;

#[derive(Debug)]
pub(crate) struct Arm {
    /// Of the goals so far, from 0 to 1.
    mean: f32,
    /// One over the root of `leaves`.
    doubt: f32,
    /// The walks through it, counted as they start, so that those in flight spread out.
    leaves: u32,
    /// Where it leads, if no other role has a choice.
    pub(super) child: u32,
    pub(crate) played: Move,
    pub(crate) role: u32,
    /// The role's goal after it, once that is proven.
    pub(crate) proven: Option<u8>,
    pub(crate) visits: u64,
    weighted_visits: f64,
    weighted_goals: f64,
}

impl Arm {
    /// An arm that has never been tried comes before all others.
    pub(super) fn new(played: Move, role: u32) -> Self {
        let (mean, doubt, child) = (0.5, 1e6, NONE);
        let (leaves, proven, visits, weighted_visits, weighted_goals) = Default::default();
        Self {
            mean,
            doubt,
            leaves,
            child,
            played,
            role,
            proven,
            visits,
            weighted_visits,
            weighted_goals,
        }
    }

    /// UCB1's bound.
    pub(super) fn hope(&self, bonus: f32) -> f32 {
        self.mean + bonus * self.doubt
    }

    pub(super) fn start(&mut self) {
        self.leaves = self.leaves.saturating_add(1);
        self.doubt = (self.leaves as f32).sqrt().recip();
    }

    pub(super) fn record(&mut self, visits: u64, goals: u64, weight: f32) {
        self.visits += visits;
        self.weighted_visits += f64::from(weight) * visits as f64;
        self.weighted_goals += f64::from(weight) * goals as f64;
        self.mean = self.weighted_goals as f32 / (100.0 * self.weighted_visits as f32);
    }

    /// Its visits times its mean goal.
    pub(crate) fn reward(&self) -> u64 {
        (self.weighted_goals * self.visits as f64 / self.weighted_visits.max(1.0)).round() as u64
    }
}
