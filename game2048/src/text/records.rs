//! One record of a CSV file, whose quoted fields may go on over several lines.

use std::io::{self, BufRead, Read};
use std::string::String;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::ParseBoardError;
use super::lines::{LIMIT, Line, Lines};

/// The fields of one line.
pub(super) fn split(line: &str, delimiter: u8) -> StringRecord {
    parse(line.as_bytes(), delimiter).unwrap_or_default()
}

/// The record that starts with `first`. It takes from `lines` only what belongs to that record.
pub(super) fn read(
    first: &str,
    delimiter: u8,
    lines: &mut Lines<impl BufRead>,
) -> io::Result<Result<StringRecord, ParseBoardError>> {
    let mut feed = Feed {
        lines,
        line: io::Cursor::new(String::from(first) + "\n"),
        length: first.len(),
        is_cut: false,
    };
    let record = parse(&mut feed, delimiter)?;
    Ok(if feed.is_cut { Err(ParseBoardError::OpenQuote) } else { Ok(record) })
}

fn parse(input: impl Read, delimiter: u8) -> io::Result<StringRecord> {
    let mut record = StringRecord::new();
    let mut reader = ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .trim(Trim::All)
        .from_reader(input);
    reader.read_record(&mut record)?;
    Ok(record)
}

/// Gives the CSV reader a line at a time. That reader asks for another only while a quote is open.
struct Feed<'a, R> {
    lines: &'a mut Lines<R>,
    line: io::Cursor<String>,
    /// The bytes of the record so far.
    length: usize,
    is_cut: bool,
}

impl<R: BufRead> Read for Feed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() && !self.is_cut {
            match self.lines.next()? {
                Some(Line::Text(line)) if self.length + line.len() < LIMIT => {
                    self.length += line.len() + 1;
                    self.line = io::Cursor::new(line + "\n");
                }
                _ => self.is_cut = true,
            }
        }
        self.line.read(buffer)
    }
}
