//! Finds a file's encoding. It decides where values end, since in Shift-JIS, GBK and Big5 a
//! character's second byte can be that of `\` or `]`.

use std::borrow::Cow;
use std::sync::Arc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, ISO_2022_JP, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252,
};
use memchr::memmem;

use super::parser::{self, Fault, Parsed};
use super::{ReadError, syntax};
use crate::Collection;

/// How much of a file's text a guess is made from.
const SAMPLE: usize = 4096;

/// How much of that may come before the first byte that is not ASCII.
const CONTEXT: usize = 64;

/// Servers cut names and chat in the middle of a character, so a decoding may have some errors: one
/// for every so many characters that are not ASCII. The encoding that `CA` names is allowed more.
const CHARS_PER_ERROR: usize = 8;
const CHARS_PER_ERROR_IF_DECLARED: usize = 3;

pub(super) fn read(bytes: &[u8]) -> Result<Collection, ReadError> {
    let mark = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
    let body = &bytes[mark..];
    let declared = declared(body);
    let file = File { body, mark, declared };
    if let Some(encoding) = utf_16(bytes) {
        let text = encoding.decode_without_bom_handling(file.body).0;
        return Ok(file.parse(text, encoding)?.collection);
    }
    match str::from_utf8(file.body) {
        // Short GBK or Big5 text can be valid UTF-8 by chance, but only as two-byte sequences. Real
        // Chinese in UTF-8 has three bytes a character, the first from 0xe0.
        Ok(_)
            if mark == 0
                && declared
                    .is_some_and(|declared| declared != UTF_8 && !declared.is_single_byte())
                && file.body.iter().all(|&byte| byte < 0xe0) =>
        {
            file.parse_in_best(&[], declared.into_iter().chain([UTF_8]))
        }
        // Programs that convert a file often leave its `CA` as it was.
        Ok(text) => Ok(file.parse(text.into(), UTF_8)?.collection),
        Err(_) => {
            let sample = &file.sample();
            // Programs write Latin-1 by default, but no language in it has four accents in a row.
            let has_long_run = sample.windows(4).any(|run| run.iter().all(|byte| !byte.is_ascii()));
            let declared = declared.filter(|&declared| declared != WINDOWS_1252 || !has_long_run);
            let guess = std::iter::once_with(|| guess(sample));
            let common = [SHIFT_JIS, GBK, BIG5, EUC_KR, WINDOWS_1252];
            file.parse_in_best(
                sample,
                [UTF_8].into_iter().chain(declared).chain(guess).chain(common),
            )
        }
    }
}

/// The kind of UTF-16 that a file is in, if it is. Without a byte order mark its zeros show it, since
/// records are mostly ASCII.
pub(super) fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return Some(marked).filter(|&marked| marked != UTF_8);
    }
    let units = || bytes.as_chunks::<2>().0.iter().take(SAMPLE);
    let is_mostly_zero = |&(zero, _): &(usize, _)| {
        2 * units().filter(|unit| unit[zero] == 0 && unit[1 - zero] != 0).count() > units().len()
    };
    memchr::memchr(0, &bytes[..bytes.len().min(SAMPLE)])?;
    [UTF_16BE, UTF_16LE].into_iter().enumerate().find(is_mostly_zero).map(|found| found.1)
}

struct File<'a> {
    body: &'a [u8],
    /// The length of the byte order mark before it.
    mark: usize,
    declared: Option<&'static Encoding>,
}

impl File<'_> {
    /// The first nodes that are not ASCII. No encoding has a semicolon inside a character.
    fn sample(&self) -> Vec<u8> {
        let first = Encoding::ascii_valid_up_to(self.body);
        let nodes =
            self.body[first.saturating_sub(CONTEXT)..].split_inclusive(|&byte| byte == b';');
        nodes.filter(|node| !node.is_ascii()).flatten().copied().take(SAMPLE).collect()
    }

    /// Parses the file in each encoding, and returns the first result with the fewest unmatched
    /// brackets. If none parses, it returns the first error.
    fn parse_in_best(
        &self,
        sample: &[u8],
        encodings: impl Iterator<Item = &'static Encoding>,
    ) -> Result<Collection, ReadError> {
        let (mut tried, mut best, mut first_error) = (Vec::new(), None, None);
        for encoding in encodings {
            if tried.contains(&encoding) {
                continue;
            }
            tried.push(encoding);
            let chars_per_error = if self.declared == Some(encoding) {
                CHARS_PER_ERROR_IF_DECLARED
            } else {
                CHARS_PER_ERROR
            };
            // The sample spares a large file most of the wrong encodings.
            let Some(text) = decode(sample, encoding, chars_per_error)
                .and_then(|_| decode(self.body, encoding, chars_per_error))
            else {
                continue;
            };
            let parsed = self.parse(text, encoding);
            match parsed.map(|parsed| (unmatched_brackets(&parsed), parsed.collection)) {
                Ok((0, collection)) => return Ok(collection),
                // Only the encoding is kept, since two trees at once would double the memory.
                Ok((count, _)) if best.is_none_or(|(least, _)| count < least) => {
                    best = Some((count, encoding));
                }
                Ok(_) => {}
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let no_best = || first_error.expect("the last encoding takes any bytes");
        let (_, encoding) = best.ok_or_else(no_best)?;
        Ok(self.parse(encoding.decode_without_bom_handling(self.body).0, encoding)?.collection)
    }

    fn parse(&self, text: Cow<'_, str>, encoding: &'static Encoding) -> Result<Parsed, ReadError> {
        // Decoding reserves room for the worst case, which is three times the file.
        let text = &Arc::new(text.into_owned().into_boxed_str().into_string());
        let length = self.mark + self.body.len();
        parser::parse(text).map_err(|fault| {
            let Fault::At(offset, expected) = fault else { return ReadError::NoGame(length) };
            let line = 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count();
            let Some(found) = text[offset..].chars().next() else {
                return ReadError::Truncated { byte: length, line, expected };
            };
            ReadError::Unexpected { byte: self.byte_of(offset, encoding), line, found, expected }
        })
    }

    /// Converts an offset in the decoded text to an offset in the file.
    fn byte_of(&self, offset: usize, encoding: &'static Encoding) -> usize {
        let (mut decoder, mut read) = (encoding.new_decoder_without_bom_handling(), 0);
        let mut text = String::with_capacity(offset + 16);
        while text.len() < offset && read < self.body.len() {
            // No byte becomes more than four, so a step cannot overshoot.
            let step = ((offset - text.len()) / 4).clamp(1, self.body.len() - read);
            read += decoder.decode_to_string(&self.body[read..read + step], &mut text, false).1;
        }
        self.mark + read
    }
}

/// What `CA` says, if the bytes could be in that.
fn declared(body: &[u8]) -> Option<&'static Encoding> {
    let label = &body[memmem::find(body, b"CA[")? + 3..];
    let encoding = Encoding::for_label(&label[..memchr::memchr(b']', label)?])?;
    (encoding.is_ascii_compatible() || encoding == ISO_2022_JP).then_some(encoding)
}

/// Counts the signs of a wrong encoding. One either finds a `]` inside a character, or misses one
/// and runs on through the next value's `[`.
fn unmatched_brackets(Parsed { collection, bare_brackets }: &Parsed) -> usize {
    // A value of two bytes is a point, and cannot hide a bracket.
    let long = collection.entries.iter().filter(|entry| entry.value.range().len() > 2);
    let values = long.map(|entry| collection.text_at(entry.value));
    bare_brackets + values.filter(|value| syntax::has_open_bracket(value)).count()
}

/// Decodes `bytes`, unless that gives too many errors.
fn decode<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
    chars_per_error: usize,
) -> Option<Cow<'a, str>> {
    let (text, has_errors) = encoding.decode_without_bom_handling(bytes);
    let errors = || text.matches(char::REPLACEMENT_CHARACTER).count();
    let others = || text.chars().filter(|symbol| !symbol.is_ascii()).count();
    (!has_errors || chars_per_error * errors() <= others()).then_some(text)
}

fn guess(sample: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector.guess(None, Utf8Detection::Deny)
}
