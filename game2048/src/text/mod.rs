//! Reads a board as people type it.

#[cfg(feature = "std")]
pub(crate) mod batch;
mod error;
#[cfg(feature = "std")]
mod header;
#[cfg(feature = "std")]
mod lines;
#[cfg(feature = "std")]
mod rows;

pub use error::{Excerpt, ParseBoardError};

use core::str::FromStr;

use crate::Board;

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
        if let Some(cells) = fields(text) {
            return pack(cells).map(Self::from_bits);
        }
        match words(text).count() {
            1 => words(text).try_fold(0, |_, word| hex(word)),
            4 if is_hex_in_rows(text) => Ok(hex_digits(words(text).flat_map(str::chars))),
            count => tiles(text, count),
        }
        .map(Self::from_bits)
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

/// The cells of a spreadsheet's line, blanks too, if it has just 16 fields of one cell each.
fn fields(text: &str) -> Option<impl Iterator<Item = &str>> {
    let fields = text.split(DELIMITERS);
    let is_cell = |field| words(field).count() <= 1 && !field.trim().contains(ROW_BREAKS);
    // A hex board may stand alone in a wide sheet.
    let is_hex = words(text).any(|word| word.len() >= 16);
    let fits = fields.clone().count() == 16 && fields.clone().all(is_cell) && !is_hex;
    fits.then(|| fields.map(|field| words(field).next().unwrap_or("0")))
}

fn tiles(text: &str, count: usize) -> Result<u64, ParseBoardError> {
    let bits = pack(words(text))?;
    if count != 16 {
        return Err(ParseBoardError::CellCount(count));
    }
    refuse_blanks(text)?;
    // A drawn table has a break after every cell.
    let rows = text.split(ROW_BREAKS).map(|row| words(row).count());
    match rows.clone().find(|cells| cells % 4 != 0) {
        Some(cells) if rows.max() > Some(1) => Err(ParseBoardError::RowLength(cells)),
        _ => Ok(bits),
    }
}

/// Reads a row of four cells. Blank cells are refused, since a row of blanks could also be the gap
/// between two boards.
#[cfg(feature = "std")]
fn row(text: &str) -> Result<u64, ParseBoardError> {
    let cells = pack(words(text))?;
    refuse_blanks(text)?;
    match words(text).count() {
        4 => Ok(cells),
        count => Err(ParseBoardError::RowLength(count)),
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

fn pack<'a>(mut cells: impl Iterator<Item = &'a str>) -> Result<u64, ParseBoardError> {
    cells.try_fold(0, |bits, cell| Ok(bits << 4 | rank(cell)?))
}

fn rank(cell: &str) -> Result<u64, ParseBoardError> {
    if matches!(cell, "." | "-" | "_") {
        return Ok(0);
    }
    // Numeric tools write 2 as 2.0.
    let (digits, fraction) = cell.split_once('.').unwrap_or((cell, ""));
    let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit()) && !digits.is_empty();
    if !is_whole || fraction.bytes().any(|byte| byte != b'0') {
        return Err(ParseBoardError::NotANumber(Excerpt::of(cell)));
    }
    match digits.parse::<u16>() {
        Ok(0) => Ok(0),
        Ok(tile @ 2..) if tile.is_power_of_two() => Ok(tile.ilog2().into()),
        Ok(..=32768) => Err(ParseBoardError::NotAPowerOfTwo(Excerpt::of(cell))),
        _ => Err(ParseBoardError::TooLarge(Excerpt::of(cell))),
    }
}

fn hex(word: &str) -> Result<u64, ParseBoardError> {
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
    let digits = digits.chars().filter(|&symbol| symbol != '_');
    if !digits.clone().all(|digit| digit.is_ascii_hexdigit()) {
        return Err(ParseBoardError::NotHex(Excerpt::of(word)));
    }
    match digits.clone().count() {
        16 => Ok(hex_digits(digits)),
        count => Err(ParseBoardError::DigitCount(count)),
    }
}

/// Whether the text is like `1000/0000/0002/003b`. Spaces or commas do not count as separators
/// here, since the text could then be a mistyped row of large tiles.
fn is_hex_in_rows(text: &str) -> bool {
    let is_row = |word: &str| word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_split = |by| text.trim().matches(by).count() == 3;
    let are_tiles = words(text).all(|word| rank(word).is_ok() && !word.starts_with('0'));
    words(text).all(is_row) && (is_split('/') || is_split('\n') || (is_split('|') && !are_tiles))
}

fn hex_digits(digits: impl Iterator<Item = char>) -> u64 {
    digits
        .filter_map(|digit| digit.to_digit(16))
        .fold(0, |bits, digit| bits << 4 | u64::from(digit))
}
