//! A game under any ruleset: a list of every position, searched in full for each move.

use go_core::{Color, IllegalMove, KoRule, Move, Point, PointSet, Position, Ruleset};

use crate::NaivePosition;

/// A game that keeps all its positions, and counts everything afresh when asked.
#[derive(Clone, Debug)]
pub struct NaiveGame {
    /// The rules.
    pub rules: Ruleset,
    /// The start, and the position after each move.
    pub positions: Vec<NaivePosition>,
    /// Each move with its colour.
    pub moves: Vec<(Color, Move)>,
}

impl NaiveGame {
    /// A game from `start`.
    pub fn new(start: &Position, rules: Ruleset) -> Self {
        Self { rules, positions: vec![NaivePosition::new(start)], moves: Vec::new() }
    }

    /// The position now.
    pub fn position(&self) -> &NaivePosition {
        &self.positions[self.moves.len()]
    }

    /// The position after a move under the ko rule `ko`, with the stones that it removes.
    pub fn after(
        &self,
        color: Color,
        next: Move,
        ko: KoRule,
    ) -> Result<(NaivePosition, Vec<Point>), IllegalMove> {
        let before = self.position().with_to_move(color);
        let (after, removed) = before.after_with_suicide(next, self.rules.suicide)?;
        // An earlier position was the turn of the side that in fact moved from it.
        let is_repeated = |(earlier, &(mover, _)): (&NaivePosition, &(Color, Move))| match ko {
            KoRule::Simple => false,
            KoRule::Positional => earlier.cells == after.cells,
            KoRule::Situational => earlier.cells == after.cells && mover == after.to_move,
        };
        if next != Move::Pass && self.positions.iter().zip(&self.moves).any(is_repeated) {
            return Err(IllegalMove::Superko);
        }
        Ok((after, removed))
    }

    /// Plays a move under the ko rule `ko`, and returns the stones that it removes.
    pub fn play(&mut self, color: Color, next: Move, ko: KoRule) -> Result<PointSet, IllegalMove> {
        let (after, removed) = self.after(color, next, ko)?;
        let removed = PointSet::from_points(after.size, removed);
        self.positions.push(after);
        self.moves.push((color, next));
        Ok(removed)
    }

    /// Takes back the last move.
    pub fn undo(&mut self) -> Option<(Color, Move)> {
        let last = self.moves.pop()?;
        self.positions.pop();
        Some(last)
    }

    /// Gives `color` the turn.
    pub fn set_to_move(&mut self, color: Color) {
        self.positions[self.moves.len()] = self.position().with_to_move(color);
    }

    /// The points where `color` may play.
    pub fn legal_points(&self, color: Color) -> PointSet {
        self.position().points_where(|point| self.after(color, point.into(), self.rules.ko).is_ok())
    }

    /// The stones that `color` started with or has played.
    pub fn stones_placed(&self, color: Color) -> usize {
        let is_stone = |&&(mover, next): &&(Color, Move)| mover == color && next != Move::Pass;
        self.positions[0].stone_count(color) + self.moves.iter().filter(is_stone).count()
    }

    /// The prisoners that `color` holds: the opponent's stones that were placed and are gone.
    pub fn captures(&self, color: Color) -> usize {
        self.stones_placed(!color) - self.position().stone_count(!color)
    }

    /// Black's territory and prisoners minus White's, counted point by point.
    pub fn territory_balance(&self, dead: PointSet, seki: PointSet) -> i32 {
        let mut points = Color::BOTH.map(|color| self.captures(color) as i32);
        let end = self.position().without(dead);
        let owners = end.size.points().zip(end.owners());
        for (point, owner) in owners.filter(|&(point, _)| end.stone(point).is_none()) {
            if let Some(color) = self.position().stone(point) {
                points[(!color).index()] += 1;
            }
            if let Some(owner) = owner.filter(|_| !seki.contains(point)) {
                points[owner.index()] += 1;
            }
        }
        points[Color::Black.index()] - points[Color::White.index()]
    }
}
