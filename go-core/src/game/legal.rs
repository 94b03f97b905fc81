//! Which moves a game's rules allow, and where they lead.

use super::Game;
use crate::{Color, IllegalMove, Move, PointSet, Position};

impl Game {
    /// The position that a move would lead to, or why [`play`](Self::play) would refuse it.
    pub fn after(&self, color: Color, next: impl Into<Move>) -> Result<Position, IllegalMove> {
        self.resolve_under_ko_rule(color, next.into()).map(|(after, _)| after)
    }

    /// Every point where [`play`](Self::play) would accept a stone of `color`. It costs little more than
    /// [`Position::legal_points`], however long the game.
    ///
    /// ```
    /// use go_core::{Color, Game, Move, Size};
    ///
    /// let mut game = Game::new(Size::NINE);
    /// game.play(Color::Black, "E5".parse::<Move>()?)?;
    /// assert_eq!(game.legal_points(Color::White), game.board().empty_points());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn legal_points(&self, color: Color) -> PointSet {
        let mut legal = if color == self.position.to_move() {
            self.position.legal_points()
        } else {
            self.position.with_to_move(color).legal_points()
        };
        if self.rules.suicide {
            let suicides = self.legal_suicides(color, legal);
            self.remove_repetitions(color, &mut legal);
            return legal | suicides;
        }
        self.remove_repetitions(color, &mut legal);
        legal
    }

    /// The points where `color` may commit suicide, given those that are `legal` in the [`Position`].
    fn legal_suicides(&self, color: Color, legal: PointSet) -> PointSet {
        let refused = self.board().empty_points() - legal;
        if refused.is_empty() {
            return refused;
        }
        // A ko point and a lone stone's suicide have no friendly neighbour. Any other refused point is
        // the last liberty of the friendly groups beside it.
        let own = self.board().stones(color);
        let mut suicides = refused & own.neighbors();
        for point in suicides {
            let mut after = *self.board();
            after.remove(PointSet::from_points(self.size(), [point]).neighbors().fill(own));
            if self.repeats(color, &after) {
                suicides.remove(point);
            }
        }
        suicides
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
