//! From bytes to a collection: [`encoding`] makes them text, [`parser`] makes that a tree, and [`tidy`]
//! mends a node.

mod encoding;
mod error;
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

    /// Reads the games in a file's bytes, whatever their encoding, and skips the text around them.
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(ReadError::TooLarge);
        }
        encoding::read(bytes)
    }

    /// The same from a reader, of which it takes at most a byte more than the limit.
    pub fn read_from(reader: impl Read) -> Result<Self, ReadError> {
        let mut bytes = Vec::new();
        reader.take(Self::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::read(&bytes)
    }
}
