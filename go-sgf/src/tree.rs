//! The shape of a file's games, in flat arrays, so that nothing ever recurses.
//!
//! A node can be a single `;` in the file, so it must be small. Most nodes are the first child of the node
//! before them, and have no other relatives to record. Only the rest get explicit [`Links`].

use std::mem;
use std::ops::Range;

/// Identifies a node in its own [`Collection`](crate::Collection). Edits do not change it. In another
/// collection it names some other node, or causes a panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The parent of every game's root. As a child, it means that there is none.
    pub(crate) const TOP: Self = Self(0);

    fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub(crate) parent: NodeId,
    pub(crate) last_child: NodeId,
    /// Siblings form a ring: the last child's next sibling is the first child.
    pub(crate) next_sibling: NodeId,
}

#[derive(Clone, Copy)]
struct Slot {
    /// Where the node's entries start. They end where the next node's start.
    first_entry: u32,
    /// [`LEAF`], [`IN_LINE`], or an index into [`Tree::links`].
    links: u32,
}

/// The only child of the node before it, without children.
const LEAF: u32 = u32::MAX;

/// The only child of the node before it, whose own only child is the node after it.
const IN_LINE: u32 = u32::MAX - 1;

#[derive(Clone)]
pub(crate) struct Tree {
    slots: Vec<Slot>,
    links: Vec<Links>,
}

impl Tree {
    /// A tree with only [`NodeId::TOP`].
    pub(crate) fn new() -> Self {
        Self { slots: vec![Slot { first_entry: 0, links: LEAF }], links: Vec::new() }
    }

    /// Adds a node after the children that `parent` has.
    #[inline]
    pub(crate) fn add_child(&mut self, parent: NodeId, first_entry: usize) -> NodeId {
        let child = NodeId(narrow(self.slots.len()));
        let links = match &mut self.slots[parent.index()].links {
            links @ &mut LEAF if parent.0 + 1 == child.0 => mem::replace(links, IN_LINE),
            _ => self.link(parent, child),
        };
        self.slots.push(Slot { first_entry: narrow(first_entry), links });
        child
    }

    /// Makes `child` the last child of `parent`, and returns what its slot is to hold.
    fn link(&mut self, parent: NodeId, child: NodeId) -> u32 {
        let next_sibling = match mem::replace(&mut self.links_mut(parent).last_child, child) {
            NodeId::TOP if parent.0 + 1 == child.0 => return LEAF,
            NodeId::TOP => child,
            previous => mem::replace(&mut self.links_mut(previous).next_sibling, child),
        };
        self.links.push(Links { parent, last_child: NodeId::TOP, next_sibling });
        narrow(self.links.len() - 1)
    }

    #[inline]
    pub(crate) fn links(&self, node: NodeId) -> Links {
        let last_child = match self.slots[node.index()].links {
            LEAF => NodeId::TOP,
            IN_LINE => NodeId(node.0 + 1),
            index => return self.links[index as usize],
        };
        Links { parent: NodeId(node.0.saturating_sub(1)), last_child, next_sibling: node }
    }

    fn links_mut(&mut self, node: NodeId) -> &mut Links {
        if self.slots[node.index()].links >= IN_LINE {
            self.links.push(self.links(node));
            self.slots[node.index()].links = narrow(self.links.len() - 1);
        }
        &mut self.links[self.slots[node.index()].links as usize]
    }

    /// The range of a node's entries, out of `total` in all.
    #[inline]
    pub(crate) fn entries(&self, node: NodeId, total: usize) -> Range<usize> {
        let end = self.slots.get(node.index() + 1).map_or(total, |next| next.first_entry as usize);
        self.slots[node.index()].first_entry as usize..end
    }
}

#[inline]
pub(crate) fn narrow(index: usize) -> u32 {
    let index = u32::try_from(index).ok().filter(|&index| index < IN_LINE);
    index.expect("a file is at most 64 MiB, and edits stay under 4 GiB")
}
