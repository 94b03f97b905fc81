//! A game on a wide board.

use crate::random::Random;
use crate::{Direction, FourOdds, IllegalMove, WideBoard};

/// A game on a [`WideBoard`]. It is the [`Game`](crate::Game) of the same seed until two tiles of 32768 merge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WideGame {
    board: WideBoard,
    score: u64,
    moves: u64,
    four_odds: FourOdds,
    random: Random,
}

impl WideGame {
    /// A new game, with two tiles on the board.
    pub fn new(seed: u64) -> Self {
        Self::from_board(WideBoard::EMPTY, FourOdds::default(), seed)
    }

    /// A game that starts from `board`, with a score of 0. An empty board gets two tiles.
    pub fn from_board(board: WideBoard, four_odds: FourOdds, seed: u64) -> Self {
        let mut game = Self { board, score: 0, moves: 0, four_odds, random: Random::new(seed) };
        if board == WideBoard::EMPTY {
            game.spawn();
            game.spawn();
        }
        game
    }

    /// The board that the player sees.
    pub const fn board(&self) -> WideBoard {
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
    pub fn play(&mut self, direction: Direction) -> Result<(), IllegalMove> {
        let points = self.board.points(direction);
        self.board = self.board.slide(direction).ok_or(IllegalMove(direction))?;
        self.score += u64::from(points);
        self.moves += 1;
        self.spawn();
        Ok(())
    }

    fn spawn(&mut self) {
        let (cell, spawn) = self.four_odds.draw(self.board.occupied(), &mut self.random);
        self.board = self.board.with_spawn(cell, spawn).expect("the drawn cell is empty");
    }
}
