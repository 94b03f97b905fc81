//! Steps through the moves of a main line. A node should hold at most one, but some hold many.

use std::iter;

use go_core::Color;

use crate::{Node, Value};

/// One move of a record.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) color: Color,
    /// The index of its value among the node's entries.
    entry: usize,
}

impl<'a> Cursor<'a> {
    /// The first move in `node`.
    pub(crate) fn first_in(node: Node<'a>) -> Option<Self> {
        Self::search(node, 0)
    }

    /// The next move in the same node.
    pub(crate) fn next_in_node(self) -> Option<Self> {
        Self::search(self.node, self.entry + 1)
    }

    /// This move, and all the later ones of its main line.
    pub(crate) fn onwards(self) -> impl Iterator<Item = Self> + Clone {
        iter::successors(Some(self), |cursor| {
            let in_later_node = || cursor.node.main_line().skip(1).find_map(Self::first_in);
            cursor.next_in_node().or_else(in_later_node)
        })
    }

    pub(crate) fn value(self) -> Value<'a> {
        Value(self.node.collection.text_at(self.node.entries()[self.entry].value))
    }

    fn search(node: Node<'a>, from: usize) -> Option<Self> {
        let mut skipped = None;
        for (entry, found) in (from..).zip(&node.entries()[from..]) {
            // A property's values share its name, which need be read only once.
            if skipped.replace(found.name) != Some(found.name) {
                match node.collection.name_at(found.name) {
                    "B" => return Some(Self { node, color: Color::Black, entry }),
                    "W" => return Some(Self { node, color: Color::White, entry }),
                    _ => {}
                }
            }
        }
        None
    }
}
