//! Superko: finding the moves that would repeat an earlier board, without reading the whole game.
//!
//! A stone is *novel* if its colour had never stood on its point before. No board from before a
//! novel stone was played can hold that stone. So a search back through the game may stop at the
//! first novel stone that the board in question holds, and that is nearly always within two moves.
//! Whole boards are compared, so no collision of hashes can forbid a legal move.

use super::{Game, Turn};
use crate::{Board, Color, KoRule, Move, PointSet};

impl Game {
    /// Whether the ko rule forbids `color` to leave `board` behind.
    pub(super) fn repeats(&self, color: Color, board: &Board) -> bool {
        (self.turns_under_superko())
            .take_while(|turn| !turn.has_novel_stone_on(board))
            .any(|turn| self.forbids_return_to(turn, color) && turn.before.board() == board)
    }

    /// Takes out of `legal` the points where a stone of `color` would stand and repeat an earlier board.
    ///
    /// Such a board holds all of `color`'s present stones and exactly one more, which is the move. So
    /// boards with any other number of its stones are passed over without being read.
    #[inline]
    pub(super) fn remove_repetitions(&self, color: Color, legal: &mut PointSet) {
        // How many more stones `color` had before `turn` than it has now.
        let mut extra_stones = 0;
        for turn in self.turns_under_superko() {
            // The opponent's novel stones do not end the search, since the move may capture them.
            if turn.color == color && turn.has_novel_stone_on(self.board()) {
                return;
            }
            extra_stones += i32::from(turn.prisoners[(!color).index()]);
            extra_stones -= i32::from(turn.color == color && turn.played != Move::Pass);
            if extra_stones == 1 && self.forbids_return_to(turn, color) {
                self.remove_return_to(turn.before.board(), color, legal);
            }
        }
    }

    /// Takes out of `legal` the move of `color`'s that recreates `earlier`, if there is one.
    fn remove_return_to(&self, earlier: &Board, color: Color, legal: &mut PointSet) {
        let mut missing = (earlier.stones(color) - self.board().stones(color)).iter();
        if let (Some(point), None) = (missing.next(), missing.next())
            && legal.contains(point)
        {
            let mut after = *self.board();
            if after.place(color, point).is_ok() && after == *earlier {
                legal.remove(point);
            }
        }
    }

    /// The turns that the ko rule looks back on, latest first.
    #[inline]
    fn turns_under_superko(&self) -> impl Iterator<Item = &Turn> {
        let turns = if self.rules.ko == KoRule::Simple { &[] } else { &self.history[..] };
        turns.iter().rev()
    }

    /// Whether `color` may not recreate the board that `turn` was played on.
    #[inline]
    fn forbids_return_to(&self, turn: &Turn, color: Color) -> bool {
        self.rules.ko == KoRule::Positional || turn.color != color
    }
}

impl Turn {
    #[inline]
    fn has_novel_stone_on(&self, board: &Board) -> bool {
        self.novel_stone().is_some_and(|point| board.stones(self.color).contains(point))
    }
}
