//! Seeded games that are full of ataris, ladders, kos and passes.

use fastrand::Rng;
use go_core::{Game, Move, PointSet};

/// A legal move for the side to move: mostly an atari, a capture or an escape, and sometimes a pass.
pub(crate) fn next_move(game: &Game, rng: &mut Rng) -> Move {
    let (board, mover) = (game.board(), game.position().to_move());
    let has_just_passed = game.position().last_move() == Some(Move::Pass);
    if rng.u8(..100) < if has_just_passed { 30 } else { 5 } {
        return Move::Pass;
    }
    let mut urgent = PointSet::empty(game.size());
    for group in board.groups(mover).chain(board.groups(!mover)) {
        let liberties = group.neighbors() & board.empty_points();
        if liberties.len() <= 2 {
            urgent |= liberties;
        }
    }
    let legal = game.legal_points(mover);
    let sensible = if rng.u8(..20) == 0 { legal } else { legal - board.eyes(mover) };
    let contact = (!board.empty_points()).neighbors();
    let preferred = sensible & [urgent, urgent, contact, sensible][rng.usize(..4)];
    let choices = if preferred.is_empty() { sensible } else { preferred };
    rng.choice(choices.iter()).map_or(Move::Pass, Move::Play)
}

/// Plays one such move.
pub(crate) fn advance(game: &mut Game, rng: &mut Rng) {
    game.play(game.position().to_move(), next_move(game, rng)).unwrap();
}
