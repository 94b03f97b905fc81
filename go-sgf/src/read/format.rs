//! Tells a file's format from its contents, since a name may be wrong or missing.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::{ReadError, encoding, gib, ngf};

/// How many bytes at the start of a file decide its format, and how many go into a guess at its encoding.
const SAMPLE: usize = 4096;

/// The first bytes of files that are mistaken for records.
const SIGNATURES: [(&[u8], &str); 8] = [
    (b"PK\x03\x04", "a zip archive"),
    (b"\x1f\x8b", "compressed with gzip"),
    (b"7z\xbc\xaf", "a 7z archive"),
    (b"Rar!\x1a", "a RAR archive"),
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"%PDF-", "a PDF document"),
    (b"[Header]", "a record in Pandanet's UGF"),
];

/// The file converted to SGF, or `None` if it is not in another format that can be read.
pub(super) fn to_sgf(bytes: &[u8]) -> Option<Result<String, ReadError>> {
    // The usual start of SGF, which then costs nothing here.
    if bytes.starts_with(b"(;") {
        return None;
    }
    let wide = encoding::utf_16(bytes);
    let head = wide.unwrap_or(UTF_8).decode(&bytes[..bytes.len().min(SAMPLE)]).0;
    let head = Vec::from_iter(lines(&head).take_while(|(_, line)| !line.starts_with("(;")));
    if gib::is_start(&head) {
        Some(gib::to_sgf(&decode(bytes, wide)))
    } else if ngf::is_start(&head) {
        Some(ngf::to_sgf(&decode(bytes, wide)))
    } else {
        None
    }
}

/// What a file that could not be read really is, if it has a well-known signature.
pub(super) fn other_kind(bytes: &[u8]) -> Option<&'static str> {
    let has =
        |start: &[u8]| bytes.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    SIGNATURES.iter().find(|(start, _)| has(start)).map(|&(_, kind)| kind)
}

/// A line's number, from 1, and its text without the space around it.
pub(super) type Line<'a> = (usize, &'a str);

/// The lines of a text, each of which may end with LF, CRLF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines =
        text.split_terminator('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines.map(|line| line.trim_matches(super::syntax::is_space)))
}

/// Neither GIB nor NGF names its encoding, which is that of the player's Windows.
fn decode<'a>(bytes: &'a [u8], wide: Option<&'static Encoding>) -> Cow<'a, str> {
    let encoding = wide.unwrap_or_else(|| {
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&Vec::from_iter(lines.flatten().copied().take(SAMPLE)), false);
        detector.guess(None, Utf8Detection::Allow)
    });
    encoding.decode(bytes).0
}
