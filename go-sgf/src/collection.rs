//! How a file's games are stored: in three flat arrays, so that nothing ever recurses.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, mem};

use crate::Node;

/// The games of one file. There is at least one.
///
/// It prints as UTF-8 `FF[4]`. `FF` and `CA` describe a file and not a game, so they are not kept, and
/// each game is written with its own. Two collections are equal if they print alike.
#[derive(Clone)]
pub struct Collection {
    /// Names and values point into the file's text, or past its end into `added`. Values stay escaped.
    file: Arc<String>,
    added: String,
    /// One for each value. A node's are adjacent, and among them so are a property's, which
    /// share one `Name`.
    pub(crate) entries: Vec<Entry>,
    pub(crate) nodes: Vec<Links>,
}

/// A node's name in its own [`Collection`], which edits do not change. With another collection it names
/// some other node, or causes a panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The parent of every game's root. As a child, it means that there is none.
    pub(crate) const TOP: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Reading is bound by the memory that it fills, so this is kept small.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub(crate) parent: NodeId,
    pub(crate) last_child: NodeId,
    /// Siblings form a ring, so the last child's is the first.
    pub(crate) next_sibling: NodeId,
    pub(crate) entries: Span,
}

impl Links {
    fn new(parent: NodeId, next_sibling: NodeId) -> Self {
        Self { parent, last_child: NodeId::TOP, next_sibling, entries: Span::of(0..0) }
    }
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
    /// It bounds the time to find a name's end.
    pub(crate) const MAX_LENGTH: usize = 255;

    #[inline]
    pub(crate) fn at(start: usize) -> Self {
        Self(narrow(start))
    }
}

/// A range in half the memory.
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

#[inline]
fn narrow(index: usize) -> u32 {
    index.try_into().expect("a file is at most 64 MiB, and edits stay under 4 GiB")
}

impl Collection {
    pub(crate) fn without_games(file: Arc<String>) -> Self {
        Self {
            file,
            added: String::new(),
            entries: Vec::new(),
            nodes: vec![Links::new(NodeId::TOP, NodeId::TOP)],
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
        let child = NodeId(narrow(self.nodes.len()));
        let links = &mut self.nodes[parent.index()];
        let first = match mem::replace(&mut links.last_child, child) {
            NodeId::TOP => child,
            elder => mem::replace(&mut self.nodes[elder.index()].next_sibling, child),
        };
        self.nodes.push(Links::new(parent, first));
        child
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
