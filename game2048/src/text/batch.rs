//! Reads many boards, and goes on after a bad one.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::header::Header;
use super::lines::{Line, Lines};
use super::rows::Rows;
use super::{ParseBoardError, fields, row, words};
use crate::Board;

/// A board that could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct BadBoard {
    /// The line, counted from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: ParseBoardError,
}

/// The boards in UTF-8 text: one a line, or one in four lines of four cells, or a CSV file with or
/// without a header. It skips blank lines, `# comments`, and the rules of a drawn table.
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
    rows: Rows,
    ready: VecDeque<Result<Board, BadBoard>>,
}

impl<R: BufRead> Boards<R> {
    /// Reads from `input`, and no further than the board that it returns next. The exception is a
    /// bad line among four-line boards, after which it reads ahead to find where boards begin.
    pub fn new(input: R) -> Self {
        let (rows, ready) = Default::default();
        Self { lines: Lines::new(input), line: 0, header: None, rows, ready }
    }

    fn take(&mut self, line: &str) {
        let line = line.trim_start_matches('\u{feff}');
        let is_rule = line.contains("--") && line.chars().all(|symbol| "-+|: ".contains(symbol));
        if is_rule || (line.contains('#') && without_comment(line).trim().is_empty()) {
            return;
        }
        if words(line).next().is_none() {
            return self.rows.add_blank();
        }
        if self.header.is_none() {
            self.header = Header::read(line);
            if self.header.is_some() {
                return;
            }
        }
        let text = self.header.get_or_insert_default().board(line);
        let text = without_comment(&text);
        let cause = match text.parse() {
            Ok(board) => {
                self.rows.end(&mut self.ready);
                return self.ready.push_back(Ok(board));
            }
            Err(cause) => cause,
        };
        match (words(text).count(), row(text)) {
            (_, Ok(cells)) => self.rows.add(self.line, Some(cells), &mut self.ready),
            (count, Err(in_row)) => {
                self.refuse(if (2..=6).contains(&count) && fields(text).is_none() {
                    in_row
                } else {
                    cause
                });
            }
        }
    }

    fn refuse(&mut self, cause: ParseBoardError) {
        self.rows.add(self.line, None, &mut self.ready);
        self.ready.push_back(Err(BadBoard { line: self.line, cause }));
    }
}

/// A comment's `#` stands alone, unlike that of a spreadsheet's `#N/A`.
fn without_comment(line: &str) -> &str {
    let is_gap = |symbol: Option<char>| symbol.is_none_or(char::is_whitespace);
    let mut marks = line.match_indices('#').map(|(at, _)| at);
    let start = marks.find(|&at| {
        is_gap(line[..at].chars().next_back()) && is_gap(line[at + 1..].chars().next())
    });
    &line[..start.unwrap_or(line.len())]
}

impl<R: BufRead> Iterator for Boards<R> {
    type Item = io::Result<Result<Board, BadBoard>>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            self.line += 1;
            match self.lines.next() {
                Ok(Some(Line::Text(line))) => self.take(&line),
                Ok(Some(Line::TooLong)) => self.refuse(ParseBoardError::LineTooLong),
                Ok(None) if self.rows.is_empty() => return None,
                Ok(None) => self.rows.end(&mut self.ready),
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}
