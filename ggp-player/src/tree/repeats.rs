//! The states that a puzzle's tree holds, so that each is expanded once.
//!
//! With one role, whatever can be reached from a state can be reached from its first node. So an arm
//! that leads to it again is closed, and the tree becomes an exhaustive search of the states.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::node::{Choosers, Node};
use super::proof;
use crate::machine::Machine;

/// The bytes that the table takes for each node, with its spare room.
pub(super) const ENTRY_BYTES: usize = 12;

/// The numbers of the nodes.
#[derive(Default)]
pub(super) struct Repeats(HashTable<u32>);

impl Repeats {
    /// For a tree with a new root. The first node of a state may have gone with the old root, so
    /// closed arms open again, and the proofs that rested on them are undone.
    pub(super) fn new<M: Machine>(nodes: &mut [Node<M>]) -> Self {
        let mut repeats = Self::default();
        // Children come after their parents.
        for node in (0..nodes.len()).rev() {
            repeats.add(nodes, node as u32);
            if let Choosers::One(_) = nodes[node].choosers {
                nodes[node].arms.iter_mut().for_each(|arm| arm.is_repeat = false);
                nodes[node].goals = None;
                proof::update(nodes, node, 0);
            }
        }
        repeats
    }

    pub(super) fn has<M: Machine>(&self, nodes: &[Node<M>], state: &M::State) -> bool {
        self.0
            .find(FxBuildHasher.hash_one(state), |&node| nodes[node as usize].state == *state)
            .is_some()
    }

    pub(super) fn add<M: Machine>(&mut self, nodes: &[Node<M>], node: u32) {
        let hash = |&node: &u32| FxBuildHasher.hash_one(&nodes[node as usize].state);
        self.0.insert_unique(hash(&node), node, hash);
    }
}
