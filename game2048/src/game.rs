//! A game: a board, its score, and the seeded spawns.

use crate::{Board, Direction, Spawn};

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
    random: u64,
}

/// A slide that would move nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("nothing can slide {0}")]
pub struct IllegalMove(pub Direction);

impl Game {
    /// A new game, with two tiles on the board.
    pub fn new(seed: u64) -> Self {
        let mut game = Self { board: Board::EMPTY, score: 0, moves: 0, random: mix(seed) };
        game.spawn();
        game.spawn();
        game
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
    pub fn play(&mut self, direction: Direction) -> Result<(), IllegalMove> {
        let slid = self.board.slide(direction).ok_or(IllegalMove(direction))?;
        self.score += u64::from(self.board.points(direction));
        self.moves += 1;
        self.board = slid;
        self.spawn();
        Ok(())
    }

    fn spawn(&mut self) {
        let mut cells = self.board.empty_cells();
        let cell = cells.nth(self.draw_below(cells.clone().count()));
        let spawn = if self.draw_below(10) == 0 { Spawn::Four } else { Spawn::Two };
        self.board = cell
            .and_then(|cell| self.board.with_spawn(cell, spawn))
            .expect("a slide leaves an empty cell");
    }

    /// A random number below `bound`, from SplitMix64.
    fn draw_below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        ((u128::from(mix(self.random)) * bound as u128) >> 64) as usize
    }
}

fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_is_splitmix64() {
        let mut game = Game { random: 0, ..Game::new(0) };
        game.draw_below(1);
        // Its first number from the seed 0.
        assert_eq!(mix(game.random), 0xe220_a839_7b1d_cdaf);
    }
}
