//! A position with its history and rules: playing, undo and prisoners.

mod count;
mod legal;
mod superko;

use alloc::vec::Vec;

use crate::{Board, Color, IllegalMove, Move, Point, PointSet, Position, Ruleset, Size};

/// How many moves a clone of a game can take before it must allocate again.
const SPARE_TURNS: usize = 32;

/// A game from its start, under a [`Ruleset`]. Unless it is given other rules, it has positional
/// superko and forbids suicide.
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
#[derive(Debug, PartialEq, Eq)]
pub struct Game {
    position: Position,
    history: Vec<Turn>,
    rules: Ruleset,
    prisoners: [usize; 2],
    /// For each colour, the points where it started or has played.
    ever_occupied: [PointSet; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Turn {
    before: Position,
    color: Color,
    played: Move,
    /// The prisoners that the move gave to each colour.
    prisoners: [u16; 2],
    /// Whether the move put its colour on a point for the first time in the game.
    is_novel: bool,
}

impl Turn {
    #[inline]
    fn novel_stone(&self) -> Option<Point> {
        self.played.point().filter(|_| self.is_novel)
    }
}

impl Game {
    /// A game on an empty board, with Black to move.
    pub const fn new(size: Size) -> Self {
        Self::from_position(Position::new(size))
    }

    /// A game that starts from `position`.
    pub const fn from_position(position: Position) -> Self {
        let board = position.board();
        Self {
            position,
            history: Vec::new(),
            rules: Ruleset::CHINESE,
            prisoners: [0; 2],
            ever_occupied: [board.stones(Color::Black), board.stones(Color::White)],
        }
    }

    /// This game, with `rules` for the moves to come.
    ///
    /// ```
    /// use go_core::{Board, Color, Game, Move, Position, Ruleset};
    ///
    /// let board: Board = "X . O
    ///                     O O O
    ///                     . . .".parse()?;
    /// let game = Game::from_position(Position::from_board(board, Color::Black));
    /// let suicide: Move = "B3".parse()?;
    /// assert!(game.after(Color::Black, suicide).is_err());
    ///
    /// let mut game = game.with_rules(Ruleset::NEW_ZEALAND);
    /// assert_eq!(game.play(Color::Black, suicide)?.to_string(), "A3 B3");
    /// assert_eq!(game.captures(Color::White), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub const fn with_rules(mut self, rules: Ruleset) -> Self {
        self.rules = rules;
        self
    }

    /// Sets the rules for the moves to come. Moves already played stay, even if these forbid them.
    pub const fn set_rules(&mut self, rules: Ruleset) {
        self.rules = rules;
    }

    /// The rules.
    pub const fn rules(&self) -> Ruleset {
        self.rules
    }

    /// The position now.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        self.history.first().map_or(&self.position, |turn| &turn.before)
    }

    /// Every position of the game, from the start to the present one: one more than there are moves.
    ///
    /// ```
    /// use go_core::{Color, Game, Move, Size};
    ///
    /// let mut game = Game::new(Size::NINE);
    /// game.play(Color::Black, "E5".parse::<Move>()?)?;
    /// assert_eq!(game.positions().len(), 2);
    /// assert_eq!(game.positions().nth_back(1), Some(game.start()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn positions(
        &self,
    ) -> impl DoubleEndedIterator<Item = &Position> + ExactSizeIterator + Clone {
        (0..self.history.len() + 1)
            .map(|moves| self.history.get(moves).map_or(&self.position, |turn| &turn.before))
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

    /// A copy that remembers only the last so many `moves`, and so costs the same however long the game. It keeps
    /// all the prisoners. Superko no longer forbids the positions that it has forgotten.
    ///
    /// ```
    /// use go_core::{Color, Game, Move, Size};
    ///
    /// let mut game = Game::new(Size::NINE);
    /// for (color, vertex) in [(Color::Black, "A2"), (Color::White, "A1"), (Color::Black, "B1"), (Color::White, "E5")] {
    ///     game.play(color, vertex.parse::<Move>()?)?;
    /// }
    /// let recent = game.recent(1);
    /// assert_eq!((recent.move_count(), recent.captures(Color::Black)), (1, 1));
    /// assert_eq!([&game, &recent].map(|game| game.captures_at_start(Color::Black)), [0, 1]);
    /// assert_eq!(recent.legal_points(Color::Black), game.legal_points(Color::Black));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn recent(&self, moves: usize) -> Self {
        Self { history: self.history[self.history.len().saturating_sub(moves)..].to_vec(), ..*self }
    }

    /// The number of moves so far, passes included.
    pub fn move_count(&self) -> usize {
        self.history.len()
    }

    /// The prisoners that `color` holds: the stones it has captured, and the opponent's suicides.
    pub fn captures(&self, color: Color) -> usize {
        self.prisoners[color.index()]
    }

    /// The prisoners that `color` held at the [`start`](Self::start), as after [`restart_from`](Self::restart_from).
    pub fn captures_at_start(&self, color: Color) -> usize {
        let since = self.history.iter().map(|turn| usize::from(turn.prisoners[color.index()]));
        self.captures(color) - since.sum::<usize>()
    }

    /// Whether the last two moves were a pass by each side. Play may still go on.
    pub fn is_over(&self) -> bool {
        matches!(&self.history[..], [.., first, second]
            if first.color != second.color && [first.played, second.played] == [Move::Pass; 2])
    }

    /// Plays a move, and returns the stones that leave the board. After a suicide those are the
    /// mover's own, with the new stone among them. A refused move changes nothing.
    pub fn play(&mut self, color: Color, next: impl Into<Move>) -> Result<PointSet, IllegalMove> {
        let next = next.into();
        let (after, removed) = self.resolve_under_ko_rule(color, next)?;
        self.record(color, next, after, &removed);
        Ok(removed)
    }

    /// Plays a move under simple ko, whatever the game's ko rule. It is for moves that were made
    /// elsewhere, under rules that may allow a longer repetition. In all else it is
    /// [`play`](Self::play).
    pub fn play_allowing_repetition(
        &mut self,
        color: Color,
        next: impl Into<Move>,
    ) -> Result<PointSet, IllegalMove> {
        let next = next.into();
        let (after, removed) = self.resolve(color, next)?;
        self.record(color, next, after, &removed);
        Ok(removed)
    }

    /// Gives `color` the turn without a move, as [`Position::with_to_move`] does.
    pub fn set_to_move(&mut self, color: Color) {
        self.position = self.position.with_to_move(color);
    }

    /// Goes on from `position`, as when stones are set up in mid-game. The rules and the prisoners stay, and
    /// the history starts anew.
    pub fn restart_from(&mut self, position: Position) {
        *self =
            Self { rules: self.rules, prisoners: self.prisoners, ..Self::from_position(position) };
    }

    /// Takes back the last move and returns it, or `None` at the start of the game.
    pub fn undo(&mut self) -> Option<(Color, Move)> {
        let turn = self.history.pop()?;
        self.position = turn.before;
        for (total, taken) in self.prisoners.iter_mut().zip(turn.prisoners) {
            *total -= usize::from(taken);
        }
        if let Some(point) = turn.novel_stone() {
            self.ever_occupied[turn.color.index()].remove(point);
        }
        Some((turn.color, turn.played))
    }

    fn record(&mut self, color: Color, played: Move, after: Position, removed: &PointSet) {
        let (mut prisoners, mut is_novel) = ([0; 2], false);
        if let Move::Play(point) = played {
            let captor = if removed.contains(point) { !color } else { color };
            let count = if removed.is_empty() { 0 } else { removed.len() };
            prisoners[captor.index()] = count as u16;
            self.prisoners[captor.index()] += count;
            is_novel = !self.ever_occupied[color.index()].contains(point);
            self.ever_occupied[color.index()].insert(point);
        }
        self.history.push(Turn { before: self.position, color, played, prisoners, is_novel });
        self.position = after;
    }
}

/// A clone copies the history, about 200 bytes a move. `clone_from` reuses the memory that the target
/// has. In a search, [`play`](Game::play) and [`undo`](Game::undo) on one game are cheaper than both.
impl Clone for Game {
    fn clone(&self) -> Self {
        // Without spare room, the clone's first move would copy the history a second time.
        let mut history = Vec::with_capacity(self.history.len() + SPARE_TURNS);
        history.extend_from_slice(&self.history);
        Self { history, ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let mut history = core::mem::take(&mut self.history);
        history.clone_from(&source.history);
        *self = Self { history, ..*source };
    }
}
