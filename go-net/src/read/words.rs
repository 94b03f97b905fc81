//! The pieces that a network's file is made of: words, numbers, and arrays in text or binary.

use std::{io::BufRead, str::FromStr};

use super::ReadError;
use crate::tensors::all_finite;

const LONGEST_WORD: usize = 256;
/// Without this bound, a small gzip of blanks would take minutes to read.
const LONGEST_GAP: usize = 4096;
/// Stands before an array of little-endian `f32`.
const BINARY_MARK: &[u8; 5] = b"@BIN@";

pub(super) struct Words<'a> {
    input: &'a mut dyn BufRead,
    word: Vec<u8>,
    /// The name of the layer being read, for errors.
    layer: String,
    limit: usize,
    claimed: u64,
    /// How many numbers the arrays have held so far.
    pub parameters: usize,
}

impl<'a> Words<'a> {
    pub(super) fn new(input: &'a mut dyn BufRead, limit: usize) -> Self {
        Self { input, word: Vec::new(), layer: String::new(), limit, claimed: 0, parameters: 0 }
    }

    pub(super) fn malformed(&self, fault: impl std::fmt::Display) -> ReadError {
        ReadError::Malformed(format!("at {:?}, {fault}", self.layer))
    }

    /// Skips blanks, and returns the byte after them without taking it.
    fn peek(&mut self) -> Result<Option<u8>, ReadError> {
        for _ in 0..LONGEST_GAP {
            match self.input.fill_buf().map_err(ReadError::from_io)?.first() {
                Some(byte) if byte.is_ascii_whitespace() => self.input.consume(1),
                next => return Ok(next.copied()),
            }
        }
        Err(self.malformed(format_args!("there are over {LONGEST_GAP} blanks in a row")))
    }

    /// Reads the next word into `self.word`. A blank must end it, or a number cut in two would pass.
    fn advance(&mut self) -> Result<(), ReadError> {
        self.peek()?;
        self.word.clear();
        loop {
            let buffer = self.input.fill_buf().map_err(ReadError::from_io)?;
            if buffer.is_empty() {
                return Err(ReadError::Truncated);
            }
            let end = buffer.iter().position(u8::is_ascii_whitespace);
            let length = end.unwrap_or(buffer.len());
            if self.word.len() + length > LONGEST_WORD {
                return Err(
                    self.malformed(format_args!("a word is over {LONGEST_WORD} bytes long"))
                );
            }
            self.word.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            if end.is_some() {
                return Ok(());
            }
        }
    }

    pub(super) fn word(&mut self) -> Result<String, ReadError> {
        self.advance()?;
        Ok(String::from_utf8_lossy(&self.word).into_owned())
    }

    /// Reads the name that starts a layer, which later errors then give.
    pub(super) fn name(&mut self) -> Result<&str, ReadError> {
        self.layer = self.word()?;
        Ok(&self.layer)
    }

    pub(super) fn number<T: FromStr>(&mut self, what: &str) -> Result<T, ReadError> {
        self.advance()?;
        let number = str::from_utf8(&self.word).ok().and_then(|word| word.parse().ok());
        number.ok_or_else(|| {
            self.malformed(format_args!("{:?} is not {what}", String::from_utf8_lossy(&self.word)))
        })
    }

    /// Counts weights against the limit, before there is memory for them.
    pub(super) fn claim(&mut self, weights: u64) -> Result<(), ReadError> {
        self.claimed = self.claimed.saturating_add(weights.saturating_mul(4));
        if self.claimed > self.limit as u64 {
            return Err(ReadError::TooLarge { claimed: self.claimed, limit: self.limit });
        }
        Ok(())
    }

    /// Reads an array of finite weights, which the caller has claimed.
    pub(super) fn array(&mut self, length: usize) -> Result<Vec<f32>, ReadError> {
        let mut array = Vec::new();
        array
            .try_reserve_exact(length)
            .map_err(|_| ReadError::Io(std::io::ErrorKind::OutOfMemory.into()))?;
        if self.peek()? == Some(BINARY_MARK[0]) {
            let mut bytes = [0; 4096];
            let mark = &mut bytes[..BINARY_MARK.len()];
            self.input.read_exact(mark).map_err(ReadError::from_io)?;
            if mark != BINARY_MARK {
                return Err(self.malformed("the weights do not start with @BIN@"));
            }
            while array.len() < length {
                let part = &mut bytes[..(4 * (length - array.len())).min(4096)];
                self.input.read_exact(part).map_err(ReadError::from_io)?;
                array.extend(part.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
            }
        } else {
            for _ in 0..length {
                array.push(self.number("a weight")?);
            }
        }
        self.parameters += length;
        self.check_finite(&array)?;
        Ok(array)
    }

    pub(super) fn check_finite(&self, weights: &[f32]) -> Result<(), ReadError> {
        if all_finite(weights) { Ok(()) } else { Err(ReadError::NotFinite(self.layer.clone())) }
    }

    /// Checks that the file ends here. Reaching the end is also what makes gzip compare its checksum.
    pub(super) fn end(&mut self) -> Result<(), ReadError> {
        match self.peek()? {
            None => Ok(()),
            Some(_) => Err(self.malformed("more follows the last layer")),
        }
    }
}
