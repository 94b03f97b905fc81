//! The records of a CSV file, whose quoted fields may go on over several lines.

use std::io::{self, BufRead};
use std::string::String;
use std::vec::Vec;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::ParseBoardError;
use super::lines::{LIMIT, Line, Lines};

/// Splits records into trimmed fields. It is slow to make, so one serves a whole file.
#[derive(Debug)]
pub(super) struct Records {
    parser: Reader,
    /// The record in hand: its finished fields, and the start of the next.
    fields: Vec<String>,
    field: Vec<u8>,
}

impl Records {
    pub(super) fn new(delimiter: u8) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        Self { parser, fields: Vec::new(), field: Vec::new() }
    }

    /// The fields of one line. Its end closes an open quote.
    pub(super) fn split(&mut self, line: &str) -> Vec<String> {
        if !self.feed(line) {
            self.feed("");
        }
        self.take()
    }

    /// The record that starts with `first`. It takes from `lines` only what belongs to that record.
    pub(super) fn read(
        &mut self,
        first: &str,
        lines: &mut Lines<impl BufRead>,
    ) -> io::Result<Result<Vec<String>, ParseBoardError>> {
        let (mut line, mut length) = (String::from(first), first.len());
        while !self.feed(&(line + "\n")) {
            match lines.next() {
                Ok(Some(Line::Text(next))) if length + next.len() < LIMIT => {
                    length += next.len() + 1;
                    line = next;
                }
                end => {
                    self.take();
                    return end.map(|_| Err(ParseBoardError::OpenQuote));
                }
            }
        }
        Ok(Ok(self.take()))
    }

    /// Returns whether `text` ends the record. The parser takes an empty text for the end of its input.
    fn feed(&mut self, text: &str) -> bool {
        let (mut input, mut output) = (text.as_bytes(), [0; 256]);
        loop {
            let (result, read, written) = self.parser.read_field(input, &mut output);
            input = &input[read..];
            self.field.extend_from_slice(&output[..written]);
            match result {
                ReadFieldResult::InputEmpty => return false,
                ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end } => {
                    self.fields.push(String::from_utf8_lossy(&self.field).trim().into());
                    self.field.clear();
                    if record_end {
                        return true;
                    }
                }
                ReadFieldResult::End => return true,
            }
        }
    }

    /// Takes the finished fields, and gets ready for the next record.
    fn take(&mut self) -> Vec<String> {
        self.parser.reset();
        self.field.clear();
        core::mem::take(&mut self.fields)
    }
}
