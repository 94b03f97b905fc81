//! How a file's games are stored: in three flat arrays, so that nothing ever recurses.

use std::fmt;
use std::ops::Range;

use crate::Node;

/// The games of one file. There is at least one.
///
/// It prints as UTF-8 `FF[4]`. `FF` and `CA` describe a file and not a game, so they are not kept, and
/// each game is written with its own. Two collections are equal if they print alike.
#[derive(Clone)]
pub struct Collection {
    /// The file, and after it whatever has been mended or added. Values are kept escaped.
    pub(crate) text: String,
    /// One for each value. A node's are adjacent, and among them so are a property's.
    pub(crate) entries: Vec<Entry>,
    pub(crate) nodes: Vec<Links>,
}

/// A node's name in its own [`Collection`], which edits do not change. With another collection it names
/// some other node, or causes a panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The parent of every game's root. As a child or a sibling, it means that there is none.
    pub(crate) const TOP: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub(crate) parent: NodeId,
    pub(crate) first_child: NodeId,
    pub(crate) last_child: NodeId,
    pub(crate) next_sibling: NodeId,
    pub(crate) entries: Span,
}

impl Links {
    fn below(parent: NodeId) -> Self {
        let [first_child, last_child, next_sibling] = [NodeId::TOP; 3];
        Self { parent, first_child, last_child, next_sibling, entries: Span::of(0..0) }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) name: Span,
    pub(crate) value: Span,
}

/// A range in half the memory.
#[derive(Clone, Copy, PartialEq, Eq)]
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
    pub(crate) fn without_games(text: String) -> Self {
        Self { text, entries: Vec::new(), nodes: vec![Links::below(NodeId::TOP)] }
    }

    /// The root of each game.
    pub fn games(&self) -> impl Iterator<Item = Node<'_>> {
        self.node(NodeId::TOP).children()
    }

    /// The root of the first game.
    pub fn first(&self) -> Node<'_> {
        self.node(self.nodes[NodeId::TOP.index()].first_child)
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
        match std::mem::replace(&mut links.last_child, child) {
            NodeId::TOP => links.first_child = child,
            elder => self.nodes[elder.index()].next_sibling = child,
        }
        self.nodes.push(Links::below(parent));
        child
    }

    #[inline]
    pub(crate) fn text_at(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub(crate) fn store(&mut self, text: &str) -> Span {
        self.text.push_str(text);
        Span::of(self.text.len() - text.len()..self.text.len())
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
