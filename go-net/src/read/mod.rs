//! Reads a network's file, packed or not, and says why when it cannot.

mod layers;
mod words;

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

use crate::model::Model;
use words::Words;

/// Why a network could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system could not open or read the file.
    #[error(transparent)]
    Io(io::Error),
    /// The file is of another kind, which the text names.
    #[error("this is not a KataGo network: it looks like {0}")]
    Foreign(&'static str),
    /// The network is KataGo's, but uses something that we lack, which the text names.
    #[error("the network uses {0}, which is not supported")]
    Unsupported(String),
    /// The file ends too soon.
    #[error("the network's file is cut short: download it again")]
    Truncated,
    /// The gzip stream is damaged, or its checksum is wrong.
    #[error("the network's file is corrupt ({0}): download it again")]
    Corrupt(String),
    /// The file breaks the format, in the way that the text says.
    #[error("the network's file is malformed: {0}")]
    Malformed(String),
    /// The named layer has an infinite weight, or one that is not a number.
    #[error("the network's layer {0:?} has a weight that is not finite")]
    NotFinite(String),
    /// The file claims more weights than the limit allows.
    #[error("the network's weights claim at least {claimed} bytes, and the limit is {limit}")]
    TooLarge {
        /// The bytes of the layers up to the one that passed the limit.
        claimed: u64,
        /// The limit, in bytes.
        limit: usize,
    },
}

impl ReadError {
    /// Sorts a failed read by the kinds of error that flate2 gives.
    fn from_io(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Truncated,
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                Self::Corrupt(error.to_string())
            }
            _ => Self::Io(error),
        }
    }
}

const BUFFER: usize = 1 << 16;

/// Reads a model whose weights may take `limit` bytes.
pub(crate) fn model(file: &mut dyn Read, limit: usize) -> Result<Model, ReadError> {
    let start = first_bytes(file)?;
    let mut file = BufReader::with_capacity(BUFFER, start.chain(file));
    if !start.starts_with(b"\x1f\x8b") {
        return unpacked(&mut file, limit);
    }
    let mut contents = BufReader::with_capacity(BUFFER, MultiGzDecoder::new(file));
    let result = unpacked(&mut contents, limit);
    if let Err(
        ReadError::Foreign(_)
        | ReadError::Unsupported(_)
        | ReadError::Malformed(_)
        | ReadError::NotFinite(_)
        | ReadError::TooLarge { .. },
    ) = result
    {
        // Damage usually shows as nonsense long before the checksum, which is the better explanation.
        io::copy(&mut contents.take(limit as u64), &mut io::sink()).map_err(ReadError::from_io)?;
    }
    result
}

fn unpacked(contents: &mut dyn BufRead, limit: usize) -> Result<Model, ReadError> {
    let start = first_bytes(contents)?;
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
    match foreign_kind(start) {
        Some(kind) => Err(ReadError::Foreign(kind)),
        None => layers::model(Words::new(&mut start.chain(contents), limit)),
    }
}

/// Enough of a file to tell its kind.
fn first_bytes(file: &mut dyn Read) -> Result<Vec<u8>, ReadError> {
    let mut start = Vec::new();
    file.take(512).read_to_end(&mut start).map_err(ReadError::from_io)?;
    Ok(start)
}

/// Names a file that does not start as a network does, with a name and then a whole number.
fn foreign_kind(start: &[u8]) -> Option<&'static str> {
    let mut words = start.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_name = |word| str::from_utf8(word).is_ok_and(|name| !name.contains(char::is_control));
    let is_number = |word: &[u8]| word.iter().all(u8::is_ascii_digit);
    Some(match (start.trim_ascii_start(), words.next(), words.next()) {
        (_, None, _) => "an empty file",
        (_, Some(name), Some(version))
            if is_name(name) && is_number(version) && !is_number(name) =>
        {
            return None;
        }
        // Its first line is the format's version, and the second holds weights.
        (_, Some(b"1" | b"2" | b"3"), Some(weight)) if !is_number(weight) => {
            "a network of Leela Zero's"
        }
        (_, Some(name), Some(version)) if is_name(name) && is_number(version) => return None,
        ([b'P', b'K', 3, 4, ..], ..) => {
            "a zip archive or a PyTorch checkpoint, not the exported .bin.gz"
        }
        // Protocol Buffers, with a small `ir_version` as field 1.
        ([8, 1..=20, ..], ..) => "an ONNX model",
        ([b'<', ..], ..) => "a web page",
        ([b'(', ..], ..) => "an SGF game record",
        (text, ..) if text.starts_with(b"version https://git-lfs") => "a Git LFS pointer",
        _ if start.get(257..262) == Some(b"ustar") => "a tar archive",
        _ => "some other kind of file",
    })
}
