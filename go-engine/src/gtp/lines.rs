//! Lines of bytes, read in bounded memory.

use std::io::{self, BufRead, Read};

/// The longest line, in bytes and without its ending: 1 MiB.
pub const MAX_LINE: usize = 1 << 20;

/// One line of input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// A line without its LF or CRLF. It need not be UTF-8.
    Whole(Vec<u8>),
    /// The start of a line that is over [`MAX_LINE`].
    TooLong(Vec<u8>),
}

/// The lines of a reader. A line that is too long is reported as soon as it passes the limit, and
/// the rest of it is skipped.
#[derive(Debug)]
pub struct Lines<R> {
    reader: R,
    is_inside_line: bool,
}

impl<R: BufRead> Lines<R> {
    /// The lines of `reader`.
    pub fn new(reader: R) -> Self {
        Self { reader, is_inside_line: false }
    }

    /// Returns once there is a byte to read, or the input has ended.
    pub(super) fn wait(&mut self) -> io::Result<()> {
        loop {
            match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome.map(drop),
            }
        }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        if self.is_inside_line {
            self.reader.skip_until(b'\n')?;
            self.is_inside_line = false;
        }
        let mut line = Vec::new();
        if self.read_up_to(MAX_LINE + 1, &mut line)? == 0 {
            return Ok(None);
        }
        // A line of just the limit may still end in CRLF.
        if line.len() > MAX_LINE && line.ends_with(b"\r") {
            self.read_up_to(1, &mut line)?;
        }
        let has_ended = line.pop_if(|byte| *byte == b'\n').is_some();
        line.pop_if(|byte| has_ended && *byte == b'\r');
        self.is_inside_line = !has_ended && line.len() > MAX_LINE;
        Ok(Some(if line.len() > MAX_LINE { Line::TooLong(line) } else { Line::Whole(line) }))
    }

    fn read_up_to(&mut self, limit: usize, line: &mut Vec<u8>) -> io::Result<usize> {
        self.reader.by_ref().take(limit as u64).read_until(b'\n', line)
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
