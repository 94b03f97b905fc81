//! Everything that decides a node's value, besides its board and its depth.

use super::Mode;
use super::chance_node::Afterstate;
use crate::heuristic::{self, LIVE_FLOOR};
use crate::{Board, Depth, Evaluator, FourOdds, Spawn, Value};

/// Inside a search, a value is a count of steps above a lost game, up to this. The cache holds 26 bits.
pub(crate) const MAX_STEPS: i32 = (1 << 26) - 1;

/// A tile that can spawn, and the depth that is left after it.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub(crate) spawn: Spawn,
    pub(crate) depth: u8,
}

#[derive(Clone, Copy)]
pub(crate) struct Model<'a> {
    pub(crate) mode: Mode,
    pub(crate) four_odds: FourOdds,
    pub(crate) evaluator: &'a dyn Evaluator,
    pub(crate) rewards_merges: bool,
    pub(crate) prunes: bool,
    /// For the heuristic, which has its own kernel: the least that a live leaf is worth.
    pub(crate) kernel_floor: Option<i32>,
    /// The likelier tile, which always takes 1 from the depth, and the other.
    spawns: [Spawn; 2],
    /// What the other tile takes from the depth, and the least depth at which it spawns.
    second_cost: u8,
    second_from: u8,
    lost: f64,
    /// A power of two, so that whole numbers and the heuristic's 32nds are not rounded.
    steps_per_unit: f64,
}

impl<'a> Model<'a> {
    /// `None` if the evaluator's range cannot be divided into steps.
    pub(crate) fn new(
        mode: Mode,
        four_odds: FourOdds,
        evaluator: &'a dyn Evaluator,
    ) -> Option<Self> {
        const EXPONENT: u64 = 0x7ff << 52;
        let (lost, highest) = evaluator.range().into_inner();
        let most_steps = f64::from(MAX_STEPS) / (highest - lost);
        if !most_steps.is_normal() || most_steps < 0.0 {
            return None;
        }
        let mut spawns = [Spawn::Two, Spawn::Four];
        if four_odds.weight(Spawn::Four) > four_odds.weight(Spawn::Two) {
            spawns.reverse();
        }
        let (second_cost, floor) = match mode {
            Mode::Budget => (2, LIVE_FLOOR),
            Mode::Exact => (1, 0),
        };
        let kernel_floor = evaluator.kernel().map(|_| floor);
        let second_from = match kernel_floor {
            _ if four_odds.weight(spawns[1]) == 0 => u8::MAX,
            Some(_) => second_cost,
            // An evaluator that knows the risk of a 4 would put that risk off to the ply where none spawns.
            None => 1,
        };
        Some(Self {
            mode,
            four_odds,
            evaluator,
            rewards_merges: evaluator.rewards_merges(),
            prunes: mode == Mode::Budget && evaluator.least_worth_searching(highest).is_finite(),
            kernel_floor,
            spawns,
            second_cost,
            second_from,
            lost,
            steps_per_unit: f64::from_bits(most_steps.to_bits() & EXPONENT),
        })
    }

    /// The heuristic's kernel values a leaf faster than the cache could find it.
    pub(crate) fn first_cached_depth(&self) -> Depth {
        Depth(self.is_heuristic().into())
    }

    /// Whether the evaluator is the heuristic, which has its own kernel.
    pub(crate) fn is_heuristic(&self) -> bool {
        self.kernel_floor.is_some()
    }

    /// The likelier tile, and the other if it spawns at this depth, which is at least 1.
    #[inline(always)]
    pub(crate) fn branches(&self, depth: u8) -> (Branch, Option<Branch>) {
        let [first, second] = self.spawns;
        let second = (depth >= self.second_from)
            .then_some(Branch { spawn: second, depth: depth.saturating_sub(self.second_cost) });
        (Branch { spawn: first, depth: depth - 1 }, second)
    }

    /// The number of slides that expanding a node tries.
    #[inline(always)]
    pub(crate) fn slides(&self, node: Afterstate) -> u64 {
        u64::from(node.empty_cells()) * if self.branches(node.depth).1.is_some() { 8 } else { 4 }
    }

    /// The mean over cells and tiles, rounded. `first` and `second` are for the two [branches](Self::branches), and
    /// add up the best slide after that spawn in each empty cell.
    #[inline(always)]
    pub(crate) fn expected_value(&self, node: Afterstate, first: i32, second: Option<i32>) -> i32 {
        let cells = node.empty_cells();
        let Some(second) = second else { return ((first as u32 + cells / 2) / cells) as i32 };
        let weight = |branch: usize| u64::from(self.four_odds.weight(self.spawns[branch]));
        let total = u64::from(FourOdds::CERTAIN * cells);
        ((weight(0) * first as u64 + weight(1) * second as u64 + total / 2) / total) as i32
    }

    /// The steps of an afterstate with no depth left.
    pub(crate) fn leaf(&self, board: u64) -> i32 {
        match self.kernel_floor {
            Some(floor) => heuristic::board_value(board).max(floor),
            None => self.steps(self.evaluator.value(Board::from_bits(board))),
        }
    }

    /// An evaluator's value of a live board, in steps.
    #[inline(always)]
    pub(crate) fn steps(&self, value: f64) -> i32 {
        (((value - self.lost) * self.steps_per_unit + 0.5) as i32).clamp(1, MAX_STEPS)
    }

    /// The points of a slide, in steps.
    #[inline(always)]
    pub(crate) fn reward(&self, points: u32) -> i32 {
        ((f64::from(points) * self.steps_per_unit + 0.5) as i32).min(MAX_STEPS)
    }

    /// The least steps that a slide needs to be searched, beside one with `best`. The best is always searched.
    pub(crate) fn least_worth_searching(&self, best: i32) -> i32 {
        self.steps(self.evaluator.least_worth_searching(self.value(best).to_f64())).min(best)
    }

    pub(crate) fn value(&self, steps: i32) -> Value {
        Value::new(self.lost + f64::from(steps) / self.steps_per_unit)
    }
}
