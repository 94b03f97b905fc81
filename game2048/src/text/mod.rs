//! Reads a board as people type it.

#[cfg(feature = "std")]
pub(crate) mod batch;
mod cells;
mod error;
#[cfg(feature = "std")]
mod header;
#[cfg(feature = "std")]
mod lines;
#[cfg(feature = "std")]
mod records;
#[cfg(feature = "std")]
mod rows;

pub use error::{Excerpt, ParseBoardError};

use core::str::FromStr;

use crate::{Board, WideBoard};
use cells::Width;

/// What separates the fields of a spreadsheet's line.
const DELIMITERS: [char; 3] = [',', ';', '\t'];
const ROW_BREAKS: [char; 10] = ['/', '|', '[', ']', '(', ')', '{', '}', '\n', '\r'];

/// Reads 16 hex ranks, with or without `0x`, or 16 tiles.
///
/// Spaces, tabs, commas or semicolons separate tiles, and `/`, `|`, brackets or newlines may
/// separate rows. An empty cell is `0`, `.`, `-` or `_`, or a blank among a spreadsheet's 16 fields.
///
/// ```
/// use game2048::Board;
///
/// let tiles: Board = "[[2, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 4], [0, 0, 8, 2048]]".parse()?;
/// assert_eq!(tiles, "0x100000000002003B".parse()?);
/// # Ok::<(), game2048::ParseBoardError>(())
/// ```
impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, ParseBoardError> {
        board(text, Width::Narrow).map(Self::from_ranks)
    }
}

/// Reads what a [`Board`] reads, and also the tiles 65536 and 131072, whose ranks are `g` and `h`.
impl FromStr for WideBoard {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, ParseBoardError> {
        board(text, Width::Wide).map(wide_board)
    }
}

fn wide_board(ranks: [u8; 16]) -> WideBoard {
    WideBoard::from_ranks(ranks).expect("larger tiles are refused")
}

fn board(text: &str, width: Width) -> Result<[u8; 16], ParseBoardError> {
    if let Some(cells) = fields::<16>(text) {
        return width.ranks(cells);
    }
    match words(text).count() {
        1 => words(text).try_fold([0; 16], |_, word| width.hex(word)),
        4 if is_hex_in_rows(text, width) => Ok(width.digits(words(text).flat_map(str::chars))),
        count => tiles(text, count, width),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_gap = |symbol: char| {
        let is_wrapping = matches!(symbol, '"' | '\'' | '\u{feff}');
        symbol.is_whitespace()
            || is_wrapping
            || DELIMITERS.contains(&symbol)
            || ROW_BREAKS.contains(&symbol)
    };
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// The cells of a spreadsheet's line, blanks too, if it has just `N` fields of one cell each.
fn fields<const N: usize>(text: &str) -> Option<impl Iterator<Item = &str>> {
    let fields = text.split(DELIMITERS);
    let is_cell = |field| words(field).count() <= 1 && !field.trim().contains(ROW_BREAKS);
    // A hex board may stand alone in a wide sheet.
    let is_hex = words(text).any(|word| word.len() >= 16);
    let fits = fields.clone().count() == N && fields.clone().all(is_cell) && !is_hex;
    fits.then(|| fields.map(|field| words(field).next().unwrap_or("")))
}

fn tiles(text: &str, count: usize, width: Width) -> Result<[u8; 16], ParseBoardError> {
    let ranks = width.ranks(words(text))?;
    if count != 16 {
        return Err(ParseBoardError::CellCount(count));
    }
    refuse_blanks(text)?;
    // A drawn table has a break after every cell.
    let rows = text.split(ROW_BREAKS).map(|row| words(row).count());
    match rows.clone().find(|cells| cells % 4 != 0) {
        Some(cells) if rows.max() > Some(1) => Err(ParseBoardError::RowLength(cells)),
        _ => Ok(ranks),
    }
}

/// A blank field between two cells may be meant as a cell, which would shift the rest.
fn refuse_blanks(text: &str) -> Result<(), ParseBoardError> {
    let has_blank = |line: &str| {
        let inner = line
            .trim_matches(|symbol: char| symbol.is_whitespace() || DELIMITERS.contains(&symbol));
        let is_blank = |field: &str| field.trim_matches([' ', '"']).is_empty();
        let delimiters = if inner.contains([',', ';']) { &[',', ';'][..] } else { &['\t'] };
        !inner.is_empty() && inner.split(delimiters).any(is_blank)
    };
    if text.split(['\n', '\r']).any(has_blank) { Err(ParseBoardError::BlankCell) } else { Ok(()) }
}

/// Whether the text is like `1000/0000/0002/003b`. Spaces or commas do not count as separators
/// here, since the text could then be a mistyped row of large tiles.
fn is_hex_in_rows(text: &str, width: Width) -> bool {
    let is_row =
        |word: &str| word.len() == 4 && word.chars().all(|digit| width.digit(digit).is_some());
    let is_split = |by| text.trim().matches(by).count() == 3;
    let are_tiles = words(text).all(|word| width.rank(word).is_ok() && !word.starts_with('0'));
    words(text).all(is_row) && (is_split('/') || is_split('\n') || (is_split('|') && !are_tiles))
}
