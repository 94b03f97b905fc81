//! Why bytes are not SGF.

use std::io;

/// Why a file cannot be read. A `byte` counts the file's own bytes from 0, and a `line` counts from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is over [the limit](crate::Collection::MAX_BYTES).
    #[error("the file is over the limit of 64 MiB")]
    TooLarge,
    /// No game starts anywhere in it.
    #[error("there is no game in the file's {0} bytes: SGF starts with \"(;\"")]
    NoGame(usize),
    /// It ends inside a game.
    #[error("the record is cut short at byte {byte} (line {line}), where it needs {expected}")]
    #[non_exhaustive]
    Truncated {
        /// The file's length.
        byte: usize,
        /// Its last line.
        line: usize,
        /// What is missing.
        expected: &'static str,
    },
    /// A game holds something that is not SGF.
    #[error("byte {byte} (line {line}) is {found:?}, where the record needs {expected}")]
    #[non_exhaustive]
    Unexpected {
        /// The place.
        byte: usize,
        /// Its line.
        line: usize,
        /// What stands there.
        found: char,
        /// What should.
        expected: &'static str,
    },
}
