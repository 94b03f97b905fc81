//! A board with a side to move and simple ko.

use crate::{Board, Color, IllegalMove, Move, Point, PointSet, SetupError, Size};

/// All that a playout needs to know: the stones, the side to move, the ko and the last move. It has
/// no history, so it is `Copy`. For superko and undo, use a [`Game`](crate::Game).
///
/// ```
/// use go_core::{Board, Color, IllegalMove, Move, Position};
///
/// let board: Board = ". X O .
///                     X O . O
///                     . X O .
///                     . . . .".parse()?;
/// let mut position = Position::from_board(board, Color::Black);
/// position.play("C3".parse::<Move>()?)?;
/// assert_eq!(position.play("B3".parse::<Move>()?), Err(IllegalMove::Ko));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    to_move: Color,
    ko: Option<Point>,
    last_move: Option<Move>,
}

impl Position {
    /// An empty board, with Black to move.
    pub const fn new(size: Size) -> Self {
        Self::from_board(Board::new(size), Color::Black)
    }

    /// A position with no ko and no last move.
    pub const fn from_board(board: Board, to_move: Color) -> Self {
        Self { board, to_move, ko: None, last_move: None }
    }

    pub(crate) const fn from_parts(
        board: Board,
        to_move: Color,
        ko: Option<Point>,
        last_move: Option<Move>,
    ) -> Self {
        Self { board, to_move, ko, last_move }
    }

    /// The same position, where the side to move may not retake the ko at `point`.
    pub fn with_ko(self, point: Point) -> Result<Self, SetupError> {
        let mut retaken = Self { ko: None, ..self };
        match retaken.play(point) {
            Ok(_) if retaken.ko.is_some() => Ok(Self { ko: Some(point), ..self }),
            _ => Err(SetupError::NoKo(point)),
        }
    }

    /// The same stones, with `color` to move. A ko binds only the side that lost the stone, so
    /// giving the move to the other side lifts it.
    #[must_use]
    pub fn with_to_move(self, color: Color) -> Self {
        if color == self.to_move { self } else { Self { to_move: color, ko: None, ..self } }
    }

    /// The stones.
    #[inline]
    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// The size of the board.
    #[inline]
    pub const fn size(&self) -> Size {
        self.board.size()
    }

    /// The side to move.
    #[inline]
    pub const fn to_move(&self) -> Color {
        self.to_move
    }

    /// The point where the side to move may not retake a ko.
    #[inline]
    pub const fn ko(&self) -> Option<Point> {
        self.ko
    }

    /// The move that led here, if it is known.
    pub const fn last_move(&self) -> Option<Move> {
        self.last_move
    }

    /// Plays for the side to move, and returns the stones captured. A refused move changes nothing.
    pub fn play(&mut self, next: impl Into<Move>) -> Result<PointSet, IllegalMove> {
        let next = next.into();
        let (captured, ko) = match next {
            Move::Pass => (PointSet::empty(self.size()), None),
            Move::Play(point) if self.ko == Some(point) => return Err(IllegalMove::Ko),
            Move::Play(point) => {
                let is_enemy = |neighbor| self.board.stone(neighbor) == Some(!self.to_move);
                let surrounded = point.neighbors(self.size()).all(is_enemy);
                let captured = self.board.place(self.to_move, point)?;
                let is_ko = surrounded && captured.len() == 1;
                (captured, if is_ko { captured.iter().next() } else { None })
            }
        };
        (self.to_move, self.ko, self.last_move) = (!self.to_move, ko, Some(next));
        Ok(captured)
    }

    /// Plays for the side to move, under rules that allow the suicide of two stones or more. Returns
    /// the stones that leave the board: after a suicide the mover's own, with the new stone among them.
    ///
    /// ```
    /// use go_core::{Board, Color, Move, Position};
    ///
    /// let board: Board = "X . O
    ///                     O O O
    ///                     . . .".parse()?;
    /// let mut position = Position::from_board(board, Color::Black);
    /// assert_eq!(position.play_allowing_suicide("B3".parse::<Move>()?)?.to_string(), "A3 B3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play_allowing_suicide(
        &mut self,
        next: impl Into<Move>,
    ) -> Result<PointSet, IllegalMove> {
        let next = next.into();
        let (outcome, color) = (self.play(next), self.to_move);
        let (Err(IllegalMove::Suicide), Move::Play(point)) = (outcome, next) else {
            return outcome;
        };
        let stone = PointSet::from_points(self.size(), [point]);
        let group = stone.fill(self.board.stones(color) | stone);
        if group == stone {
            return outcome;
        }
        self.board.remove(group);
        (self.to_move, self.ko, self.last_move) = (!color, None, Some(next));
        Ok(group)
    }

    /// The position after a move, leaving this one as it is.
    pub fn after(&self, next: impl Into<Move>) -> Result<Self, IllegalMove> {
        let mut after = *self;
        after.play(next)?;
        Ok(after)
    }

    /// Whether the side to move may play `next`.
    pub fn is_legal(&self, next: impl Into<Move>) -> bool {
        self.after(next).is_ok()
    }

    /// Every point where the side to move may play.
    pub fn legal_points(&self) -> PointSet {
        let empty = self.board.empty_points();
        let open = empty & empty.neighbors();
        let enclosed = empty - open;
        if enclosed.is_empty() {
            return open;
        }
        // Two flood fills find most groups that keep a liberty whichever enclosed point is filled. A stone
        // that joins such a group is legal, and one that touches only the opponent's is suicide.
        let seeds = open.neighbors() | empty.neighbors_of_two();
        let [own, enemy] = [self.to_move, !self.to_move].map(|color| self.board.stones(color));
        let mut legal = open | (enclosed & seeds.fill(own).neighbors());
        let undecided = (enclosed - legal) & (own | (enemy - seeds.fill(enemy))).neighbors();
        for point in undecided {
            if self.is_legal(point) {
                legal.insert(point);
            }
        }
        legal
    }
}
