//! Reads many boards, and goes on after a bad one.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::vec::Vec;

use super::header::Header;
use super::lines::{Line, Lines};
use super::{ParseBoardError, fields, is_hex_in_rows, pack, words};
use crate::Board;

/// A board that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct BadBoard {
    /// Counted from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: ParseBoardError,
}

/// The boards in UTF-8 text: one a line, or one in four lines of four cells, or a CSV file with or
/// without a header. It skips blank lines, `#` comments, and the rules of a drawn table.
///
/// ```
/// let text = "board\r\n1000000010000000\r\n2 3 4\r\n\r\n2 . . .\n. . . .\n. . . .\n. . . 4\n";
/// let boards = game2048::Boards::new(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(boards[1].as_ref().unwrap_err().line, 3);
/// assert_eq!(boards[2].as_ref().unwrap().to_string(), "1000000000000002");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Boards<R> {
    lines: Lines<R>,
    line: u64,
    /// `None` before the first line with anything on it.
    header: Option<Header>,
    /// The board so far.
    rows: Vec<Row>,
    follows_blank: bool,
    ready: VecDeque<Result<Board, BadBoard>>,
}

#[derive(Debug)]
struct Row {
    line: u64,
    follows_blank: bool,
    cells: Result<u64, ParseBoardError>,
}

impl<R: BufRead> Boards<R> {
    /// It reads no further than the board that it returns.
    pub fn new(input: R) -> Self {
        let (rows, ready) = Default::default();
        Self { lines: Lines::new(input), line: 0, header: None, rows, follows_blank: false, ready }
    }

    fn take(&mut self, line: &str) {
        let start = line.trim_start_matches('\u{feff}').trim_start();
        let is_rule = line.contains("--") && line.chars().all(|symbol| "-+|: ".contains(symbol));
        if start.starts_with('#') || is_rule {
            return;
        }
        if words(line).next().is_none() {
            self.follows_blank = true;
            return;
        }
        if self.header.is_none() {
            self.header = Header::read(line);
            if self.header.is_some() {
                return;
            }
        }
        let header = *self.header.get_or_insert_default();
        let (text, count) = (header.board(line), words(line).count());
        let is_whole = matches!(header, Header::Column { .. })
            || is_hex_in_rows(text)
            || words(text).any(|word| word.len() >= 12)
            || fields(text, 16).is_some();
        // A row with a slip still fills its place, so that the boards after it line up.
        let starts_board = count > 1 && words(text).any(|word| pack([word].into_iter()).is_ok());
        let is_within_board = !self.rows.is_empty() && !self.follows_blank;
        match fields(text, 4) {
            _ if is_whole || count > 6 => self.add_whole(text.parse()),
            Some(cells) => self.add_row(pack(cells)),
            None if count == 4 && (starts_board || is_within_board) => {
                self.add_row(pack(words(text)))
            }
            None if starts_board || is_within_board => {
                self.add_row(Err(ParseBoardError::RowLength(count)))
            }
            None => self.add_whole(text.parse()),
        }
    }

    fn add_whole(&mut self, board: Result<Board, ParseBoardError>) {
        self.end_rows(self.rows.len());
        self.ready.push_back(board.map_err(|cause| BadBoard { line: self.line, cause }));
    }

    /// A board's rows have blank lines between all of them, or between none. So a short board ends
    /// at a blank line, and does not borrow from the next.
    fn add_row(&mut self, cells: Result<u64, ParseBoardError>) {
        let follows_blank = core::mem::take(&mut self.follows_blank);
        match self.rows.get(1).map(|second| second.follows_blank) {
            Some(false) if follows_blank => self.end_rows(self.rows.len()),
            Some(true) if !follows_blank => self.end_rows(self.rows.len() - 1),
            _ => {}
        }
        self.rows.push(Row { line: self.line, follows_blank, cells });
        if self.rows.len() == 4 {
            self.end_rows(4);
        }
    }

    /// Makes a board, or an error, of the first `count` rows.
    fn end_rows(&mut self, count: usize) {
        let Some(&Row { line, .. }) = self.rows.first() else { return };
        let bits = self.rows.drain(..count).try_fold(0, |bits, Row { line, cells, .. }| {
            Ok(bits << 16 | cells.map_err(|cause| BadBoard { line, cause })?)
        });
        self.ready.push_back(bits.and_then(|bits| match count {
            4 => Ok(Board::from_bits(bits)),
            _ => Err(BadBoard { line, cause: ParseBoardError::RowCount(count) }),
        }));
    }
}

impl<R: BufRead> Iterator for Boards<R> {
    type Item = io::Result<Result<Board, BadBoard>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            self.line += 1;
            match self.lines.next() {
                Ok(Some(Line::Text(line))) => self.take(&line),
                Ok(Some(Line::TooLong)) => self.add_whole(Err(ParseBoardError::LineTooLong)),
                Ok(None) if self.rows.is_empty() => return None,
                Ok(None) => self.end_rows(self.rows.len()),
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
