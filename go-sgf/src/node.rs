//! A view of one node, and of its properties.

use std::borrow::Cow;
use std::{fmt, iter};

use crate::collection::Entry;
use crate::tree::Links;
use crate::{Collection, NodeId, Value};

/// A node of a game's tree.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(crate) collection: &'a Collection,
    pub(crate) id: NodeId,
}

impl<'a> Node<'a> {
    /// Its id, which the methods that edit a collection take.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// The node before it, unless it is a game's root.
    pub fn parent(self) -> Option<Self> {
        self.at(self.links().parent)
    }

    /// The nodes that follow it. The first continues its line, and the others are variations.
    pub fn children(self) -> impl Iterator<Item = Self> {
        iter::successors(self.first_child(), |child| child.next_sibling())
    }

    /// This node, its first child, that one's first child, and so on.
    pub fn main_line(self) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |node| node.first_child())
    }

    /// Its properties, in the file's order. No two have the same name.
    pub fn properties(self) -> impl Iterator<Item = Property<'a>> {
        let collection = self.collection;
        let same_name = |one: &Entry, next: &Entry| one.name == next.name;
        self.entries().chunk_by(same_name).map(move |entries| Property { collection, entries })
    }

    /// The values of the property `name`, such as `AB`. There are none if it is absent.
    pub fn values(self, name: &str) -> impl Iterator<Item = Value<'a>> {
        self.properties()
            .find(|property| property.name() == name)
            .into_iter()
            .flat_map(Property::values)
    }

    /// The [text](Value::text) of the first value of the property `name`.
    pub fn text(self, name: &str) -> Option<Cow<'a, str>> {
        self.values(name).next().map(Value::text)
    }

    pub(crate) fn first_child(self) -> Option<Self> {
        self.at(self.at(self.links().last_child)?.links().next_sibling)
    }

    pub(crate) fn next_sibling(self) -> Option<Self> {
        let Links { parent, next_sibling, .. } = self.links();
        self.at(next_sibling).filter(|_| self.collection.tree.links(parent).last_child != self.id)
    }

    pub(crate) fn entries(self) -> &'a [Entry] {
        let Collection { entries, edited, tree, .. } = self.collection;
        edited.get(&self.id).map_or(&entries[tree.entries(self.id, entries.len())], Vec::as_slice)
    }

    fn links(self) -> Links {
        self.collection.tree.links(self.id)
    }

    fn at(self, id: NodeId) -> Option<Self> {
        (id != NodeId::TOP).then_some(Self { id, ..self })
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.properties()).finish()
    }
}

/// A name with one or more values.
#[derive(Clone, Copy)]
pub struct Property<'a> {
    collection: &'a Collection,
    entries: &'a [Entry],
}

impl<'a> Property<'a> {
    /// The name in capitals: `SZ`, also where the file has `SiZe`.
    pub fn name(self) -> &'a str {
        self.collection.name_at(self.entries[0].name)
    }

    /// The values, in the file's order.
    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        self.entries.iter().map(move |entry| Value(self.collection.text_at(entry.value)))
    }
}

impl fmt::Debug for Property<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.values().try_for_each(|value| write!(f, "[{}]", value.escaped()))
    }
}
