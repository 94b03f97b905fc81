//! A bandit arm: one role's move at a node, with its statistics.

use super::node::NONE;

#[derive(Debug)]
pub(crate) struct Arm<Move> {
    /// The weighted mean goal so far, scaled to run from 0 to 1. This and the next count the other workers too.
    mean: f32,
    /// `1 / sqrt(selections)`.
    inv_sqrt_visits: f32,
    /// How many descents have chosen it. A descent counts as soon as it starts, like a virtual
    /// loss, so that those in flight spread out.
    selections: u32,
    /// The other workers' descents, and their mean.
    others: (u32, f32),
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
            others: (0, 0.0),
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
        self.inv_sqrt_visits = (self.selections as f32 + self.others.0 as f32).sqrt().recip();
    }

    pub(super) fn record(&mut self, visits: u64, goals: u64, weight: f32) {
        self.visits += visits;
        self.weighted_visits += f64::from(weight) * visits as f64;
        self.weighted_goals += f64::from(weight) * goals as f64;
        self.mean = self.own_mean();
        if self.others.0 > 0 {
            self.add_others();
        }
    }

    fn own_mean(&self) -> f32 {
        self.weighted_goals as f32 / (100.0 * self.weighted_visits as f32)
    }

    /// Moves the mean from this worker's own to everyone's.
    fn add_others(&mut self) {
        let (own, others) = (self.selections as f32, self.others.0 as f32);
        self.mean += (self.others.1 - self.mean) * others / (own + others);
    }

    /// This worker's own descents and their mean, once it has a result. A proof replaces the mean.
    pub(super) fn own(&self) -> Option<(u32, f32)> {
        let mean = self.proven.map_or_else(|| self.own_mean(), |goal| f32::from(goal) / 100.0);
        (self.visits > 0).then_some((self.selections, mean))
    }

    /// Takes the other workers' totals, unless it has heard of more. A worker may stop publishing a node.
    pub(super) fn set_others(&mut self, selections: u32, mean: f32) {
        if selections >= self.others.0.max(1) {
            (self.others, self.mean) =
                ((selections, mean), if self.visits > 0 { self.own_mean() } else { mean });
            self.inv_sqrt_visits = (self.selections as f32 + selections as f32).sqrt().recip();
            self.add_others();
        }
    }

    /// `visits * mean goal`, with goals from 0 to 100.
    pub(crate) fn reward(&self) -> u64 {
        (self.weighted_goals * self.visits as f64 / self.weighted_visits.max(1.0)).round() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_others_totals_move_the_mean_and_are_never_passed_on() {
        let mut arm = Arm::new((), 0);
        for goals in [200, 0] {
            arm.start();
            arm.record(2, goals, 1.0);
        }
        for (selections, mean) in [(6, 1.0), (6, 1.0), (3, 0.0)] {
            arm.set_others(selections, mean);
            assert_eq!((arm.mean, arm.own(), arm.reward()), (0.875, Some((2, 0.5)), 200));
        }
        arm.start();
        arm.record(4, 0, 1.0);
        assert_eq!((arm.mean, arm.own()), (0.75, Some((3, 0.25))));
    }
}
