//! The odds of a new tile, and the seeded draws that place it.

use core::fmt;

use crate::random::Random;
use crate::{Board, Spawn, line};

/// A 1 in each cell.
const ONES: u64 = 0x1111_1111_1111_1111;

/// The chance that a new tile is a 4. It is a whole number of millionths, and 0.1 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FourOdds(pub(crate) u32);

impl FourOdds {
    pub(crate) const CERTAIN: u32 = 1_000_000;

    /// Rounds `chance` to a millionth. `None` unless it is from 0 to 1.
    pub fn new(chance: f64) -> Option<Self> {
        let millionths = (chance * f64::from(Self::CERTAIN) + 0.5) as u32;
        (0.0..=1.0).contains(&chance).then_some(Self(millionths))
    }

    /// The chance, from 0 to 1.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / f64::from(Self::CERTAIN)
    }

    /// The chance of `spawn`, in millionths.
    #[inline(always)]
    pub(crate) fn weight(self, spawn: Spawn) -> u32 {
        match spawn {
            Spawn::Two => Self::CERTAIN - self.0,
            Spawn::Four => self.0,
        }
    }

    /// Draws an empty cell, numbered in reading order, and a tile for it. `board` has an empty cell.
    #[inline(always)]
    pub(crate) fn draw(self, board: Board, random: &mut Random) -> (usize, Spawn) {
        // With a multiplier of all 1s, each cell's digit counts the empty cells from it to the last. The drawn
        // cell is the last with that count, and so the lowest such digit. Only an empty board's first digit overflows.
        let empties = line::empties(board.bits());
        let count = empties.count_ones() as usize;
        let (counts, wanted) = (empties.wrapping_mul(ONES), count - random.below(count));
        let matches = line::empties(counts ^ ((wanted as u64 & 15) * ONES));
        let is_four = random.below(Self::CERTAIN as usize) < self.0 as usize;
        (15 - matches.trailing_zeros() as usize / 4, if is_four { Spawn::Four } else { Spawn::Two })
    }

    /// `board`, which has an empty cell, with a random new tile.
    #[inline(always)]
    pub(crate) fn spawn(self, board: Board, random: &mut Random) -> Board {
        let (cell, spawn) = self.draw(board, random);
        board.with_spawn(cell, spawn).expect("the drawn cell is empty")
    }
}

impl Default for FourOdds {
    fn default() -> Self {
        Self(Self::CERTAIN / 10)
    }
}

impl fmt::Display for FourOdds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f64().fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tile_spawns_in_the_drawn_cell_whichever_cells_are_empty() {
        for taken in 0..u64::from(u16::MAX) {
            let board =
                Board::from_bits((0..16).fold(0, |bits, cell| bits << 4 | (taken >> cell & 1)));
            let mut cells = board.empty_cells();
            let cell = cells.nth(Random(taken).below(cells.clone().count())).unwrap();
            assert_eq!(FourOdds::default().draw(board, &mut Random(taken)).0, cell);
        }
    }
}
