//! Which moves a game's rules allow, and where they lead.

use super::Game;
use crate::{Color, IllegalMove, Move, PointSet, Position};

impl Game {
    /// The position that a move would lead to, or why [`play`](Self::play) would refuse it.
    pub fn after(&self, color: Color, next: impl Into<Move>) -> Result<Position, IllegalMove> {
        self.resolve_under_ko_rule(color, next.into()).map(|(after, _)| after)
    }

    /// Every point where [`play`](Self::play) would take a stone of `color`.
    pub fn legal_points(&self, color: Color) -> PointSet {
        let mut legal = if color == self.position.to_move() {
            self.position.legal_points()
        } else {
            self.position.with_to_move(color).legal_points()
        };
        self.remove_repetitions(color, &mut legal);
        if self.rules.suicide {
            self.add_suicides(color, &mut legal);
        }
        legal
    }

    /// Adds `color`'s legal suicides to `legal`, which holds its other legal points.
    fn add_suicides(&self, color: Color, legal: &mut PointSet) {
        let left_out = self.board().empty_points() - *legal;
        if left_out.is_empty() {
            return;
        }
        for point in left_out & self.board().stones(color).neighbors() {
            if self.after(color, point).is_ok() {
                legal.insert(point);
            }
        }
    }

    /// The position after a move under simple ko, and the stones that the move removes.
    #[inline]
    pub(super) fn resolve(
        &self,
        color: Color,
        next: Move,
    ) -> Result<(Position, PointSet), IllegalMove> {
        let mut after = self.position.with_to_move(color);
        let removed =
            if self.rules.suicide { after.play_allowing_suicide(next) } else { after.play(next) }?;
        Ok((after, removed))
    }

    /// The position after a move under the game's ko rule, and the stones that the move removes.
    #[inline]
    pub(super) fn resolve_under_ko_rule(
        &self,
        color: Color,
        next: Move,
    ) -> Result<(Position, PointSet), IllegalMove> {
        let (after, removed) = self.resolve(color, next)?;
        if next != Move::Pass && self.repeats(color, after.board()) {
            return Err(IllegalMove::Superko);
        }
        Ok((after, removed))
    }
}
