//! Which stones are alive, dead or in seki at the end of a game.

use go_core::{Board, Color, PointSet};

use crate::endgame::eyes::Groups;
use crate::endgame::ownership::neutral_points;
use crate::endgame::sacrifice::is_sound;

/// Every stone of a finished board, in exactly one of three sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The stones that live on their own.
    pub alive: PointSet,
    /// The stones that are taken off before the count.
    pub dead: PointSet,
    /// The stones that live because neither side can fill a liberty that they share.
    pub seki: PointSet,
}

impl Status {
    /// `cleared` is `board` without its dead stones.
    pub(super) fn new(board: &Board, cleared: &Board, seki: PointSet) -> Self {
        let living = !cleared.empty_points();
        Self { alive: living - seki, dead: !board.empty_points() - living, seki: living & seki }
    }
}

/// The groups in seki, with their eyes, on a board without dead stones. They lack two eyes, and share
/// a liberty with an enemy group that lacks them too. Unless the board `is_filled`, only a liberty
/// that is a self-atari for both sides counts.
pub(super) fn seki(board: &Board, is_filled: bool) -> PointSet {
    let [black, white] = Color::BOTH.map(|color| Groups::enclosed(board, color).eye_poor);
    let neutral = neutral_points(board);
    let shared = black.neighbors().fill(neutral) & white.neighbors().fill(neutral);
    let is_unfillable =
        |&point: &_| is_filled || !Color::BOTH.iter().any(|&color| is_sound(board, color, point));
    let beside =
        PointSet::from_points(board.size(), shared.iter().filter(is_unfillable)).neighbors();
    beside.fill(black) | beside.fill(white)
}
