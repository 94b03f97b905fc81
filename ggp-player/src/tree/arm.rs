//! A bandit arm: one role's move at a node, with its statistics.

use super::node::NONE;

#[derive(Debug)]
pub(crate) struct Arm<Move> {
    /// The weighted mean goal so far, scaled to run from 0 to 1.
    mean: f32,
    /// `1 / sqrt(selections)`.
    inv_sqrt_visits: f32,
    /// How many descents have chosen it. A descent counts as soon as it starts, like a virtual
    /// loss, so that those in flight spread out.
    selections: u32,
    /// The child that it leads to, if no other role has a choice.
    pub(super) child: u32,
    pub(crate) played: Move,
    pub(crate) role: u32,
    /// The role's goal after it, once that is proven.
    pub(crate) proven: Option<u8>,
    /// In a puzzle, whether it leads to a state that another node has. It then counts as a proven 0.
    pub(super) is_repeat: bool,
    pub(crate) visits: u64,
    weighted_visits: f64,
    weighted_goals: f64,
}

impl<Move> Arm<Move> {
    /// A new arm. Its huge bound puts it before every arm that has been tried.
    pub(super) fn new(played: Move, role: u32) -> Self {
        let (mean, inv_sqrt_visits, child) = (0.5, 1e6, NONE);
        let (selections, proven, visits, weighted_visits, weighted_goals) = Default::default();
        Self {
            mean,
            inv_sqrt_visits,
            selections,
            child,
            played,
            role,
            proven,
            is_repeat: false,
            visits,
            weighted_visits,
            weighted_goals,
        }
    }

    /// UCB1's bound: `mean + exploration / sqrt(selections)`.
    pub(super) fn ucb(&self, exploration: f32) -> f32 {
        self.mean + exploration * self.inv_sqrt_visits
    }

    pub(super) fn start(&mut self) {
        self.selections = self.selections.saturating_add(1);
        self.inv_sqrt_visits = (self.selections as f32).sqrt().recip();
    }

    pub(super) fn record(&mut self, visits: u64, goals: u64, weight: f32) {
        self.visits += visits;
        self.weighted_visits += f64::from(weight) * visits as f64;
        self.weighted_goals += f64::from(weight) * goals as f64;
        self.mean = self.weighted_goals as f32 / (100.0 * self.weighted_visits as f32);
    }

    /// `visits * mean goal`, with goals from 0 to 100.
    pub(crate) fn reward(&self) -> u64 {
        (self.weighted_goals * self.visits as f64 / self.weighted_visits.max(1.0)).round() as u64
    }
}
