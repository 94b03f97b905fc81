//! A game: a board, its score, and the seeded spawns.

use crate::random::Random;
use crate::{Board, Direction, FourOdds};

/// A game in progress. Within one release, the same seed and moves always give the same game.
///
/// ```
/// use game2048::Game;
///
/// let mut game = Game::new(7);
/// while let Some(direction) = game.board().legal_moves().next() {
///     game.play(direction)?;
/// }
/// assert!(game.board().is_over() && game.score() > 0);
/// # Ok::<(), game2048::IllegalMove>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    board: Board,
    score: u64,
    moves: u64,
    four_odds: FourOdds,
    random: Random,
}

/// A slide that would move nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("nothing can slide {0}")]
pub struct IllegalMove(pub Direction);

impl Game {
    /// A new game, with two tiles on the board.
    pub fn new(seed: u64) -> Self {
        Self::from_board(Board::EMPTY, FourOdds::default(), seed)
    }

    /// A game that starts from `board`, with a score of 0. An empty board gets two tiles.
    pub fn from_board(mut board: Board, four_odds: FourOdds, seed: u64) -> Self {
        let mut random = Random::new(seed);
        if board == Board::EMPTY {
            board = four_odds.spawn(four_odds.spawn(board, &mut random), &mut random);
        }
        Self { board, score: 0, moves: 0, four_odds, random }
    }

    /// The board that the player sees.
    pub const fn board(&self) -> Board {
        self.board
    }

    /// The sum of all the tiles that merges have made.
    pub const fn score(&self) -> u64 {
        self.score
    }

    /// How many moves have been played.
    pub const fn moves(&self) -> u64 {
        self.moves
    }

    /// Slides, and adds a tile. An illegal move changes nothing.
    #[inline(always)]
    pub fn play(&mut self, direction: Direction) -> Result<(), IllegalMove> {
        let slid = self.board.slide(direction).ok_or(IllegalMove(direction))?;
        self.score += u64::from(slid.earned() - self.board.earned());
        self.moves += 1;
        self.board = self.four_odds.spawn(slid, &mut self.random);
        Ok(())
    }
}
