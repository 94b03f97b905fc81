//! A position with its history: superko, undo and prisoners.

use alloc::vec::Vec;

use crate::{Board, Color, IllegalMove, Move, PointSet, Position, Size};

/// A game from its start, under positional superko: no stone may recreate an earlier board.
///
/// Each move names its colour, because records and protocols let a side move twice in a row.
///
/// ```
/// use go_core::{Color, Game, Move, Size};
///
/// let mut game = Game::new(Size::NINE);
/// game.play(Color::Black, "E5".parse::<Move>()?)?;
/// game.play(Color::White, Move::Pass)?;
/// game.play(Color::Black, Move::Pass)?;
/// assert!(game.is_over());
/// assert_eq!(game.undo(), Some((Color::Black, Move::Pass)));
/// assert!(!game.is_over());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    history: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Turn {
    before: Position,
    color: Color,
    played: Move,
    captured: usize,
}

impl Game {
    /// A game on an empty board, with Black to move.
    pub const fn new(size: Size) -> Self {
        Self::from_position(Position::new(size))
    }

    /// A game that starts from `position`.
    pub const fn from_position(position: Position) -> Self {
        Self { position, history: Vec::new() }
    }

    /// The position now.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        self.history.first().map_or(&self.position, |turn| &turn.before)
    }

    /// The stones now.
    pub const fn board(&self) -> &Board {
        self.position.board()
    }

    /// The size of the board.
    pub const fn size(&self) -> Size {
        self.position.size()
    }

    /// The moves so far, first to last.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = (Color, Move)> + ExactSizeIterator {
        self.history.iter().map(|turn| (turn.color, turn.played))
    }

    /// The number of moves so far, passes included.
    pub fn move_count(&self) -> usize {
        self.history.len()
    }

    /// The number of stones that `color` has captured.
    pub fn captures(&self, color: Color) -> usize {
        self.history.iter().filter(|turn| turn.color == color).map(|turn| turn.captured).sum()
    }

    /// Whether the last two moves were a pass by each side. Play may still go on.
    pub fn is_over(&self) -> bool {
        matches!(&self.history[..], [.., first, second]
            if first.color != second.color && [first.played, second.played] == [Move::Pass; 2])
    }

    /// The position that a move would lead to, or why [`play`](Self::play) would refuse it.
    pub fn after(&self, color: Color, next: impl Into<Move>) -> Result<Position, IllegalMove> {
        let next = next.into();
        let after = self.position.with_to_move(color).after(next)?;
        // Whole boards are compared, so no collision of hashes can forbid a legal move.
        let repeats = |turn: &Turn| turn.before.board() == after.board();
        if next != Move::Pass && self.history.iter().any(repeats) {
            return Err(IllegalMove::Superko);
        }
        Ok(after)
    }

    /// Every point where [`play`](Self::play) would take a stone of `color`.
    pub fn legal_points(&self, color: Color) -> PointSet {
        let empty = self.board().empty_points().iter();
        PointSet::from_points(self.size(), empty.filter(|&point| self.after(color, point).is_ok()))
    }

    /// Plays a move, and returns the stones captured. A refused move changes nothing.
    pub fn play(&mut self, color: Color, next: impl Into<Move>) -> Result<PointSet, IllegalMove> {
        let next = next.into();
        self.after(color, next)?;
        self.play_allowing_repetition(color, next)
    }

    /// As [`play`](Self::play), but under simple ko alone. It is for moves that were made elsewhere,
    /// under rules that may allow a longer repetition.
    pub fn play_allowing_repetition(
        &mut self,
        color: Color,
        next: impl Into<Move>,
    ) -> Result<PointSet, IllegalMove> {
        let (before, played) = (self.position, next.into());
        let mut after = before.with_to_move(color);
        let captured = after.play(played)?;
        self.history.push(Turn { before, color, played, captured: captured.len() });
        self.position = after;
        Ok(captured)
    }

    /// Gives `color` the turn without a move, as [`Position::with_to_move`] does.
    pub fn set_to_move(&mut self, color: Color) {
        self.position = self.position.with_to_move(color);
    }

    /// Takes back the last move and returns it, or `None` at the start of the game.
    pub fn undo(&mut self) -> Option<(Color, Move)> {
        let turn = self.history.pop()?;
        self.position = turn.before;
        Some((turn.color, turn.played))
    }
}
