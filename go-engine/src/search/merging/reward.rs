//! Candidates as a snapshot's children, and back.

use ggp_merge::{Child, Key, Merged};
use go_core::{Color, Move, Totals};

use crate::Candidate;
use crate::search::Request;

/// A playout's reward is `WIN * result + area + lead`, where the result is 0, 1/2 or 1. The lead is too
/// small to outweigh wins, and keeps play sensible once the result is certain.
const WIN: u64 = 1 << 24;

/// The pass has the last key, so that it loses a tie.
pub(super) fn key(play: Move) -> Key {
    Key(play.point().map_or(32 * 32, |point| 32 * point.row() + point.column()) as u64)
}

pub(super) fn children(request: &Request<'_>, candidates: &[Candidate]) -> Vec<Child> {
    let child = |candidate: &Candidate| {
        let ((half_wins, lead), visits) =
            (candidate.merit(request.color), candidate.totals.playouts);
        // Adding the area keeps the reward from being negative.
        let points =
            visits.saturating_mul(request.game.size().area() as u64).saturating_add_signed(lead);
        Child {
            key: key(candidate.play),
            visits,
            reward: half_wins.saturating_mul(WIN / 2).saturating_add(points),
        }
    };
    candidates.iter().map(child).collect()
}

/// Totals with the merged playouts and win rate. The count is capped, so that no worker can overflow a sum.
pub(super) fn totals(merged: &Merged, color: Color) -> Totals {
    let mut totals = Totals::default();
    totals.playouts = merged.visits().min(1 << 52) as u64;
    let share = (merged.mean().unwrap_or(0.0) / WIN as f64).min(1.0);
    let wins = (share * totals.playouts as f64).round() as u64;
    let losses = totals.playouts - wins;
    (totals.black_wins, totals.white_wins) =
        if color == Color::Black { (wins, losses) } else { (losses, wins) };
    totals
}
