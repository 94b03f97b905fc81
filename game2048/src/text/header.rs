//! The header of a CSV file of boards.

use std::collections::{BTreeMap, BTreeSet};
use std::string::{String, ToString};
use std::vec::Vec;

use super::records::Records;
use super::{DELIMITERS, words};

/// Names for a column of whole boards, in order of preference.
const BOARD_NAMES: [&str; 8] =
    ["board", "boards", "grid", "tiles", "cells", "hex", "state", "position"];

/// Which fields of each record hold the board.
#[derive(Debug)]
pub(super) struct Header {
    /// Splits records at the header's delimiter.
    pub(super) records: Records,
    pub(super) fields: usize,
    /// How many of the fields are not blank.
    pub(super) names: usize,
    /// One field for a whole board, or one for each cell of a row or of a board, in reading order.
    pub(super) columns: Vec<usize>,
}

impl Header {
    /// `None` unless the line names a column of boards, or a column for each cell of a board or a
    /// row. Any other first line might be a mistyped board, and must be reported and not skipped.
    pub(super) fn read(line: &str, delimiter: Option<u8>) -> Option<Self> {
        // A name may hold another delimiter, so the one that gives the most fields is tried first.
        let delimiters = delimiter
            .map_or(DELIMITERS.map(|symbol| symbol as u8).into(), |given| Vec::from([given]));
        let mut splits = Vec::from_iter(delimiters.into_iter().map(|delimiter| {
            let mut records = Records::new(delimiter);
            let names = records.split(line);
            (records, names)
        }));
        splits.sort_by_key(|(_, names)| core::cmp::Reverse(names.len()));
        splits.into_iter().find_map(|(records, names)| {
            let names =
                Vec::from_iter(names.iter().map(|name| name.trim_matches('"').to_lowercase()));
            let (fields, columns) = (names.len(), columns(&names)?);
            Some(Self {
                records,
                fields,
                names: names.iter().filter(|name| !name.is_empty()).count(),
                columns,
            })
        })
    }
}

/// The delimiter that a spreadsheet's `sep=;` line names.
pub(super) fn named_delimiter(line: &str) -> Option<u8> {
    let (key, rest) = line.trim_start_matches('"').split_at_checked(4)?;
    let symbol = rest.bytes().next().filter(|&symbol| symbol.is_ascii() && symbol != b'"')?;
    (key.eq_ignore_ascii_case("sep=") && words(&rest[1..]).next().is_none()).then_some(symbol)
}

fn columns(mut names: &[String]) -> Option<Vec<usize>> {
    while let [rest @ .., last] = names
        && last.is_empty()
    {
        names = rest;
    }
    let named = |wanted: &&str| names.iter().position(|name| name == wanted);
    if let Some(column) = BOARD_NAMES.iter().find_map(named) {
        return Some([column].into());
    }
    if matches!(names.len(), 4 | 16) && are_cell_names(names) {
        return Some(in_reading_order(names));
    }
    // Among other columns, the cells are those whose names have numbers.
    let has_number = |name: &String| name.contains(|symbol: char| symbol.is_ascii_digit());
    let first = names.iter().position(has_number)?;
    let count = names[first..].iter().take_while(|name| has_number(name)).count();
    let cells = &names[first..][..count];
    (count == 16 && are_cell_names(cells))
        .then(|| in_reading_order(cells).into_iter().map(|column| first + column).collect())
}

fn are_cell_names(names: &[String]) -> bool {
    let is_hex_board =
        |word: &str| word.len() >= 12 && word.chars().all(|digit| digit.is_digit(18));
    let is_name = |name: &String| {
        (name.starts_with(char::is_alphabetic) || letter_and_digit(name).is_some())
            && !words(name).any(is_hex_board)
    };
    let counts_from =
        |first: usize| names.iter().zip(first..).all(|(name, at)| *name == at.to_string());
    names.iter().all(is_name) || counts_from(0) || counts_from(1)
}

/// Sorts names by the cells that they stand for. If they do not tell every cell apart, they are in order already.
fn in_reading_order(names: &[String]) -> Vec<usize> {
    let letters: Option<BTreeSet<_>> =
        names.iter().map(|name| Some(letter_and_digit(name)?.0)).collect();
    let has_lettered_columns = letters.is_some_and(|letters| letters.len() == 4);
    let place = |name: &str| match letter_and_digit(name).filter(|_| has_lettered_columns) {
        // The letter is the column, as in a spreadsheet.
        Some((letter, digit)) => Vec::from([digit.into(), letter.into()]),
        None => numbers(name),
    };
    let places =
        BTreeMap::from_iter(names.iter().enumerate().map(|(index, name)| (place(name), index)));
    if places.len() == names.len() {
        places.into_values().collect()
    } else {
        (0..names.len()).collect()
    }
}

/// The parts of `b3` or `3b`.
fn letter_and_digit(name: &str) -> Option<(u8, u8)> {
    match *name.as_bytes() {
        [letter @ b'a'..=b'z', digit @ b'0'..=b'9']
        | [digit @ b'0'..=b'9', letter @ b'a'..=b'z'] => Some((letter, digit)),
        _ => None,
    }
}

/// The numbers in a name such as `c7`, `r2c3` or `col 3, row 2`, with a row before a column.
fn numbers(name: &str) -> Vec<u32> {
    let digits = name.split(|symbol: char| !symbol.is_ascii_digit());
    let mut numbers = Vec::from_iter(digits.filter_map(|digits| digits.parse().ok()));
    let labels = name.split(|symbol: char| !symbol.is_alphabetic());
    let position = |wanted: &[&str]| labels.clone().position(|label| wanted.contains(&label));
    if let (Some(column), Some(row)) =
        (position(&["c", "col", "column", "x"]), position(&["r", "row", "y"]))
        && column < row
    {
        numbers.reverse();
    }
    numbers
}
