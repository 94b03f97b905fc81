//! From bytes to a collection. [`encoding`] makes SGF text, [`parser`] makes that a tree, and
//! [`tidy`] repairs a node. [`format`](mod@format) first converts [`gib`] and [`ngf`] records to
//! SGF.

mod encoding;
mod error;
mod format;
mod gib;
mod import;
mod komi;
mod ngf;
mod parser;
mod surroundings;
mod syntax;
mod tidy;

use std::io::Read;

pub use error::ReadError;

use crate::Collection;

impl Collection {
    /// The largest file, in bytes: 64 MiB.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads the games in a file's bytes, and skips the text around them. The file may be SGF,
    /// Tygem's GIB or WBaduk's NGF, in any encoding: its contents tell which.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(ReadError::TooLarge);
        }
        match format::to_sgf(bytes) {
            Some(sgf) => encoding::read(sgf?.as_bytes()),
            None => encoding::read(bytes)
                .map_err(|error| format::other_kind(bytes).map_or(error, ReadError::OtherFormat)),
        }
    }

    /// Reads all of `reader`, and then its games as [`Self::read`] does. It takes at most a byte
    /// more than the limit.
    pub fn read_from(reader: impl Read) -> Result<Self, ReadError> {
        let mut bytes = Vec::new();
        reader.take(Self::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::read(&bytes)
    }
}
