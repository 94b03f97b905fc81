//! Lines of bounded length, from any system's files.

use std::io::{self, BufRead};
use std::string::String;
use std::vec::Vec;

pub(super) const LIMIT: usize = 1 << 20;

pub(super) enum Line {
    Text(String),
    TooLong,
}

/// A line ends at LF, CR or both. It never reads past a line's end, so a pipe is answered at once.
#[derive(Debug)]
pub(super) struct Lines<R> {
    input: R,
    follows_cr: bool,
    /// Whether it is skipping the rest of a line that was too long.
    is_skipping: bool,
    /// How many lines it has returned.
    count: u64,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, follows_cr: false, is_skipping: false, count: 0 }
    }

    /// The number of the last line that it returned, counted from 1.
    pub(super) fn number(&self) -> u64 {
        self.count
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Line>> {
        let line = self.read()?;
        self.count += u64::from(line.is_some());
        Ok(line)
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        let mut line = Vec::new();
        let text = |line: &[u8]| Line::Text(String::from_utf8_lossy(line).into_owned());
        loop {
            let bytes = match self.input.fill_buf() {
                Ok([]) => return Ok((!line.is_empty()).then(|| text(&line))),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            if core::mem::take(&mut self.follows_cr) && bytes[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(bytes.len());
            if !self.is_skipping {
                if line.len() + length > LIMIT {
                    self.is_skipping = true;
                    return Ok(Some(Line::TooLong));
                }
                line.extend_from_slice(&bytes[..length]);
            }
            self.follows_cr = end.is_some_and(|end| bytes[end] == b'\r');
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() && !core::mem::take(&mut self.is_skipping) {
                return Ok(Some(text(&line)));
            }
        }
    }
}
