//! The much-visited part of a search tree, as workers share it.

use alloc::collections::{BinaryHeap, VecDeque};
use alloc::vec;
use alloc::vec::Vec;

use crate::{Child, Key};

/// The most moves from the root to a shared node. It bounds the recursion.
pub(crate) const MAX_DEPTH: usize = 64;

/// A tree is given at most this many times the nodes that it publishes, so that no share can hold up its search.
const MAX_APPLIED: usize = 64;

/// A search tree that can share its top. It keeps the totals of its own playouts apart from those of the other
/// workers, and selects moves by their sum. So it never passes on what it was told, and no playout counts twice.
pub trait SharedTree {
    /// A node's name in this tree, such as its index.
    type Node: Copy;

    /// How many nodes a worker publishes: those that it has visited most.
    const SHARED_NODES: usize = 100;

    /// The node of the task's position.
    fn root(&self) -> Self::Node;

    /// This tree's own totals at `node`, for the moves that it has tried.
    fn own_totals(&mut self, node: Self::Node) -> Vec<Child>;

    /// The nodes just below `node`.
    fn branches(&mut self, node: Self::Node) -> Vec<Branch<Self::Node>>;

    /// Replaces what `node` holds of the other workers' totals. They come from outside, so a key may be
    /// unknown, and a number may be anything.
    fn set_others(&mut self, node: Self::Node, totals: &[Child]);

    /// The node behind the move `key`, for a tree that can find it faster than by its [branches](Self::branches), or
    /// that adds the nodes which only other workers have so far.
    fn follow(&mut self, _node: Self::Node, _key: Key) -> Option<Self::Node> {
        None
    }
}

/// A move, and the node that it leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch<Node> {
    /// The move, as every worker names it.
    pub key: Key,
    /// This tree's own visits there.
    pub visits: u64,
    /// The node.
    pub node: Node,
}

/// The totals at a node and at some of the nodes below it. The moves that lead to a node are its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TreeTop {
    /// Both are sorted by key, without duplicates.
    pub(crate) totals: Vec<Child>,
    pub(crate) below: Vec<(Key, TreeTop)>,
}

impl TreeTop {
    /// The own totals of `tree`'s most visited nodes.
    pub fn of<T: SharedTree>(tree: &mut T) -> Self {
        // Each node that has come up, with its parent's place in `taken`, its move and its depth.
        let mut seen = vec![(tree.root(), 0, Key(0), 0)];
        let (mut frontier, mut taken) = (BinaryHeap::from([(0, 0)]), Vec::new());
        while taken.len() < T::SHARED_NODES
            && let Some((_, next)) = frontier.pop()
        {
            let (node, parent, key, depth) = seen[next];
            for branch in if depth < MAX_DEPTH { tree.branches(node) } else { Vec::new() } {
                frontier.push((branch.visits, seen.len()));
                seen.push((branch.node, taken.len(), branch.key, depth + 1));
            }
            let totals = crate::snapshot::sorted(tree.own_totals(node));
            taken.push((parent, key, Self { totals, below: Vec::new() }));
        }
        // A node comes after its parent, so the last is always complete.
        while let Some((parent, key, top)) = taken.pop() {
            let Some((.., Self { below, .. })) = taken.get_mut(parent) else { return top };
            match below.binary_search_by_key(&key, |branch| branch.0) {
                Ok(place) => below[place].1.add(&top),
                Err(place) => below.insert(place, (key, top)),
            }
        }
        Self::default()
    }

    /// Gives `tree` these totals as the other workers'.
    pub fn apply_to<T: SharedTree>(&self, tree: &mut T) {
        let (mut left, mut room) =
            (VecDeque::from([(self, tree.root())]), T::SHARED_NODES.saturating_mul(MAX_APPLIED));
        while let Some((top, node)) = left.pop_front() {
            let below = &top.below[..top.below.len().min(room)];
            room -= below.len();
            tree.set_others(node, &top.totals);
            let mut branches = None;
            for &(key, ref below) in below {
                let next = tree.follow(node, key).or_else(|| {
                    let branches = branches.get_or_insert_with(|| tree.branches(node));
                    branches.iter().find(|branch| branch.key == key).map(|branch| branch.node)
                });
                left.extend(next.map(|next| (below, next)));
            }
        }
    }

    /// The totals at this node, in the order of their keys.
    pub fn totals(&self) -> &[Child] {
        &self.totals
    }

    /// The part behind a move.
    pub fn after(&self, key: Key) -> Option<&Self> {
        let place = self.below.binary_search_by_key(&key, |branch| branch.0).ok()?;
        Some(&self.below[place].1)
    }

    /// Whether it has nothing.
    pub fn is_empty(&self) -> bool {
        self.totals.is_empty() && self.below.is_empty()
    }

    /// Adds another worker's totals, node by node and saturating at `u64::MAX`.
    pub fn add(&mut self, other: &Self) {
        merge(&mut self.totals, &other.totals, |child| child.key, Child::add);
        merge(&mut self.below, &other.below, |branch| branch.0, |own, other| own.1.add(&other.1));
    }
}

/// Merges two sorted lists. Items with the same key are put together by `add`.
fn merge<T: Clone>(
    own: &mut Vec<T>,
    others: &[T],
    key: impl Fn(&T) -> Key,
    add: impl Fn(&mut T, &T),
) {
    let (known, mut place) = (own.len(), 0);
    for other in others {
        while place < known && key(&own[place]) < key(other) {
            place += 1;
        }
        match own[..known].get_mut(place).filter(|item| key(item) == key(other)) {
            Some(item) => add(item, other),
            None => own.push(other.clone()),
        }
    }
    if known > 0 && own.len() > known {
        own.sort_by_key(key);
    }
}
