//! How a file's games are stored: a tree of nodes, and entries that point into the file's text.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::tree::{Tree, narrow};
use crate::{Node, NodeId};

/// The games of one file. There is at least one.
///
/// It prints as UTF-8 `FF[4]`. `FF` and `CA` describe a file and not a game, so they are not kept, and
/// each game is written with its own. Two collections are equal if they print alike.
#[derive(Clone)]
pub struct Collection {
    /// Names and values point into the file's text, or past its end into `added`. Values stay escaped.
    file: Arc<String>,
    added: String,
    /// An entry for each value that was read, in the order of the nodes. A property's entries are
    /// adjacent, and share one `Name`.
    pub(crate) entries: Vec<Entry>,
    /// The entries of the nodes that have been edited, which replace those that were read.
    pub(crate) edited: HashMap<NodeId, Vec<Entry>>,
    pub(crate) tree: Tree,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) name: Name,
    pub(crate) value: Span,
}

/// Where a property's name starts. It runs to the first byte that is no letter or digit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name(u32);

impl Name {
    /// The longest name. The limit bounds the time that finding a name's end takes.
    pub(crate) const MAX_LENGTH: usize = 255;

    #[inline]
    pub(crate) fn at(start: usize) -> Self {
        Self(narrow(start))
    }

    pub(crate) fn start(self) -> usize {
        self.0 as usize
    }
}

/// A range of bytes, in half the memory of a `Range<usize>`.
#[derive(Clone, Copy)]
pub(crate) struct Span(u32, u32);

impl Span {
    #[inline]
    pub(crate) fn of(range: Range<usize>) -> Self {
        Self(range.start as u32, narrow(range.end))
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

impl Collection {
    pub(crate) fn without_games(file: Arc<String>) -> Self {
        Self {
            file,
            added: String::new(),
            entries: Vec::new(),
            edited: HashMap::new(),
            tree: Tree::new(),
        }
    }

    /// The root of each game.
    pub fn games(&self) -> impl Iterator<Item = Node<'_>> {
        self.node(NodeId::TOP).children()
    }

    /// The root of the first game.
    pub fn first(&self) -> Node<'_> {
        self.games().next().expect("a collection has a game")
    }

    /// The node that has `id`.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { collection: self, id }
    }

    /// Adds a node without properties, after the children that `parent` has. A first child continues
    /// the line, and a later one starts a variation.
    #[inline]
    pub fn add_child(&mut self, parent: NodeId) -> NodeId {
        self.tree.add_child(parent, self.entries.len())
    }

    #[inline]
    pub(crate) fn text_at(&self, span: Span) -> &str {
        let Range { start, end } = span.range();
        match start.checked_sub(self.file.len()) {
            None => &self.file[start..end],
            Some(start) => &self.added[start..end - self.file.len()],
        }
    }

    #[inline]
    pub(crate) fn name_at(&self, Name(start): Name) -> &str {
        let rest = match (start as usize).checked_sub(self.file.len()) {
            None => &self.file[start as usize..],
            Some(start) => &self.added[start..],
        };
        &rest[..rest.bytes().take_while(u8::is_ascii_alphanumeric).count()]
    }

    pub(crate) fn store_name(&mut self, name: &str) -> Name {
        let stored = Name(self.store(name).0);
        self.store("[");
        stored
    }

    pub(crate) fn store(&mut self, text: &str) -> Span {
        let start = self.file.len() + self.added.len();
        self.added.push_str(text);
        Span::of(start..start + text.len())
    }
}

impl PartialEq for Collection {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Collection {}

impl fmt::Debug for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Collection").field(&self.to_string()).finish()
    }
}
