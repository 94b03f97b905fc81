//! Which stones are alive, dead or in seki at the end of a game.

use go_core::{Board, Color, PointSet};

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
    pub(crate) fn new(board: &Board, cleared: &Board) -> Self {
        let is_unfillable =
            |&point: &_| !Color::BOTH.iter().any(|&color| is_sound(cleared, color, point));
        let shared = PointSet::from_points(
            board.size(),
            neutral_points(cleared).iter().filter(is_unfillable),
        );
        let [black, white] =
            Color::BOTH.map(|color| shared.neighbors().fill(cleared.stones(color)));
        let (seki, dead) = (black | white, cleared.empty_points() - board.empty_points());
        Self { alive: !cleared.empty_points() - seki, dead, seki }
    }
}
