//! Asks an evaluator who owns the points of a finished board.

use go_core::{Board, Color, Game, Komi, Position, Symmetry};

use crate::endgame::ownership::OwnershipEstimate;
use crate::search::puct::evaluate;
use crate::{EngineError, Evaluator, Leaf};

/// The estimate from `evaluator`'s ownership, or `None` if it gives none.
///
/// It is the mean over both sides to move and several symmetries. The komi is first made even, because a
/// network that is far ahead gives up groups that it could keep.
pub(crate) fn estimate(
    evaluator: &dyn Evaluator,
    board: &Board,
) -> Result<Option<OwnershipEstimate>, EngineError> {
    let games = Color::BOTH.map(|color| Game::from_position(Position::from_board(*board, color)));
    let (area, komi) = (board.size().area(), Komi::default());
    let first = evaluate(evaluator, &games.each_ref().map(|game| Leaf::new(game, komi)))?;
    if first.iter().any(|one| one.ownership.is_empty()) {
        return Ok(None);
    }
    let balance = first.iter().flat_map(|one| &one.ownership).sum::<f32>() / 2.0;
    let komi = Komi::new(balance.round().into()).unwrap_or(komi);

    let leaf = |(game, symmetry)| Leaf { symmetry, ..Leaf::new(game, komi) };
    let leaves = Vec::from_iter(games.iter().cycle().zip(Symmetry::ALL).map(leaf));
    let mut mean = vec![0.0; area];
    for evaluation in evaluate(evaluator, &leaves)? {
        mean.iter_mut()
            .zip(evaluation.ownership)
            .for_each(|(mean, one)| *mean += one / leaves.len() as f32);
    }
    Ok(Some(OwnershipEstimate::from_ownership(
        board,
        |point| mean[point.index(board.size())].into(),
        None,
    )))
}
