//! How deep a solver goes: to a given depth, or by iterative deepening in a given time.

use std::time::Instant;

use super::Solver;
use crate::search::Root;
use crate::search::model::Model;
use crate::{Depth, Direction, Evaluation};

/// A shallower search is not trusted to rule a move out.
const LEAST_PRUNING_DEPTH: Depth = Depth(2);

/// What the caller needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Values,
    BestMove,
}

impl Solver {
    pub(super) fn choose_at(&self, root: Root, model: &Model<'_>) -> Option<(Direction, u64)> {
        let mut legal = root.legal_moves();
        let first = legal.next()?;
        if legal.next().is_none() {
            return Some((first, 0));
        }
        let evaluation = self.deepen(root, model, Goal::BestMove, &|| true)?;
        Some((evaluation.best()?, evaluation.nodes))
    }

    /// `None` if `go_on` stops it before it has any answer.
    pub(super) fn deepen(
        &self,
        mut root: Root,
        model: &Model<'_>,
        goal: Goal,
        go_on: &(dyn Fn() -> bool + Sync),
    ) -> Option<Evaluation> {
        let in_full = |root, depth| self.search(root, depth, model, &|| !go_on()).ok();
        let prunes = goal == Goal::BestMove && model.prunes;
        let Some(time) = self.settings.time else {
            let depth = self.settings.depth.unwrap_or_else(|| model.evaluator.depth(root.board));
            if !prunes || self.settings.depth.is_some() || depth <= LEAST_PRUNING_DEPTH {
                return in_full(root, depth);
            }
            let shallow = in_full(root, LEAST_PRUNING_DEPTH)?;
            root = root.pruned(&shallow, model);
            return match root.legal_moves().count() {
                ..=1 => Some(shallow),
                _ => Some(in_full(root, depth)?.after(&shallow)),
            };
        };

        let (start, last) = (Instant::now(), self.settings.depth.unwrap_or(Depth::MAX));
        let is_time_up = || start.elapsed() >= time || !go_on();
        // Where the evaluator is most of the cost, a depth takes longer than all before it, and one that starts
        // after half of the time would not finish.
        let last_start = if model.is_heuristic() { time } else { time / 2 };
        let mut deepest = in_full(root, last.min(Depth(1)))?;
        while deepest.depth < last
            && deepest.best().is_some()
            && start.elapsed() < last_start
            && go_on()
        {
            if prunes && deepest.depth >= LEAST_PRUNING_DEPTH {
                root = root.pruned(&deepest, model);
                if root.legal_moves().count() == 1 {
                    break;
                }
            }
            let Ok(next) = self.search(root, Depth(deepest.depth.0 + 1), model, &is_time_up) else {
                break;
            };
            deepest = next.after(&deepest);
        }
        Some(deepest)
    }
}
