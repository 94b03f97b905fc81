//! Why bytes are not a record.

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
    /// No game starts anywhere in it, in any format that can be read.
    #[error(
        "there is no game in the file's {0} bytes: it is not SGF, which starts with \"(;\", nor Tygem's GIB or WBaduk's NGF"
    )]
    NoGame(usize),
    /// It is a well-known kind of file, such as a zip archive, that is not read.
    #[error("the file is {0}; the formats that can be read are SGF, Tygem's GIB and WBaduk's NGF")]
    OtherFormat(&'static str),
    /// A line of a GIB or NGF record is not what the format needs there.
    #[error("line {line} of the {format} record has {found}, where it needs {expected}")]
    #[non_exhaustive]
    BadLine {
        /// `GIB` or `NGF`.
        format: &'static str,
        /// The line's number.
        line: usize,
        /// The start of what is wrong, in quotes.
        found: String,
        /// What should stand there.
        expected: &'static str,
    },
    /// A GIB or NGF record ends too soon.
    #[error("the {format} record is cut short at line {line}: it needs {expected}")]
    #[non_exhaustive]
    CutShort {
        /// `GIB` or `NGF`.
        format: &'static str,
        /// Its last line.
        line: usize,
        /// What is missing.
        expected: &'static str,
    },
    /// SGF ends inside a game.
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
        /// The offset in the file.
        byte: usize,
        /// Its line.
        line: usize,
        /// What stands there.
        found: char,
        /// What should stand there.
        expected: &'static str,
    },
}
