//! A property's value, and the escapes that keep text inside its brackets.

use std::borrow::Cow;

/// What stands between a pair of brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value<'a>(pub(crate) &'a str);

impl<'a> Value<'a> {
    /// The value as it is written, with its escapes.
    pub fn escaped(self) -> &'a str {
        self.0
    }

    /// The value without its escapes. Every kind of line break becomes `\n`, and an escaped one is
    /// dropped.
    pub fn text(self) -> Cow<'a, str> {
        if !self.0.contains(['\\', '\r']) {
            return self.0.into();
        }
        let (mut text, mut symbols) =
            (String::with_capacity(self.0.len()), self.0.chars().peekable());
        while let Some(first) = symbols.next() {
            let is_escaped = first == '\\';
            match if is_escaped { symbols.next() } else { Some(first) } {
                Some(end @ ('\r' | '\n')) => {
                    symbols.next_if_eq(&if end == '\r' { '\n' } else { '\r' });
                    text.extend((!is_escaped).then_some('\n'));
                }
                symbol => text.extend(symbol),
            }
        }
        text.into()
    }

    /// The two sides of the first colon that is not escaped, as in `LB[aa:label]`.
    pub fn split(self) -> Option<(Self, Self)> {
        let colon = unescaped(self.0).find(|&(_, byte)| byte == b':')?.0;
        Some((Self(&self.0[..colon]), Self(&self.0[colon + 1..])))
    }
}

/// The bytes that are neither a backslash escape nor escaped by one, with their offsets.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut is_escaped = false;
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && byte == b'\\';
        !was_escaped && !is_escaped
    })
}

/// Escapes plain text for use as a value.
pub(crate) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

/// Escapes the closing brackets that a file left bare in a value.
pub(crate) fn escape_bare_brackets(value: &str) -> String {
    let (mut mended, mut copied) = (String::new(), 0);
    for (offset, _) in unescaped(value).filter(|&(_, byte)| byte == b']') {
        mended.extend([&value[copied..offset], "\\"]);
        copied = offset;
    }
    mended + &value[copied..]
}
