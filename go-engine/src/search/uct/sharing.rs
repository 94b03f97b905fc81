//! The tree as a team shares it. A move's key is its edge.
//!
//! RAVE's sums stay each worker's own. Sharing them made a team weaker: its workers then all follow one line.

use ggp_merge::{Branch, Child, Key, SharedTree};
use go_core::Move;
use wide::f32x8;

use super::node::{Block, Link, Node, WIDTH, move_of};
use super::pool::{NodeId, Pool};
use super::tuning::{AFFINITY, AFFINITY_PLAYOUTS, SHARED_DIVISOR, SHARED_NODES};

/// A win is worth this much.
const REWARD_UNIT: f32 = 64.0;

/// No count from outside is taken as larger, so that a product of two stays finite.
const MAX_PLAYOUTS: u64 = 1 << 40;

/// One worker's tree.
#[derive(Clone, Copy)]
pub(crate) struct Sharing<'a> {
    pub(super) pool: &'a Pool,
    pub(super) root: NodeId,
    /// The playouts that this search has made.
    pub(crate) playouts: u64,
}

impl SharedTree for Sharing<'_> {
    type Node = NodeId;

    const SHARED_NODES: usize = SHARED_NODES;

    fn root(&self) -> NodeId {
        self.root
    }

    fn own_totals(&mut self, id: NodeId) -> Vec<Child> {
        let mut totals = Vec::with_capacity(2 * WIDTH);
        self.pool.lock(id).for_each_shared(|_, child| totals.push(child));
        totals
    }

    fn branches(&mut self, id: NodeId) -> Vec<Branch<NodeId>> {
        let mut branches = Vec::with_capacity(WIDTH);
        self.pool.lock(id).for_each_shared(|link, Child { key, visits, .. }| {
            branches.extend(link.node().map(|node| Branch { key, visits, node }));
        });
        branches
    }

    fn set_others(&mut self, id: NodeId, totals: &[Child]) {
        let mut node = self.pool.lock(id);
        let (blocks, _, team) = node.shared();
        let edges = (team.len() * WIDTH) as u64;
        for &Child { key: Key(edge), visits, reward } in
            totals.iter().filter(|child| child.key.0 < edges)
        {
            let (others, lane) = (&mut team[edge as usize / WIDTH].others, edge as usize % WIDTH);
            let playouts = visits.min(MAX_PLAYOUTS) as f32;
            // The sum falls when a worker no longer publishes this node, and the old one is then the better.
            if playouts >= others.playouts.as_array()[lane] {
                others.playouts.as_mut_array()[lane] = playouts;
                others.reward.as_mut_array()[lane] = (reward as f32 / REWARD_UNIT).min(playouts);
            }
        }
        let (mut own, mut all) = (f32x8::ZERO, f32x8::ZERO);
        for (block, team) in blocks.iter().zip(&*team) {
            let playouts = team.own(block).playouts;
            (own, all) = (own + playouts, all + playouts + team.others.playouts);
        }
        // Added in order, so that the bits are the same on every CPU.
        let [own, all] = [own, all].map(|lanes| 1.0 + lanes.as_array().iter().sum::<f32>());
        team.iter_mut().for_each(|team| team.own_share = own / all);
    }

    /// Adds the node if only other workers have it so far.
    fn follow(&mut self, id: NodeId, Key(edge): Key) -> Option<NodeId> {
        let mut node = self.pool.lock(id);
        let edge = usize::try_from(edge)
            .ok()
            .filter(|&edge| edge < node.links.len() && node.is_open(edge))?;
        if let Some(child) = node.links[edge].node() {
            return Some(child);
        }
        // A second pass may end the game, so it is left to the search.
        let play = move_of(node.position.size(), edge);
        if [Some(play), node.position.last_move()] == [Some(Move::Pass); 2] {
            return None;
        }
        let (child, mut new) = self.pool.take(node.position.after(play).ok()?)?;
        new.expand();
        new.team = Some(TeamBlock::from_priors(&new));
        node.links[edge] = Link::to(child);
        Some(child)
    }
}

/// The playouts of a block of moves, and their rewards.
#[derive(Clone, Copy, Default)]
struct Sums {
    playouts: f32x8,
    reward: f32x8,
}

/// What a shared node knows of a block of moves, beside its own playouts.
#[derive(Clone, Copy, Default)]
pub(super) struct TeamBlock {
    /// Every worker has the same priors, so none passes them on.
    prior: Sums,
    others: Sums,
    /// This worker's share of all the node's playouts.
    own_share: f32,
}

impl TeamBlock {
    /// For a node that has had no playout.
    fn from_priors(node: &Node) -> Box<[Self]> {
        let new = |block: &Block| Self { prior: Self::default().own(block), ..Self::default() };
        node.blocks.iter().map(new).collect()
    }

    /// This worker's playouts in `block`, without the priors.
    #[inline]
    fn own(&self, block: &Block) -> Sums {
        Sums {
            playouts: block.weight - self.prior.playouts,
            reward: block.weight * block.mean - self.prior.reward,
        }
    }

    /// The mean and the weight that `block` has with the others' playouts, and a bonus for the moves on which this
    /// worker has done more than its share. So each worker keeps to its own among moves that are nearly equal:
    ///
    /// ```text
    /// bonus = AFFINITY * (own playouts - own_share * all playouts) / (weight + AFFINITY_PLAYOUTS)
    /// ```
    #[inline]
    pub(super) fn join(&self, block: &Block) -> (f32x8, f32x8, f32x8) {
        let (weight, own) = (block.weight + self.others.playouts, self.own(block).playouts);
        let mean = (block.weight * block.mean + self.others.reward) / weight;
        let surplus = own - (own + self.others.playouts) * self.own_share;
        let is_illegal = block.mean.simd_lt(f32x8::ZERO);
        (
            is_illegal.select(block.mean, mean),
            weight,
            surplus * AFFINITY / (weight + AFFINITY_PLAYOUTS),
        )
    }
}

impl Node {
    /// Its parts, once it is ready to be shared.
    fn shared(&mut self) -> (&[Block], &[Link], &mut [TeamBlock]) {
        let team = self.team.get_or_insert_with(|| {
            let mut fresh = Self::unused();
            fresh.reset(self.position);
            fresh.expand();
            TeamBlock::from_priors(&fresh)
        });
        (&self.blocks, &self.links, team)
    }

    /// Calls `take` with this worker's totals for each move that has had enough playouts to be worth sharing.
    fn for_each_shared(&mut self, mut take: impl FnMut(Link, Child)) {
        let least = f32x8::splat(0.5 + (self.totals.playouts / SHARED_DIVISOR) as f32);
        let (blocks, links, team) = self.shared();
        for (place, (block, team)) in blocks.iter().zip(team).enumerate() {
            let Sums { playouts, reward } = team.own(block);
            let mut lanes =
                (playouts.simd_ge(least) & block.mean.simd_ge(f32x8::ZERO)).to_bitmask();
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize;
                let [visits, reward] =
                    [playouts, reward * REWARD_UNIT].map(|sum| (sum.as_array()[lane] + 0.5) as u64);
                let edge = place * WIDTH + lane;
                take(links[edge], Child { key: Key(edge as u64), visits, reward });
                lanes &= lanes - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ggp_merge::TreeTop;
    use go_core::{Position, Size};
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_tree_publishes_its_own_playouts_and_nothing_that_it_was_told() {
        let count = || prop_oneof![0..50_u64, any::<u64>()];
        let told = vec((prop_oneof![0..40_u64, any::<u64>()], count(), count()), 0..20);
        let cases = (vec((0..26_usize, any::<bool>()), 0..60), told);
        go_oracle::arbitrary::for_all(1, 200, cases, |(playouts, told)| {
            let (size, mut expected) = (Size::new(5).unwrap(), [(0, 0); 26]);
            let pool = &Pool::new(size, 1 << 16);
            let root =
                pool.take(Position::new(size)).map(|(id, mut node)| (node.expand(), id).1).unwrap();
            let (mut tree, told) = (
                Sharing { pool, root, playouts: 0 },
                Vec::from_iter(told.into_iter().map(Child::from)),
            );
            for (turn, (edge, has_won)) in playouts.into_iter().enumerate() {
                pool.lock(root).back_up(edge, 1.0, has_won.into());
                expected[edge] = (expected[edge].0 + 1, expected[edge].1 + 64 * u64::from(has_won));
                if turn % 16 == 15 {
                    tree.set_others(root, &told);
                    told.iter().for_each(|child| _ = tree.follow(root, child.key));
                    pool.lock(root).select(1, 1, &mut Vec::new(), |edge| assert!(edge < 26));
                }
            }
            let tried = (0..).zip(expected).filter(|(_, (visits, _))| *visits > 0);
            let expected = Vec::from_iter(
                tried.map(|(edge, (visits, reward))| Child::from((edge, visits, reward))),
            );
            assert_eq!(TreeTop::of(&mut tree).totals(), expected);
        });
    }

    #[test]
    fn a_move_that_the_others_have_found_good_is_selected() {
        let pool = &Pool::new(Size::NINE, 1 << 16);
        let root = pool
            .take(Position::new(Size::NINE))
            .map(|(id, mut node)| (node.expand(), id).1)
            .unwrap();
        let is_corner_selected = || {
            let mut selected = None;
            pool.lock(root).select(1, 0, &mut Vec::new(), |edge| selected = Some(edge));
            selected == Some(0)
        };
        assert!(!is_corner_selected());
        Sharing { pool, root, playouts: 0 }.set_others(root, &[(0, 1000, 64_000).into()]);
        assert!(is_corner_selected());
    }
}
