//! Says what a search found, and what its values mean.

use std::io::{self, Write};

use game2048::{Direction, Evaluation, Network, Solver, Value, WideBoard};
use serde_json::{Map, json};

use crate::evaluator::Evaluator;

/// The choice matters if the second best move is worth less than the best by this share.
const MATTERS: f64 = 0.01;

pub(crate) struct Answer {
    board: WideBoard,
    evaluation: Evaluation,
    /// Whether the values are chances of survival, and not the heuristic's points.
    is_learned: bool,
}

impl Answer {
    pub(crate) fn new(board: WideBoard, solver: &Solver, evaluator: &Evaluator) -> Self {
        let is_learned = matches!(evaluator, Evaluator::Learned(_));
        Self { board, evaluation: solver.evaluate_wide(board), is_learned }
    }

    pub(crate) fn best(&self) -> Option<Direction> {
        self.evaluation.best()
    }

    /// One line: the board, the best move, the four values, and their meaning.
    pub(crate) fn print(&self, as_json: bool) -> io::Result<()> {
        let (mut out, board) = (io::stdout().lock(), self.board);
        if as_json {
            let values = Direction::ALL
                .map(|direction| (direction.to_string(), json!(self.value(direction))));
            let answer = json!({
                "board": board.to_string(), "best": self.best().map(Direction::name), "values": Map::from_iter(values),
                "nodes": self.evaluation.nodes, "depth": self.evaluation.depth.get(),
                "meaning": if self.is_learned { "survival" } else { "heuristic" },
                "matters": self.ranking().is_some_and(|(best, second)| self.matters(best, second)),
            });
            return writeln!(out, "{answer}");
        }
        let Some(best) = self.best() else { return writeln!(out, "{board}  game over") };
        writeln!(
            out,
            "{board}  best: {best:5}  {}  ({}; {})",
            self.values(),
            self.meaning(),
            self.verdict()
        )
    }

    /// Two lines for a person.
    pub(crate) fn reasons(&self) -> String {
        format!("{}\n({}; {})", self.values(), self.meaning(), self.verdict())
    }

    pub(crate) fn values(&self) -> String {
        let value = |direction| match (self.value(direction), self.is_learned) {
            (Some(chance), true) => format!("{direction} {:6.2}%", 100.0 * chance),
            (Some(points), false) => format!("{direction} {points:10.2}"),
            (None, true) => format!("{direction} {:>7}", "-"),
            (None, false) => format!("{direction} {:>10}", "-"),
        };
        Direction::ALL.map(value).join("  ")
    }

    pub(crate) fn meaning(&self) -> String {
        match self.is_learned {
            true => format!("estimated chance to survive about {} more moves", Network::HORIZON),
            false => "heuristic points, where a lost game has 0".into(),
        }
    }

    pub(crate) fn verdict(&self) -> String {
        match self.ranking() {
            None => "it is the only move".into(),
            Some((best, second)) if self.matters(best, second) => "the choice matters".into(),
            Some((_, second)) => format!("{second} is about as good"),
        }
    }

    fn value(&self, direction: Direction) -> Option<f64> {
        self.evaluation.value(direction).map(Value::to_f64)
    }

    /// The best move and the second best.
    fn ranking(&self) -> Option<(Direction, Direction)> {
        let (best, mut others) = (self.best()?, self.evaluation);
        others.values[best as usize] = None;
        Some((best, others.best()?))
    }

    /// Values of 0 cannot show that a move is as good as another.
    fn matters(&self, best: Direction, second: Direction) -> bool {
        let [best, second] = [best, second].map(|direction| self.value(direction).unwrap_or(0.0));
        best - second >= MATTERS * best.abs()
    }
}
