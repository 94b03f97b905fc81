//! Tells games from the text around them, and that text from the remains of a broken game.

use memchr::memchr;

use super::syntax::{find_move, is_space, property_at, skip_space};

/// Properties that mark the root of a game, wherever in a line it starts.
const OPENERS: [&str; 16] = [
    "GM", "FF", "SZ", "CA", "AP", "KM", "HA", "RU", "PB", "PW", "EV", "GN", "DT", "PC", "RE", "AB",
];

#[derive(Clone, Copy)]
pub(super) struct Start {
    pub(super) at: usize,
    /// Whether it is certainly a game, and not a remark such as "try (;B[dd])".
    pub(super) is_sure: bool,
}

/// The first `(` from `from` that opens a game, and not an aside or a smiley.
pub(super) fn game_start(text: &str, from: usize) -> Option<Start> {
    let (bytes, mut at) = (text.as_bytes(), from);
    loop {
        at += memchr(b'(', &bytes[at..])?;
        let before = text[from..at].trim_end_matches(|symbol| is_space(symbol) && symbol != '\n');
        let starts_line = before.is_empty() || before.ends_with('\n');
        let first = skip_space(text, at + 1);
        let has_semicolon = bytes.get(first) == Some(&b';');
        let next = skip_space(text, first + usize::from(has_semicolon));
        let name = property_at(text, next)
            .filter(|name| has_semicolon || skip_space(text, next + name.len()) < text.len());
        let is_root = name.is_some_and(|name| {
            OPENERS
                .iter()
                .any(|opener| name.bytes().filter(u8::is_ascii_uppercase).eq(opener.bytes()))
        });
        let may_be_first = starts_line && from == 0;
        let opens = match (has_semicolon, bytes.get(next)) {
            (false, _) => is_root || (name.is_some() && may_be_first),
            (true, None | Some(b')')) => may_be_first,
            (true, Some(b';' | b'(')) => true,
            // At the very start of a file anything counts, so that a fault there is reported.
            (true, Some(_)) => name.is_some() || (from == 0 && before.is_empty()),
        };
        if opens {
            return Some(Start { at, is_sure: starts_line || is_root });
        }
        at += 1;
    }
}

/// Whether the text before a `(` is a game that has lost its opening, so that the `(` only starts a
/// variation.
pub(super) fn is_head_of_game(before: &str) -> bool {
    before.trim_end().ends_with(']') && (before.contains("SZ[") || find_move(before).is_some())
}

/// Whether the text after a game is more of it, cut off by a bracket too many.
pub(super) fn is_tail_of_game(after: &str) -> bool {
    let Some(play) = find_move(after) else { return false };
    let first = skip_space(after, 0);
    let is_closed =
        |(at, _): (usize, _)| after[skip_space(after, play + at + 1)..].starts_with([')', ';']);
    after[first..].starts_with([';', ']'])
        || property_at(after, first).is_some()
        || after[play..].match_indices(']').any(is_closed)
}
