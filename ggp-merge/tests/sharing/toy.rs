//! A search tree that only counts, and its plain twin of a share.

use std::collections::BTreeMap;

use ggp_merge::{Branch, Child, Key, SharedTree, TreeTop};

/// The visits and the reward behind each path.
pub(crate) type Totals = BTreeMap<Vec<u64>, (u64, u64)>;

/// It publishes at most `NODES` nodes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Toy<const NODES: usize> {
    pub(crate) own: Totals,
    pub(crate) others: Totals,
}

impl<const NODES: usize> Toy<NODES> {
    pub(crate) fn play(&mut self, path: &[u64], reward: u64) {
        for depth in 1..=path.len() {
            let totals = self.own.entry(path[..depth].into()).or_default();
            *totals = (totals.0 + 1, totals.1 + reward);
        }
    }

    fn path(&self, node: Option<usize>) -> Vec<u64> {
        node.map_or(Vec::new(), |place| self.own.keys().nth(place).unwrap().clone())
    }

    fn below(&self, node: Option<usize>) -> impl Iterator<Item = (usize, Child)> {
        let parent = self.path(node);
        self.own.iter().enumerate().filter_map(move |(place, (path, &(visits, reward)))| {
            let (&key, _) = path.split_last().filter(|(_, before)| *before == parent)?;
            Some((place, Child { key: Key(key), visits, reward }))
        })
    }
}

impl<const NODES: usize> SharedTree for Toy<NODES> {
    /// A place in `own`, or the root.
    type Node = Option<usize>;

    const SHARED_NODES: usize = NODES;

    fn root(&self) -> Self::Node {
        None
    }

    fn own_totals(&mut self, node: Self::Node) -> Vec<Child> {
        self.below(node).map(|(_, child)| child).collect()
    }

    fn branches(&mut self, node: Self::Node) -> Vec<Branch<Self::Node>> {
        self.below(node)
            .map(|(place, Child { key, visits, .. })| Branch { key, visits, node: Some(place) })
            .collect()
    }

    fn set_others(&mut self, node: Self::Node, totals: &[Child]) {
        for child in totals {
            let path = [self.path(node), vec![child.key.0]].concat();
            self.others.insert(path, (child.visits, child.reward));
        }
    }
}

/// All that `top` holds.
pub(crate) fn flatten(top: &TreeTop) -> Totals {
    let mut all = Totals::new();
    for child in top.totals() {
        all.insert(vec![child.key.0], (child.visits, child.reward));
        let below = top.after(child.key).map(flatten).into_iter().flatten();
        all.extend(below.map(|(path, totals)| ([vec![child.key.0], path].concat(), totals)));
    }
    all
}

pub(crate) fn sum<'a>(parts: impl IntoIterator<Item = &'a Totals>) -> Totals {
    let mut all = Totals::new();
    for (path, part) in parts.into_iter().flatten() {
        let totals = all.entry(path.clone()).or_default();
        *totals = (totals.0 + part.0, totals.1 + part.1);
    }
    all
}
