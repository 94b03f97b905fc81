//! The header of a CSV file of boards.

use std::string::ToString;
use std::vec::Vec;

use super::{DELIMITERS, words};

/// What a column of whole boards may be called.
const BOARD_NAMES: [&str; 6] = ["board", "boards", "grid", "hex", "position", "state"];

/// Where a file's lines keep their boards.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Header {
    #[default]
    WholeLine,
    Column {
        index: usize,
        delimiter: char,
    },
}

impl Header {
    /// `None` unless the line names a column of boards, or a column for each cell of a board or a
    /// row. Any other first line might be a mistyped board, which must not vanish.
    pub(super) fn read(line: &str) -> Option<Self> {
        let delimiter = line.chars().find(|symbol| DELIMITERS.contains(symbol)).unwrap_or(',');
        let names: Vec<_> = split(line, delimiter).collect();
        let is_board = |word: &str| BOARD_NAMES.iter().any(|name| word.eq_ignore_ascii_case(name));
        let names_board = |name: &&str| words(name).map(is_board).eq([true]);
        if let Some(index) = names.iter().position(names_board) {
            return Some(if names.len() > 1 {
                Self::Column { index, delimiter }
            } else {
                Self::WholeLine
            });
        }
        let is_name = |name: &&str| {
            words(name).next().is_some_and(|word| word.starts_with(char::is_alphabetic))
        };
        let counts_from =
            |first: usize| words(line).eq((first..first + names.len()).map(|at| at.to_string()));
        let is_header = names.iter().all(is_name) || counts_from(0) || counts_from(1);
        (matches!(names.len(), 4 | 16) && is_header).then_some(Self::WholeLine)
    }

    pub(super) fn board(self, line: &str) -> &str {
        match self {
            Self::WholeLine => line,
            Self::Column { index, delimiter } => split(line, delimiter).nth(index).unwrap_or(""),
        }
    }
}

/// Splits at each delimiter outside quotes.
fn split(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    line.split(move |symbol| {
        is_quoted ^= symbol == '"';
        symbol == delimiter && !is_quoted
    })
}
