//! Reads many boards, and goes on after a bad one.

use std::io::{self, BufRead};
use std::vec::Vec;

use super::cells::Width;
use super::header::{self, Header};
use super::lines::{Line, Lines};
use super::rows::{Cells, Ready, Rows};
use super::{ParseBoardError, board, fields, refuse_blanks, wide_board, words};
use crate::{Board, WideBoard};

/// How many lines of words may stand above a header.
const MAX_TITLES: usize = 8;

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
pub struct Boards<R>(Reader<R>);

/// [`Boards`] that may hold the tiles 65536 and 131072.
#[derive(Debug)]
pub struct WideBoards<R>(Reader<R>);

impl<R: BufRead> Boards<R> {
    /// Reads from `input`, and no further than the board that it returns next. It reads ahead only to find
    /// whether a line of words is a title, and where four-line boards begin after a bad line or a blank row.
    pub fn new(input: R) -> Self {
        Self(Reader::new(input, Width::Narrow))
    }
}

impl<R: BufRead> WideBoards<R> {
    /// Reads from `input`, as far ahead as [`Boards::new`] does.
    pub fn new(input: R) -> Self {
        Self(Reader::new(input, Width::Wide))
    }

    /// Reports a line of words at once, and does not wait to see whether a header follows. That suits a prompt.
    #[must_use]
    pub fn without_titles(self) -> Self {
        Self(Reader { max_titles: 0, ..self.0 })
    }
}

impl<R: BufRead> Iterator for Boards<R> {
    type Item = io::Result<Result<Board, BadBoard>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next(Board::from_ranks).transpose()
    }
}

impl<R: BufRead> Iterator for WideBoards<R> {
    type Item = io::Result<Result<WideBoard, BadBoard>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next(wide_board).transpose()
    }
}

#[derive(Debug)]
struct Reader<R> {
    lines: Lines<R>,
    width: Width,
    /// Lines of words at the top. They are a title if a header follows, and otherwise errors. `None` once the
    /// boards have begun.
    titles: Option<Vec<BadBoard>>,
    max_titles: usize,
    /// From a `sep=` line.
    delimiter: Option<u8>,
    header: Option<Header>,
    rows: Rows,
    ready: Ready,
}

impl<R: BufRead> Reader<R> {
    fn new(input: R, width: Width) -> Self {
        let (delimiter, header, rows, ready) = Default::default();
        Self {
            lines: Lines::new(input),
            width,
            titles: Some(Vec::new()),
            max_titles: MAX_TITLES,
            delimiter,
            header,
            rows,
            ready,
        }
    }

    fn next<B>(&mut self, board: fn([u8; 16]) -> B) -> io::Result<Option<Result<B, BadBoard>>> {
        while self.ready.is_empty() {
            match self.lines.next()? {
                Some(Line::Text(line)) => self.take(line.trim_start_matches('\u{feff}'))?,
                Some(Line::TooLong) => {
                    self.begin_boards();
                    self.refuse(self.lines.number(), ParseBoardError::LineTooLong);
                }
                None if self.rows.is_empty() && self.titles.is_none() => break,
                None => {
                    self.begin_boards();
                    self.rows.end(&mut self.ready);
                }
            }
        }
        Ok(self.ready.pop_front().map(|ranks| ranks.map(board)))
    }

    fn take(&mut self, line: &str) -> io::Result<()> {
        let number = self.lines.number();
        let is_rule = line.contains("--") && line.chars().all(|symbol| "-+|: ".contains(symbol));
        if is_rule || (line.contains('#') && without_comment(line).trim().is_empty()) {
            return Ok(());
        }
        if words(line).next().is_none() {
            let has_rows = self.header.as_ref().is_none_or(|header| header.columns.len() == 4);
            match fields::<4>(line) {
                Some(_) if has_rows => self.rows.add(number, Cells::Blank, &mut self.ready),
                _ => self.rows.add_empty_line(),
            }
            return Ok(());
        }
        if self.take_heading(number, line) {
            return Ok(());
        }
        self.begin_boards();
        // With a single column, nothing says that a comma is a delimiter and not a gap between two cells.
        let Some(header) = self.header.as_mut().filter(|header| header.fields > 1) else {
            self.take_text(number, line);
            return Ok(());
        };
        let record = match header.records.read(line, &mut self.lines)? {
            Ok(record) if record.len() == header.fields => Ok(record),
            Ok(record) => {
                Err(ParseBoardError::FieldCount { found: record.len(), expected: header.fields })
            }
            Err(cause) => Err(cause),
        };
        let cells = record.as_ref().map(|record| {
            Vec::from_iter(header.columns.iter().map(|&column| record[column].trim_matches('"')))
        });
        match cells.as_deref() {
            Ok([text]) => self.take_text(number, text),
            Ok(cells @ [_, _, _, _]) => self.take_row(number, self.sheet_row(cells)),
            // Such a row holds a note or a total, and is no empty board.
            Ok(cells) if cells.iter().all(|cell| cell.is_empty()) => {
                self.refuse(number, ParseBoardError::CellCount(0))
            }
            Ok(cells) => self.take_board(number, self.width.ranks(cells.iter().copied())),
            Err(&cause) => self.refuse(number, cause.clone()),
        }
        Ok(())
    }

    /// Takes a title, a `sep=` line or a header, if it is one and the boards have not begun.
    fn take_heading(&mut self, number: u64, line: &str) -> bool {
        let Some(titles) = &mut self.titles else { return false };
        let Err(cause) = board(without_comment(line), self.width) else { return false };
        let is_word = |word: &str| {
            (2..12).contains(&word.chars().count()) && word.chars().all(char::is_alphabetic)
        };
        if let Some(delimiter) = header::named_delimiter(line) {
            self.delimiter = Some(delimiter);
        } else if let Some(header) = Header::read(line, self.delimiter)
            // A title such as "Boards" reads as a header too, and gives way to the real one.
            && self.header.as_ref().is_none_or(|earlier| earlier.names == 1 && header.names > 1)
        {
            titles.clear();
            (self.header, self.rows) = (Some(header), Rows::default());
        } else if self
            .header
            .as_ref()
            .is_none_or(|header| header.names == 1 && !line.contains(char::is_numeric))
            && words(without_comment(line)).any(is_word)
            && titles.len() < self.max_titles
        {
            titles.push(BadBoard { line: number, cause });
            self.rows.add(number, Cells::Refused, &mut self.ready);
        } else {
            return false;
        }
        true
    }

    fn begin_boards(&mut self) {
        self.ready.extend(self.titles.take().into_iter().flatten().map(Err));
    }

    /// Takes a whole board, or one of its rows.
    fn take_text(&mut self, number: u64, text: &str) {
        let text = without_comment(text);
        let cause = match board(text, self.width) {
            Ok(ranks) => return self.take_board(number, Ok(ranks)),
            Err(cause) => cause,
        };
        if let Some(cells) = fields::<4>(text) {
            return self.take_row(number, self.sheet_row(&Vec::from_iter(cells)));
        }
        let count = words(text).count();
        let row = self.width.ranks(words(text)).and_then(|cells| {
            refuse_blanks(text)?;
            if count == 4 {
                Ok(Cells::Written(cells))
            } else {
                Err(ParseBoardError::RowLength(count))
            }
        });
        let is_meant_as_row = (2..=6).contains(&count) && fields::<16>(text).is_none();
        self.take_row(number, row.map_err(|in_row| if is_meant_as_row { in_row } else { cause }));
    }

    fn sheet_row(&self, cells: &[&str]) -> Result<Cells, ParseBoardError> {
        let ranks = self.width.ranks(cells.iter().copied())?;
        Ok(if cells.contains(&"") { Cells::Sparse(ranks) } else { Cells::Written(ranks) })
    }

    fn take_board(&mut self, number: u64, ranks: Result<[u8; 16], ParseBoardError>) {
        self.rows.end(&mut self.ready);
        self.ready.push_back(ranks.map_err(|cause| BadBoard { line: number, cause }));
    }

    fn take_row(&mut self, number: u64, cells: Result<Cells, ParseBoardError>) {
        match cells {
            Ok(cells) => self.rows.add(number, cells, &mut self.ready),
            Err(cause) => self.refuse(number, cause),
        }
    }

    fn refuse(&mut self, number: u64, cause: ParseBoardError) {
        self.rows.add(number, Cells::Refused, &mut self.ready);
        self.ready.push_back(Err(BadBoard { line: number, cause }));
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
