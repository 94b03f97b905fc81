//! A game: a board, its score, and the seeded spawns.

use crate::{Board, Direction, Spawn, line};

/// A 1 in each cell.
const ONES: u64 = 0x1111_1111_1111_1111;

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
    #[inline(always)]
    pub fn play(&mut self, direction: Direction) -> Result<(), IllegalMove> {
        let slid = self.board.slide(direction).ok_or(IllegalMove(direction))?;
        self.score += u64::from(slid.earned() - self.board.earned());
        self.moves += 1;
        self.board = slid;
        self.spawn();
        Ok(())
    }

    #[inline(always)]
    fn spawn(&mut self) {
        // With a multiplier of all 1s, each cell's digit counts the empty cells from it to the last. The drawn
        // cell is the last with that count, and so the lowest such digit. Only an empty board's first digit overflows.
        let empties = line::empties(self.board.bits());
        let count = empties.count_ones() as usize;
        let (counts, wanted) = (empties.wrapping_mul(ONES), count - self.draw_below(count));
        let matches = line::empties(counts ^ ((wanted as u64 & 15) * ONES));
        let cell = 15 - matches.trailing_zeros() as usize / 4;
        let spawn = if self.draw_below(10) == 0 { Spawn::Four } else { Spawn::Two };
        self.board = self.board.with_spawn(cell, spawn).expect("a slide leaves an empty cell");
    }

    /// A random number below `bound`, from SplitMix64.
    #[inline]
    fn draw_below(&mut self, bound: usize) -> usize {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        ((u128::from(mix(self.random)) * bound as u128) >> 64) as usize
    }
}

#[inline]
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

    #[test]
    fn a_tile_spawns_in_the_drawn_cell_whichever_cells_are_empty() {
        for taken in 0..u64::from(u16::MAX) {
            let bits = (0..16).fold(0, |bits, cell| bits << 4 | (taken >> cell & 1));
            let mut game = Game { board: Board::from_bits(bits), random: taken, ..Game::new(0) };
            let mut cells = game.board.empty_cells();
            let cell = cells.nth(game.clone().draw_below(cells.clone().count())).unwrap();
            game.spawn();
            assert_eq!((game.board.bits() ^ bits).leading_zeros() as usize / 4, cell);
        }
    }
}
