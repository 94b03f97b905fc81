//! Turns tiles and hex digits into ranks.

use super::{Excerpt, ParseBoardError};
use crate::WideBoard;

/// Which board is being read.
#[derive(Clone, Copy, Debug)]
pub(super) enum Width {
    Narrow,
    Wide,
}

impl Width {
    fn max_rank(self) -> u8 {
        match self {
            Self::Narrow => 15,
            Self::Wide => WideBoard::MAX_RANK,
        }
    }

    /// The ranks of the first `N` cells. It checks every cell.
    pub(super) fn ranks<'a, const N: usize>(
        self,
        cells: impl Iterator<Item = &'a str>,
    ) -> Result<[u8; N], ParseBoardError> {
        let mut ranks = [0; N];
        for (index, cell) in cells.enumerate() {
            let rank = self.rank(cell)?;
            if index < N {
                ranks[index] = rank;
            }
        }
        Ok(ranks)
    }

    pub(super) fn rank(self, cell: &str) -> Result<u8, ParseBoardError> {
        if matches!(cell, "" | "." | "-" | "_") {
            return Ok(0);
        }
        // Numeric tools write 2 as 2.0, or as 2.000e+00.
        let is_plain = cell.starts_with(|symbol: char| symbol.is_ascii_digit())
            && cell.matches(['e', 'E']).count() == cell.matches('+').count();
        let Some(number) =
            cell.parse::<f64>().ok().filter(|number| is_plain && number % 1.0 == 0.0)
        else {
            return Err(ParseBoardError::NotANumber(Excerpt::of(cell)));
        };
        match (Some(number as u32).filter(|&tile| tile <= 1 << self.max_rank()), self) {
            (Some(0), _) => Ok(0),
            (Some(tile @ 2..), _) if tile.is_power_of_two() => Ok(tile.ilog2() as u8),
            (Some(_), _) => Err(ParseBoardError::NotAPowerOfTwo(Excerpt::of(cell))),
            (None, Self::Narrow) => Err(ParseBoardError::TooLarge(Excerpt::of(cell))),
            (None, Self::Wide) => Err(ParseBoardError::TooLargeForWide(Excerpt::of(cell))),
        }
    }

    /// A board written as one word, with a digit for each rank.
    pub(super) fn hex(self, word: &str) -> Result<[u8; 16], ParseBoardError> {
        let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
        let digits = digits.chars().filter(|&symbol| symbol != '_');
        if !digits.clone().all(|digit| self.digit(digit).is_some()) {
            return Err(ParseBoardError::NotHex(Excerpt::of(word)));
        }
        match digits.clone().count() {
            16 => Ok(self.digits(digits)),
            count => Err(ParseBoardError::DigitCount(count)),
        }
    }

    pub(super) fn digit(self, digit: char) -> Option<u8> {
        digit.to_digit(u32::from(self.max_rank()) + 1).map(|rank| rank as u8)
    }

    /// The ranks of 16 valid digits.
    pub(super) fn digits(self, digits: impl Iterator<Item = char>) -> [u8; 16] {
        let mut ranks = digits.filter_map(|digit| self.digit(digit));
        core::array::from_fn(|_| ranks.next().unwrap_or(0))
    }
}
