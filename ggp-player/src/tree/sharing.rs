//! The tree as a team shares it. An arm's visits are its descents, since those are what UCB1 counts.

use ggp_merge::{Branch, Child, Key, SharedTree};

use super::node::{Choosers, NONE};
use super::{Arm, Tree};
use crate::machine::Machine;

/// A descent with the highest goal is worth this much.
const REWARD_UNIT: f32 = 256.0;

/// One worker's tree, and the machine that spells its moves.
pub(crate) struct Sharing<'a, M: Machine> {
    tree: &'a mut Tree<M>,
    machine: &'a M,
    /// The key of each arm of the node `keyed`. An exchange asks about a node twice in a row, and
    /// its moves are spelt only once.
    keys: Vec<Key>,
    keyed: Option<u32>,
}

impl<'a, M: Machine> Sharing<'a, M> {
    pub(crate) fn new(tree: &'a mut Tree<M>, machine: &'a M) -> Self {
        Self { tree, machine, keys: Vec::new(), keyed: None }
    }

    /// Fills `keys` for `node`. Machines number moves differently, but spell them alike.
    fn load_keys(&mut self, node: u32) {
        if self.keyed.replace(node) != Some(node) {
            let key = |arm: &Arm<M::Move>| {
                Key(Key::of(self.machine.spell(arm.played)).0.wrapping_add(arm.role.into()))
            };
            self.keys.clear();
            self.keys.extend(self.tree.nodes[node as usize].arms.iter().map(key));
        }
    }
}

impl<M: Machine> SharedTree for Sharing<'_, M> {
    type Node = u32;

    fn root(&self) -> u32 {
        0
    }

    fn own_totals(&mut self, node: u32) -> Vec<Child> {
        self.load_keys(node);
        let arms = self.tree.nodes[node as usize].arms.iter();
        let tried = arms.zip(&self.keys).filter_map(|(arm, &key)| Some((key, arm.own()?)));
        let total = |(key, (selections, mean)): (Key, (u32, f32))| Child {
            key,
            visits: selections.into(),
            reward: (selections as f32 * mean * REWARD_UNIT + 0.5) as u64,
        };
        tried.map(total).collect()
    }

    fn branches(&mut self, node: u32) -> Vec<Branch<u32>> {
        self.load_keys(node);
        let (parent, nodes) = (&self.tree.nodes[node as usize], &self.tree.nodes);
        let branch =
            |key, node: u32| Branch { key, visits: nodes[node as usize].selections.into(), node };
        let Choosers::Many(children) = &parent.choosers else {
            let arms = parent.arms.iter().zip(&self.keys).filter(|(arm, _)| arm.child != NONE);
            return arms.map(|(arm, &key)| branch(key, arm.child)).collect();
        };
        // A joint move's number has a digit for each role, the last role's lowest.
        let roles = Vec::from_iter(parent.roles());
        let joint_key = |mut joint: u64| {
            Key(roles.iter().rev().fold(0, |key: u64, arms| {
                let own = arms.start + (joint % arms.len() as u64) as usize;
                joint /= arms.len() as u64;
                key.rotate_left(21) ^ self.keys[own].0
            }))
        };
        children.iter().map(|&(joint, child)| branch(joint_key(joint), child)).collect()
    }

    fn set_others(&mut self, node: u32, totals: &[Child]) {
        self.load_keys(node);
        for (arm, key) in self.tree.nodes[node as usize].arms.iter_mut().zip(&self.keys) {
            if let Ok(place) = totals.binary_search_by_key(key, |child| child.key) {
                let Child { visits, reward, .. } = totals[place];
                let mean = (reward as f32 / REWARD_UNIT / visits.max(1) as f32).min(1.0);
                arm.set_others(visits.try_into().unwrap_or(u32::MAX), mean);
            }
        }
    }
}
