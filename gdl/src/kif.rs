//! KIF, the bracketed text of rule sheets and of a game manager's messages.

use std::fmt;

use crate::{Fault, RulesError};

/// The most bytes in a text.
pub const MAX_BYTES: usize = 16 << 20;

/// The most brackets that are open at once in a sentence or a rule.
pub const MAX_DEPTH: usize = 256;

/// The most characters of a text that a message quotes.
const EXCERPT: usize = 60;

/// A word, or a list in brackets. It prints with single spaces and no comments.
#[derive(Clone, Debug)]
pub struct Expression<'a> {
    source: &'a str,
    line: u32,
    items: Option<Box<[Self]>>,
}

impl<'a> Expression<'a> {
    /// The word, if it is one.
    pub fn word(&self) -> Option<&'a str> {
        self.items.is_none().then_some(self.source)
    }

    /// The list's items, if it is one.
    pub fn items(&self) -> Option<&[Self]> {
        self.items.as_deref()
    }

    /// The line on which it starts, counted from 1.
    pub fn line(&self) -> u32 {
        self.line
    }

    /// Its beginning, short enough for a message.
    pub fn excerpt(&self) -> String {
        excerpt(&self.to_string())
    }

    pub(crate) fn depth(&self) -> usize {
        self.items().map_or(0, |items| 1 + items.iter().map(Self::depth).max().unwrap_or(0))
    }
}

impl fmt::Display for Expression<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(items) = self.items() else { return formatter.write_str(self.source) };
        formatter.write_str("(")?;
        for (index, item) in items.iter().enumerate() {
            formatter.write_str(if index == 0 { "" } else { " " })?;
            item.fmt(formatter)?;
        }
        formatter.write_str(")")
    }
}

pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

pub(crate) fn too_deep(line: u32) -> RulesError {
    Fault::Limit.at(line, format!("terms are nested past the limit of {MAX_DEPTH} levels"))
}

/// Reads every expression of a text. The depth limit is `MAX_DEPTH + 2`, since a game manager's
/// message wraps the rules in two more lists.
///
/// ```
/// let read = gdl::kif::read("( PLAY m1 ; a comment \n ((mark 1 1) noop) )")?;
/// assert_eq!(read[0].to_string(), "(PLAY m1 ((mark 1 1) noop))");
/// # Ok::<(), gdl::RulesError>(())
/// ```
pub fn read(text: &str) -> Result<Vec<Expression<'_>>, RulesError> {
    if text.len() > MAX_BYTES {
        let message = format!("the text is over the limit of {} MiB", MAX_BYTES >> 20);
        return Err(Fault::Limit.anywhere(message));
    }
    // For each open bracket: its offset in the text, its line, and the index of its first item in
    // `read`.
    let (mut open, mut read) = (Vec::new(), Vec::new());
    let (mut characters, mut line) = (text.char_indices().peekable(), 1);
    while let Some((start, character)) = characters.next() {
        match character {
            '\r' if text[start + 1..].starts_with('\n') => {}
            '\n' | '\r' => line += 1,
            ';' => while characters.next_if(|&(_, next)| !matches!(next, '\n' | '\r')).is_some() {},
            '(' if open.len() == MAX_DEPTH + 2 => return Err(too_deep(line)),
            '(' => open.push((start, line, read.len())),
            ')' => {
                let stray = || Fault::Syntax.at(line, "a `)` closes nothing");
                let (from, line, first) = open.pop().ok_or_else(stray)?;
                let items = Some(read.drain(first..).collect());
                read.push(Expression { source: &text[from..=start], line, items });
            }
            _ if is_blank(character) => {}
            _ => {
                while characters.next_if(|&(_, next)| !ends_word(next)).is_some() {}
                let source = &text[start..characters.peek().map_or(text.len(), |&(end, _)| end)];
                check_word(source, line)?;
                read.push(Expression { source, line, items: None });
            }
        }
    }
    match open.first() {
        Some(&(_, line, _)) => Err(Fault::Syntax.at(line, "a `(` is never closed")),
        None => Ok(read),
    }
}

/// A byte-order mark is blank too, since concatenated files have one in the middle.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn ends_word(character: char) -> bool {
    matches!(character, '(' | ')' | ';') || is_blank(character)
}

/// Refuses control characters, since words are written to terminals and logs. Refuses U+FFFD, since
/// two different words could decode to the same text.
fn check_word(word: &str, line: u32) -> Result<(), RulesError> {
    let message = match word.chars().find(|&one| one.is_control() || one == '\u{fffd}') {
        Some('\u{fffd}') => "a word has bytes that are not UTF-8".to_owned(),
        Some(control) => format!("a word has the control character U+{:04X}", u32::from(control)),
        None => return Ok(()),
    };
    Err(Fault::Syntax.at(line, message))
}
