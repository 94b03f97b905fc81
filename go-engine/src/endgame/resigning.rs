//! When a game is hopeless.

use go_core::{Color, Game, Move};

use crate::Candidate;
use crate::search::Request;

/// The playout search resigns only if `win rate + RULE_OF_THREE / playouts` is below the threshold, so that
/// a few unlucky playouts do not end the game. With no wins in `n` playouts, the 95% upper bound is `3 / n`.
const RULE_OF_THREE: f64 = 3.0;

/// A network is sure of a loss long before a weaker opponent has won. So with an evaluator the engine also
/// needs a deficit of `LOST_SHARE * area` points, or `LATE_SHARE * area` moves played.
const LOST_SHARE: f64 = 0.06;
const LATE_SHARE: f64 = 0.75;

/// White starts a handicap game far behind, and counts on mistakes. It does not resign in the first
/// `HANDICAP_PATIENCE * area` moves.
const HANDICAP_PATIENCE: f64 = 0.6;

/// Whether to resign, when `best` is the best stone and nothing wins more often than `win_rate`.
pub(super) fn is_hopeless(
    request: &Request<'_>,
    best: &Candidate,
    win_rate: f64,
    is_evaluated: bool,
    threshold: f64,
) -> bool {
    let (area, moves) = (request.game.size().area() as f64, request.game.move_count() as f64);
    let is_lost = if is_evaluated {
        let is_clear = best.lead(request.color) < -LOST_SHARE * area || moves >= LATE_SHARE * area;
        best.totals.playouts > 0 && win_rate < threshold && is_clear
    } else {
        win_rate + RULE_OF_THREE / (best.totals.playouts as f64) < threshold
    };
    is_lost && !(moves < HANDICAP_PATIENCE * area && gives_handicap(request))
}

/// White gives a handicap if Black had two stones before it had one, or if komi is against it.
fn gives_handicap(&Request { game, color, komi, .. }: &Request<'_>) -> bool {
    color == Color::White && (komi.get() < 0.0 || has_black_head_start(game))
}

fn has_black_head_start(game: &Game) -> bool {
    let is_white_stone = |(color, play)| color == Color::White && play != Move::Pass;
    let before = game.moves().position(is_white_stone).unwrap_or(game.move_count());
    game.positions().nth(before).is_some_and(|position| {
        let [black, white] = Color::BOTH.map(|color| position.board().stones(color));
        white.is_empty() && black.len() >= 2
    })
}
