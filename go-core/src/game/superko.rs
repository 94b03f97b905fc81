//! Superko: finding the moves that would repeat an earlier board, without reading the whole game.
//!
//! A stone is *novel* if its colour had never stood on its point before. No board from before a
//! novel stone was played can hold that stone. So a search back through the game may stop at the
//! first novel stone that the board in question holds, and that is nearly always within two moves.
//! Whole boards are compared, so no collision of hashes can forbid a legal move.

use super::{Game, Turn};
use crate::{Board, Color, KoRule, PointSet};

impl Game {
    /// Whether the ko rule forbids `color` to leave `board` behind.
    pub(super) fn repeats(&self, color: Color, board: &Board) -> bool {
        let holds = |turn: &Turn| {
            turn.novel_stone().is_some_and(|point| board.stone(point) == Some(turn.color))
        };
        self.forbidden_boards(color, holds).any(|earlier| earlier == board)
    }

    /// The points where a stone of `color` that stays on the board might repeat an earlier board.
    /// That board must hold all of `color`'s present stones, and exactly one more.
    #[inline]
    pub(super) fn superko_candidates(&self, color: Color) -> impl Iterator<Item = PointSet> {
        let holds = move |turn: &Turn| {
            let still_stands = |point| self.board().stones(color).contains(point);
            turn.color == color && turn.novel_stone().is_some_and(still_stands)
        };
        self.forbidden_boards(color, holds).filter_map(move |earlier| {
            let (now, then) = (self.board().stones(color), earlier.stones(color));
            let extra = then - now;
            (!extra.is_empty() && (now - then).is_empty() && extra.len() == 1).then_some(extra)
        })
    }

    /// The earlier boards that `color` may not recreate, latest first. They end at the first turn
    /// whose novel stone the new board `holds`.
    #[inline]
    fn forbidden_boards(
        &self,
        color: Color,
        holds: impl Fn(&Turn) -> bool,
    ) -> impl Iterator<Item = &Board> {
        let rule = self.rules.ko;
        let turns = if rule == KoRule::Simple { &[] } else { &self.history[..] };
        (turns.iter().rev())
            .take_while(move |turn| !holds(turn))
            .filter(move |turn| rule == KoRule::Positional || turn.color != color)
            .map(|turn| turn.before.board())
    }
}
