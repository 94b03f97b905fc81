//! Why some text is not a board.

use core::fmt::{self, Write};

/// Why some text is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseBoardError {
    /// A word that is neither a number nor a sign for an empty cell.
    #[error("{0} is not a tile; write tiles as 2, 4, 8 and so on, and an empty cell as 0 or .")]
    NotANumber(Excerpt),
    /// A number that the game has no tile for.
    #[error("{0} is not a tile: tiles are the powers of two from 2")]
    NotAPowerOfTwo(Excerpt),
    /// A number over 32768.
    #[error("{0} is over 32768, the largest tile")]
    TooLarge(Excerpt),
    /// A lone word that is not 16 hex digits.
    #[error("{0} is not a board, which is 16 hex digits or 16 cells")]
    NotHex(Excerpt),
    /// The board has this many hex digits, and not 16.
    #[error("a board has 16 hex digits, not {0}")]
    DigitCount(usize),
    /// The board has this many cells, and not 16.
    #[error("a board has 16 cells, not {0}")]
    CellCount(usize),
    /// A row has this many cells, and not 4.
    #[error("a row has 4 cells, not {0}")]
    RowLength(usize),
    /// There are this many rows in a run, which is not a multiple of 4.
    #[error("a board has 4 rows, but the run of lines from here has {0}")]
    RowCount(usize),
    /// A cell is blank. That is allowed only on a spreadsheet line of exactly 16 fields, or of 4 in a batch.
    #[error("a cell is blank; write an empty cell as 0 or .")]
    BlankCell,
    /// A line of a batch that is over 1 MiB.
    #[error("the line is over the limit of 1 MiB")]
    LineTooLong,
    /// A number over 131072, on a wide board.
    #[error("{0} is over 131072, the largest tile")]
    TooLargeForWide(Excerpt),
    /// A row of a CSV file does not have as many fields as its header.
    #[error("the row has {found} fields, but its header has {expected}")]
    FieldCount {
        /// In the row.
        found: usize,
        /// In the header.
        expected: usize,
    },
    /// A quoted field of a CSV file runs to the end of the input, or for over 1 MiB.
    #[error("a quote is never closed")]
    OpenQuote,
    /// A spreadsheet's grid has blank rows that could be either rows of a board or gaps between boards.
    #[error(
        "the blank rows from here may belong to boards or lie between them; write an empty cell as 0"
    )]
    BlankRows,
}

/// The start of a word from the input. It prints in quotes, with control characters escaped.
#[derive(Clone, PartialEq, Eq)]
pub struct Excerpt {
    start: [Option<char>; 20],
    is_cut: bool,
}

impl Excerpt {
    pub(super) fn of(word: &str) -> Self {
        let mut symbols = word.chars();
        Self { start: core::array::from_fn(|_| symbols.next()), is_cut: symbols.next().is_some() }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_char('"')?;
        for symbol in self.start.iter().flatten() {
            symbol.escape_debug().fmt(formatter)?;
        }
        formatter.write_str(if self.is_cut { "...\"" } else { "\"" })
    }
}

impl fmt::Debug for Excerpt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
