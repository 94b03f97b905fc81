//! The header of a CSV file of boards.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::string::ToString;
use std::vec::Vec;

use super::{DELIMITERS, words};

/// Names for a column of whole boards, in order of preference.
const BOARD_NAMES: [&str; 8] =
    ["board", "boards", "grid", "tiles", "cells", "hex", "state", "position"];

/// Which part of each line holds the board.
#[derive(Debug, Default)]
pub(super) enum Header {
    #[default]
    WholeLine,
    /// The indices of the fields, in the order of the board's cells.
    Columns { indices: Vec<usize>, delimiter: char },
}

impl Header {
    /// `None` unless the line names a column of boards, or a column for each cell of a board or a
    /// row. Any other first line might be a mistyped board, and must be reported and not skipped.
    pub(super) fn read(line: &str) -> Option<Self> {
        let delimiter = line.chars().find(|symbol| DELIMITERS.contains(symbol)).unwrap_or(',');
        let mut names: Vec<_> =
            split(line, delimiter).map(|name| name.trim().trim_matches('"')).collect();
        while names.pop_if(|name| name.is_empty()).is_some() {}
        let columns = |first: usize, count: usize| {
            let indices = in_numbered_order(&names, Vec::from_iter(first..first + count));
            match indices.iter().copied().eq(0..names.len()) {
                true => Self::WholeLine,
                false => Self::Columns { indices, delimiter },
            }
        };
        let named = |wanted: &&str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
        if let Some(column) = BOARD_NAMES.iter().find_map(named) {
            return Some(columns(column, 1));
        }
        if matches!(names.len(), 4 | 16) && are_cell_names(&names) {
            return Some(columns(0, names.len()));
        }
        // Among other columns, the cells are those whose names have numbers.
        let has_number = |name: &&str| name.contains(|symbol: char| symbol.is_ascii_digit());
        let first = names.iter().position(has_number)?;
        let count = names[first..].iter().copied().take_while(has_number).count();
        (count == 16 && are_cell_names(&names[first..][..16])).then(|| columns(first, 16))
    }

    pub(super) fn board<'a>(&self, line: &'a str) -> Cow<'a, str> {
        let Self::Columns { indices, delimiter } = self else { return line.into() };
        let fields = Vec::from_iter(split(line, *delimiter));
        Vec::from_iter(indices.iter().filter_map(|&index| fields.get(index).copied()))
            .join(",")
            .into()
    }
}

/// Names such as `c7` or `r2c3` say where their cells go, if no two have the same digits.
fn in_numbered_order(names: &[&str], indices: Vec<usize>) -> Vec<usize> {
    let number = |index: usize| {
        names[index].replace(|symbol: char| !symbol.is_ascii_digit(), "").parse::<u32>().ok()
    };
    let numbered =
        BTreeMap::from_iter(indices.iter().filter_map(|&index| Some((number(index)?, index))));
    if numbered.len() == indices.len() { numbered.into_values().collect() } else { indices }
}

fn are_cell_names(names: &[&str]) -> bool {
    let is_hex_board =
        |word: &str| word.len() >= 12 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_name =
        |name: &&str| name.starts_with(char::is_alphabetic) && !words(name).any(is_hex_board);
    let counts_from =
        |first: usize| names.iter().zip(first..).all(|(name, at)| *name == at.to_string());
    names.iter().all(is_name) || counts_from(0) || counts_from(1)
}

/// Splits at each delimiter outside quotes.
fn split(line: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    line.split(move |symbol| {
        is_quoted ^= symbol == '"';
        symbol == delimiter && !is_quoted
    })
}
