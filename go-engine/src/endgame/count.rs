//! The result of a finished game, by area or by territory.

use go_core::{Board, Color, Game, Komi, Ownership, PointSet, Score, Scoring};

use crate::endgame::dame;
use crate::endgame::map::OwnershipMap;
use crate::endgame::ownership::neutral_points;
use crate::endgame::status::{Status, seki};

/// How a finished game is counted under its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The result, after komi.
    pub score: Score,
    /// Which stones are alive, dead or in seki.
    pub status: Status,
    /// Each side's living stones and the points that they surround, once the dead stones are off.
    pub ownership: Ownership,
    territory: [PointSet; 2],
    prisoners: [usize; 2],
}

impl Count {
    /// `cleared` is the game's board without its dead stones.
    pub(super) fn new(game: &Game, komi: Komi, cleared: &Board, map: &OwnershipMap) -> Self {
        let (board, ownership) = (game.board(), cleared.ownership());
        // On a board that is still open, neutral points are not the last moves but the game itself.
        let disputed = neutral_points(cleared) - dame::unsealed(cleared, map, Color::Black);
        let disputed = disputed - dame::unsealed(cleared, map, Color::White);
        let is_closed = 3 * disputed.len() < board.size().area();
        let first = game.position().to_move();
        let filled = if is_closed { dame::fill(board, cleared, map, first) } else { *cleared };
        let seki = seki(&filled, is_closed);
        let status = Status::new(board, cleared, seki);

        let prisoners = Color::BOTH
            .map(|color| game.captures(color) + (status.dead & board.stones(!color)).len());
        let territory = Color::BOTH.map(|color| match game.rules().scoring {
            Scoring::Area => ownership.area(color) & cleared.empty_points(),
            Scoring::Territory => {
                // A neutral point that the filling happens to enclose is worth nothing.
                let expected = ownership.area(color) | map.likely(color);
                (filled.ownership().area(color) & filled.empty_points() & expected) - seki
            }
        });
        let [black, white] = Color::BOTH.map(|color| {
            territory[color.index()].len()
                + match game.rules().scoring {
                    Scoring::Area => cleared.stones(color).len(),
                    Scoring::Territory => prisoners[color.index()],
                }
        });
        let score = Score::new(black as i32 - white as i32, komi);
        Self { score, status, ownership, territory, prisoners }
    }

    /// The points that count for `color` besides its stones, with those under dead stones. Territory
    /// scoring leaves out the eyes in a seki, and the points that must be filled once the neutral ones are.
    pub fn territory(&self, color: Color) -> PointSet {
        self.territory[color.index()]
    }

    /// The stones that `color` captured in the game, and the opponent's dead stones. Only territory
    /// scoring counts them.
    pub fn prisoners(&self, color: Color) -> usize {
        self.prisoners[color.index()]
    }
}
