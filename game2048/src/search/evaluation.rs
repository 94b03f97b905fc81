//! The root of a search, and what is found there.

use core::cmp::Reverse;

use super::chance_node::Afterstate;
use super::depth_first::{Searcher, TimeUp};
use super::model::Model;
use super::survival;
use crate::{Board, Depth, Direction, Value, WideBoard};

/// What a search found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    /// Each move's value in the order of [`Direction::ALL`], or `None` if it is illegal.
    pub values: [Option<Value>; 4],
    /// The depth that gave them.
    pub depth: Depth,
    /// The slides tried below the root, illegal ones too. This is the only field that depends on
    /// the threads and the cache.
    pub nodes: u64,
    /// Each move's chance of survival if no move is worth more than a lost game, and otherwise 0.
    tie_breaks: [u32; 4],
}

impl Evaluation {
    /// The value of one move, if it is legal.
    pub fn value(&self, direction: Direction) -> Option<Value> {
        self.values[direction as usize]
    }

    /// The first of the most valuable moves, or `None` if the game is over. If no move is worth more than a lost
    /// game, it is the likeliest to survive the next few spawns.
    pub fn best(&self) -> Option<Direction> {
        let legal = Direction::ALL.into_iter().filter(|&direction| self.value(direction).is_some());
        legal.min_by_key(|&direction| {
            Reverse((self.value(direction), self.tie_breaks[direction as usize]))
        })
    }

    /// Counts the nodes of an earlier search too.
    #[cfg(feature = "rayon")]
    pub(crate) fn after(self, earlier: &Self) -> Self {
        Self { nodes: self.nodes + earlier.nodes, ..self }
    }
}

/// The board that is searched, which may stand for one with larger tiles.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub(crate) board: Board,
    /// The moves of the board that was asked about.
    is_legal: [bool; 4],
}

impl Root {
    pub(crate) fn new(board: Board, model: &Model<'_>) -> Self {
        let is_legal = Direction::ALL.map(|direction| board.can_slide(direction));
        Self { board: model.evaluator.downgrade(board), is_legal }
    }

    pub(crate) fn wide(board: WideBoard, model: &Model<'_>) -> Self {
        let is_legal = Direction::ALL.map(|direction| board.slide(direction).is_some());
        Self { is_legal, ..Self::new(board.narrow(), model) }
    }

    #[cfg(feature = "rayon")]
    pub(crate) fn legal_moves(self) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&direction| self.is_legal[direction as usize])
    }

    /// Without the moves that the evaluator would prune at these values.
    #[cfg(feature = "rayon")]
    pub(crate) fn pruned(self, Evaluation { values, .. }: &Evaluation, model: &Model<'_>) -> Self {
        let values = values.map(|value| value.map(Value::to_f64));
        let best = values.into_iter().flatten().fold(f64::MIN, f64::max);
        let least = model.evaluator.least_worth_searching(best).min(best);
        Self { is_legal: values.map(|value| value.is_some_and(|value| value >= least)), ..self }
    }

    /// The afterstate of each legal move.
    pub(crate) fn afterstates(self, depth: Depth) -> [Option<Afterstate>; 4] {
        Direction::ALL.map(|direction| {
            let slid = self.board.slide(direction).filter(|_| self.is_legal[direction as usize])?;
            Some(Afterstate { board: slid.bits(), depth: depth.0 })
        })
    }

    /// Searches on this thread.
    pub(crate) fn search(
        self,
        depth: Depth,
        mut searcher: Searcher<'_>,
    ) -> Result<Evaluation, TimeUp> {
        let mut steps = [None; 4];
        for (steps, node) in steps.iter_mut().zip(self.afterstates(depth)) {
            *steps = node.map(|node| searcher.value(node)).transpose()?;
        }
        let mut evaluation = self.evaluation(steps, depth, searcher.slides, searcher.model);
        if depth.0 == 0 && searcher.model.is_heuristic() {
            // Nothing is compared with a lost game here, so the heuristic needs no floor.
            let heuristic = |node: Afterstate| Board::from_bits(node.board).heuristic();
            evaluation.values = self.afterstates(depth).map(|node| node.map(heuristic));
        }
        Ok(evaluation)
    }

    /// The result, from the value of each afterstate in steps.
    pub(crate) fn evaluation(
        self,
        mut steps: [Option<i32>; 4],
        depth: Depth,
        nodes: u64,
        model: &Model<'_>,
    ) -> Evaluation {
        if model.rewards_merges {
            for (steps, direction) in steps.iter_mut().zip(Direction::ALL) {
                *steps = steps.map(|steps| steps + model.reward(self.board.points(direction)));
            }
        }
        let mut tie_breaks = [0; 4];
        if steps.iter().max() == Some(&Some(0)) {
            let chance = |node| survival::chance(node, model.four_odds);
            tie_breaks = self.afterstates(depth).map(|node| node.map_or(0, chance));
        }
        let values = steps.map(|steps| steps.map(|steps| model.value(steps)));
        Evaluation { values, depth, nodes, tie_breaks }
    }
}
