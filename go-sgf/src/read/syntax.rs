//! Looks ahead in SGF text, to tell its syntax from the text that careless programs leave bare.

use memchr::{memchr2, memrchr2};

/// The first offset from `at` that is not white space. Web pages add kinds that are not ASCII, and
/// Fox writes its line breaks out as the four characters `\r\n`.
#[inline(always)]
pub(super) fn skip_space(text: &str, mut at: usize) -> usize {
    loop {
        match text.as_bytes().get(at) {
            Some(b'!'..=b'[' | b']'..=b'~') | None => return at,
            Some(b' ' | b'\n' | b'\r') => at += 1,
            Some(_) => return skip_rare_space(text, at),
        }
    }
}

#[cold]
fn skip_rare_space(text: &str, at: usize) -> usize {
    let mut rest = text[at..].trim_start_matches(is_space);
    while let Some(after) = rest.strip_prefix("\\r").or(rest.strip_prefix("\\n")) {
        rest = after.trim_start_matches(is_space);
    }
    text.len() - rest.len()
}

pub(super) fn is_space(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == '\u{feff}'
}

/// The end of the name that starts at `at`, if one does. Before `FF[4]` a name could hold digits.
#[inline]
pub(super) fn name_end(text: &str, at: usize) -> Option<usize> {
    let rest = &text.as_bytes()[at..];
    rest.first().filter(|byte| byte.is_ascii_alphabetic())?;
    Some(at + rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count())
}

/// The name at `at`, if a value follows it or the text ends first.
pub(super) fn property_at(text: &str, at: usize) -> Option<&str> {
    let end = name_end(text, at)?;
    matches!(text.as_bytes().get(skip_space(text, end)), Some(b'[') | None).then(|| &text[at..end])
}

/// The first `]` from `at` that is not escaped.
#[inline]
pub(super) fn closing_bracket(text: &str, mut at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    // Most values are a point.
    if let Some([b'a'..=b'z', b'a'..=b'z', b']', ..]) = bytes.get(at..) {
        return Some(at + 2);
    }
    loop {
        at += memchr2(b']', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b']' {
            return Some(at);
        }
        at += 2;
    }
}

/// Whether a record can go on with what stands at `at`, just after a `]`. If that bracket may close one
/// that the value opened, a word without a capital is taken for more of the value.
#[inline]
pub(super) fn continues_record(text: &str, at: usize, may_be_inner: impl FnOnce() -> bool) -> bool {
    let at = skip_space(text, at);
    match text.as_bytes().get(at) {
        None | Some(b';' | b'[') => true,
        Some(b')') => !(text[at..].starts_with(")]") && may_be_inner()),
        Some(b'(') => {
            let next = skip_space(text, at + 1);
            matches!(text.as_bytes().get(next), None | Some(b';' | b'(' | b')'))
                || property_at(text, next).is_some()
        }
        Some(_) => property_at(text, at).is_some_and(|name| {
            name.bytes().any(|byte| byte.is_ascii_uppercase()) || !may_be_inner()
        }),
    }
}

/// Whether the last bracket in a value is an opening one.
pub(super) fn has_open_bracket(value: &str) -> bool {
    memrchr2(b'[', b']', value.as_bytes()).is_some_and(|at| value.as_bytes()[at] == b'[')
}

/// The offset of the first thing in `text` that looks like a node with a move.
pub(super) fn find_move(text: &str) -> Option<usize> {
    text.match_indices(';')
        .map(|(at, _)| at)
        .find(|&at| matches!(text.as_bytes()[skip_space(text, at + 1)..], [b'B' | b'W', b'[', ..]))
}
