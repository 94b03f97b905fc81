//! An evaluation in the compact form that the tree and the cache share.

use go_core::{Color, Game, Komi, Move, PointSet};

use crate::Evaluation;

/// An ownership of 1 is stored as this.
const OWNERSHIP_SCALE: f32 = i8::MAX as f32;

/// What is known of a position before any search below it. Values are from Black's side.
#[derive(Clone, Debug)]
pub(crate) struct Expansion {
    /// The legal moves, the highest prior first. A finished game has none.
    pub(crate) moves: Box<[(Move, f32)]>,
    pub(crate) win_rate: f32,
    pub(crate) score: f32,
    pub(crate) score_stdev: f32,
    ownership: Box<[i8]>,
}

impl Expansion {
    /// `evaluation` has been checked.
    pub(crate) fn new(evaluation: &Evaluation, legal: &PointSet) -> Self {
        let legal_moves = legal.iter().map(Move::Play).chain([Move::Pass]);
        let prior = |play: Move| (play, evaluation.priors[play.index(legal.size())]);
        let quantize = |ownership: &f32| (ownership * OWNERSHIP_SCALE).round() as i8;
        let expansion = Self {
            moves: Box::default(),
            win_rate: evaluation.win_rate.clamp(0.0, 1.0),
            score: evaluation.score,
            score_stdev: evaluation.score_stdev,
            ownership: evaluation.ownership.iter().map(quantize).collect(),
        };
        expansion.with_moves(legal_moves.map(prior).collect())
    }

    /// The exact area count of a game that two passes have ended. Where players agree on dead stones,
    /// those in pass-alive territory are taken off first, since no one could dispute them.
    pub(crate) fn of_finished(game: &Game, komi: Komi) -> Self {
        let (mut board, rules, size) = (*game.board(), game.rules(), game.size());
        for color in Color::BOTH.into_iter().filter(|_| rules.friendly_pass) {
            board.remove(game.board().pass_alive(color, rules.suicide).territory);
        }
        let (score, areas) = (board.score(komi), board.ownership());
        let sign = |owner: Option<Color>| owner.map_or(0.0, super::sign);
        let mut ownership = vec![0; size.area()];
        for point in size.points() {
            ownership[point.index(size)] = (sign(areas.owner(point)) * OWNERSHIP_SCALE) as i8;
        }
        Self {
            moves: Box::default(),
            win_rate: 0.5 + 0.5 * sign(score.winner()),
            score: score.lead(Color::Black) as f32,
            score_stdev: 0.0,
            ownership: ownership.into(),
        }
    }

    /// Replaces the moves. Their priors are scaled to a sum of 1, and sorted.
    pub(crate) fn with_moves(self, mut moves: Box<[(Move, f32)]>) -> Self {
        let sum: f64 = moves.iter().map(|&(_, prior)| f64::from(prior)).sum();
        let equal = 1.0 / moves.len() as f32;
        for (_, prior) in &mut moves {
            *prior = if sum > 0.0 { (f64::from(*prior) / sum) as f32 } else { equal };
        }
        moves.sort_unstable_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
        Self { moves, ..self }
    }

    /// Each point's ownership, or nothing if the evaluator gave none.
    pub(crate) fn ownership(&self) -> impl ExactSizeIterator<Item = f32> {
        self.ownership.iter().map(|&stored| f32::from(stored) / OWNERSHIP_SCALE)
    }

    /// The most memory that one takes on a board with `area` points, with the allocator's own.
    pub(crate) fn most_bytes(area: usize) -> usize {
        size_of::<Self>() + (area + 1) * size_of::<(Move, f32)>() + area + 80
    }
}
