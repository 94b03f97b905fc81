//! Builds the tree from text, in one pass and without recursion.

use std::sync::Arc;

use super::surroundings::{self, Start};
use super::{syntax, tidy};
use crate::collection::{Entry, Name, Span};
use crate::value::escape_bare_brackets;
use crate::{Collection, NodeId};

pub(super) struct Parsed {
    pub(super) collection: Collection,
    /// How many closing brackets were taken for text.
    pub(super) bare_brackets: usize,
}

pub(super) enum Fault {
    NoGame,
    /// An offset in the text, which may be its end, and what should stand there.
    At(usize, &'static str),
}

pub(super) fn parse(text: &Arc<String>) -> Result<Parsed, Fault> {
    let fresh = || Collection::without_games(Arc::clone(text));
    let mut parser =
        Parser { text, at: 0, collection: fresh(), bare_brackets: 0, open_variations: Vec::new() };
    let mut start = surroundings::game_start(text, 0).ok_or(Fault::NoGame)?;
    if surroundings::is_head_of_game(&text[..start.at]) {
        return Err(Fault::At(syntax::skip_space(text, 0), "its opening \"(;\""));
    }
    let mut has_sure_game = false;
    loop {
        if start.is_sure && !std::mem::replace(&mut has_sure_game, true) {
            parser.collection = fresh();
        }
        parser.at = start.at;
        parser.game()?;
        let next = surroundings::game_start(text, parser.at);
        if surroundings::is_tail_of_game(&text[parser.at..next.map_or(text.len(), |next| next.at)])
        {
            return Err(Fault::At(parser.at - 1, "to stay open, since more moves follow"));
        }
        let Some(next) = next else {
            return Ok(Parsed {
                collection: parser.collection,
                bare_brackets: parser.bare_brackets,
            });
        };
        // A game that follows another on the same line may be a remark if that one was.
        let follows_directly = syntax::skip_space(text, parser.at) == next.at
            && !text[parser.at..next.at].contains('\n');
        start = Start { is_sure: next.is_sure && !follows_directly, ..next };
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    collection: Collection,
    bare_brackets: usize,
    /// For each `(` that is open, the node before it.
    open_variations: Vec<NodeId>,
}

impl Parser<'_> {
    /// Skips white space, and returns the next byte without taking it.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        self.at = syntax::skip_space(self.text, self.at);
        self.text.as_bytes().get(self.at).copied()
    }

    /// Reads from a game's `(` to its `)`.
    fn game(&mut self) -> Result<(), Fault> {
        let (mut node, mut after_variation) = (NodeId::TOP, false);
        loop {
            match self.peek() {
                Some(b'(') => {
                    self.open_variations.push(node);
                    (self.at, after_variation) = (self.at + 1, false);
                }
                Some(b')') => {
                    node =
                        self.open_variations.pop().expect("a game ends with its last open bracket");
                    (self.at, after_variation) = (self.at + 1, true);
                    if self.open_variations.is_empty() {
                        return Ok(());
                    }
                }
                // A letter is met here only after a `(` without its semicolon.
                Some(byte @ (b';' | b'A'..=b'Z' | b'a'..=b'z')) if !after_variation => {
                    self.at += usize::from(byte == b';');
                    node = self.node(node)?;
                }
                None => return Err(Fault::At(self.at, "a closing \")\"")),
                Some(_) if after_variation => return Err(Fault::At(self.at, "\"(\" or \")\"")),
                Some(_) => return Err(Fault::At(self.at, "a property, \";\", \"(\" or \")\"")),
            }
        }
    }

    #[inline]
    fn node(&mut self, parent: NodeId) -> Result<NodeId, Fault> {
        let (id, first) = (self.collection.add_child(parent), self.collection.entries.len());
        // Most nodes are a move and nothing else, which needs no repair.
        if let [b'B' | b'W', b'[', b'a'..=b'z', b'a'..=b'z', b']', b';', ..] =
            self.text.as_bytes()[self.at..]
        {
            let (name, value) = (Name::at(self.at), Span::of(self.at + 2..self.at + 4));
            self.collection.entries.push(Entry { name, value });
            self.at += 5;
        }
        let mut filter = tidy::Filter::default();
        while self.peek().is_some()
            && let Some(end) = syntax::name_end(self.text, self.at)
        {
            if end - self.at > Name::MAX_LENGTH {
                return Err(Fault::At(self.at, "a name of at most 255 letters"));
            }
            let name = self.name(end);
            if self.peek() != Some(b'[') {
                return Err(Fault::At(self.at, "a value in \"[\" and \"]\""));
            }
            filter.see_name(self.collection.name_at(name).as_bytes());
            while self.peek() == Some(b'[') {
                let entry = Entry { name, value: self.value()? };
                filter.see_value(entry.value);
                self.collection.entries.push(entry);
            }
        }
        if filter.is_suspicious() {
            tidy::last_node(&mut self.collection, first, parent == NodeId::TOP);
        }
        Ok(id)
    }

    /// Reads a property's name. Its lower-case letters are dropped, as in `SiZe`, unless it has no
    /// capitals.
    #[inline]
    fn name(&mut self, end: usize) -> Name {
        let start = std::mem::replace(&mut self.at, end);
        if !self.text.as_bytes()[start..end].iter().any(u8::is_ascii_lowercase) {
            return Name::at(start);
        }
        let name = &self.text[start..end];
        let capitals = name.replace(|letter: char| letter.is_ascii_lowercase(), "");
        let is_name = syntax::name_end(&capitals, 0).is_some();
        self.collection.store_name(&if is_name { capitals } else { name.to_ascii_uppercase() })
    }

    /// Reads from a `[` to the first `]` after which the record goes on.
    #[inline]
    fn value(&mut self) -> Result<Span, Fault> {
        let (text, start) = (self.text, self.at + 1);
        let unclosed = || Fault::At(text.len(), "the \"]\" that ends a value");
        let mut end = syntax::closing_bracket(text, start).ok_or_else(unclosed)?;
        // What follows the last bare bracket.
        let mut part = start;
        while !syntax::continues_record(text, end + 1, || text[part..end].contains('[')) {
            let Some(next) = syntax::closing_bracket(text, end + 1) else { break };
            let (was_opened, more) = (text[part..end].contains('['), &text[end + 1..next]);
            // A longer value must not swallow a property.
            if more.contains('[') && (!was_opened || syntax::find_move(more).is_some()) {
                break;
            }
            (part, end) = (end + 1, next);
            self.bare_brackets += 1;
        }
        self.at = end + 1;
        Ok(if part == start {
            Span::of(start..end)
        } else {
            self.collection.store(&escape_bare_brackets(&text[start..end]))
        })
    }
}
