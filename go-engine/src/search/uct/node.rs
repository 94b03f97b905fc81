//! A position in the tree, with what is known of each move from it.

use go_core::{Move, Point, Position, Size, Totals};
use wide::f32x8;

use super::amaf::Amaf;
use super::pool::NodeId;
use super::sharing::TeamBlock;
use super::tuning::{EXPLORATION, RAVE_EQUIVALENCE, RAVE_PRIOR_SHARE, VIRTUAL_LOSS};
use crate::evaluate::priors;

/// The number of moves that are valued at once, on vector lanes.
pub(super) const WIDTH: usize = 8;

/// The mean of a move that may not be chosen. No other term can lift its value to 0.
const ILLEGAL: f32 = -1e9;

/// A move's place in a node: the points row by row, and then the pass.
pub(super) fn edge_of(size: Size, play: Move) -> usize {
    play.point().map_or(size.area(), |point| point.row() * size.get() + point.column())
}

pub(super) fn move_of(size: Size, edge: usize) -> Move {
    let point = Point::new(edge % size.get(), edge / size.get());
    point.filter(|_| edge < size.area()).map_or(Move::Pass, Move::Play)
}

/// How many blocks of [`WIDTH`] moves it takes to hold every move.
pub(super) fn blocks_for(size: Size) -> usize {
    (size.area() + 1).div_ceil(WIDTH)
}

/// The statistics of [`WIDTH`] moves. Rewards run from 0 to 1, for the side to move. They are kept as
/// means and not as sums, because a mean stays right after an `f32` count stops growing at 2^24.
#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    pub(super) mean: f32x8,
    /// The number of playouts behind the mean, the prior's included.
    pub(super) weight: f32x8,
    /// The mean and the number of playouts in which the side made the move at any later time.
    rave_mean: f32x8,
    rave_weight: f32x8,
    /// The playouts that were selected through the move and are not yet backed up.
    in_flight: f32x8,
}

/// What lies behind a move: a node, or until there is one, a count of playouts.
#[derive(Clone, Copy, Default)]
pub(super) struct Link(u32);

impl Link {
    const IS_NODE: u32 = 1 << 31;

    pub(super) fn to(node: NodeId) -> Self {
        Self(node | Self::IS_NODE)
    }

    pub(super) fn node(self) -> Option<NodeId> {
        (self.0 >= Self::IS_NODE).then(|| self.0 - Self::IS_NODE)
    }

    /// Counts `more` playouts on a link without a node, and returns the count before them.
    pub(super) fn count(&mut self, more: u32) -> u32 {
        let after = self.0.saturating_add(more).min(Self::IS_NODE - 1);
        std::mem::replace(&mut self.0, after)
    }
}

pub(super) struct Node {
    pub(super) position: Position,
    /// The playouts that have passed through.
    pub(super) totals: Totals,
    pub(super) links: Box<[Link]>,
    pub(super) blocks: Box<[Block]>,
    /// Only the nodes that a team shares have it.
    pub(super) team: Option<Box<[TeamBlock]>>,
}

impl Node {
    /// A node that has no moves, and so no memory of its own.
    pub(super) fn unused() -> Self {
        let (position, totals) = (Position::new(Size::MIN), Totals::default());
        Self { position, totals, links: Box::default(), blocks: Box::default(), team: None }
    }

    /// The memory behind a node's two boxes, with the allocator's own.
    pub(super) fn heap_bytes(size: Size) -> usize {
        blocks_for(size) * (size_of::<Block>() + WIDTH * size_of::<Link>()) + 64
    }

    /// Makes it a node for `position`, in which no move can be selected yet.
    pub(super) fn reset(&mut self, position: Position) {
        let blocks = blocks_for(position.size());
        if self.blocks.len() != blocks {
            self.blocks = vec![Block::default(); blocks].into();
            self.links = vec![Link::default(); blocks * WIDTH].into();
        }
        let (mean, weight) = (f32x8::splat(ILLEGAL), f32x8::ONE);
        self.blocks.fill(Block { mean, weight, rave_weight: weight, ..Block::default() });
        self.links.fill(Link::default());
        (self.position, self.totals, self.team) = (position, Totals::default(), None);
    }

    /// Gives the node its moves, each with its prior.
    pub(super) fn expand(&mut self) {
        let position = self.position;
        priors::for_each(&position, |play, wins, playouts| {
            self.set_prior(edge_of(position.size(), play), wins, playouts);
        });
    }

    /// Lets a move be selected, as if it had won `wins` of `playouts`.
    fn set_prior(&mut self, edge: usize, wins: f32, playouts: f32) {
        let (block, lane) = (&mut self.blocks[edge / WIDTH], edge % WIDTH);
        block.mean.as_mut_array()[lane] = wins / playouts;
        block.rave_mean.as_mut_array()[lane] = wins / playouts;
        block.weight.as_mut_array()[lane] = playouts;
        block.rave_weight.as_mut_array()[lane] = playouts * RAVE_PRIOR_SHARE;
    }

    pub(super) fn forbid(&mut self, edge: usize) {
        self.blocks[edge / WIDTH].mean.as_mut_array()[edge % WIDTH] = ILLEGAL;
    }

    pub(super) fn is_open(&self, edge: usize) -> bool {
        self.blocks[edge / WIDTH].mean.as_array()[edge % WIDTH] >= 0.0
    }

    /// Selects a move for each of `leaves`, which will get `playouts` each. Every selection adds a virtual
    /// loss until it is [backed up](Self::back_up), which steers the next one elsewhere.
    pub(super) fn select(
        &mut self,
        leaves: u32,
        playouts: u32,
        values: &mut Vec<f32x8>,
        mut take: impl FnMut(usize),
    ) {
        // c * sqrt(log2(playouts)), with an integer logarithm: a float's last digits differ between systems.
        let exploration = EXPLORATION * ((self.totals.playouts + 2).ilog2() as f32).sqrt();
        values.clear();
        match &self.team {
            None => values.extend(self.blocks.iter().map(|block| block.values(exploration))),
            Some(_) => {
                values.extend((0..self.blocks.len()).map(|block| self.values(block, exploration)))
            }
        }
        for remaining in (0..leaves).rev() {
            let edge = argmax(values);
            take(edge);
            self.add_virtual_loss(edge, playouts);
            if remaining > 0 {
                values[edge / WIDTH] = self.values(edge / WIDTH, exploration);
            }
        }
    }

    #[inline]
    fn values(&self, block: usize, exploration: f32) -> f32x8 {
        let own = &self.blocks[block];
        let Some(team) = &self.team else { return own.values(exploration) };
        let (mean, weight, bonus) = team[block].join(own);
        Block { mean, weight, ..*own }.values(exploration) + bonus
    }

    pub(super) fn add_virtual_loss(&mut self, edge: usize, playouts: u32) {
        self.blocks[edge / WIDTH].in_flight.as_mut_array()[edge % WIDTH] += playouts as f32;
    }

    pub(super) fn remove_virtual_loss(&mut self, edge: usize, playouts: f32) {
        let in_flight = &mut self.blocks[edge / WIDTH].in_flight.as_mut_array()[edge % WIDTH];
        *in_flight = (*in_flight - playouts).max(0.0);
    }

    /// Adds `playouts` that began with a move and earned `reward` in all, in place of their virtual loss.
    pub(super) fn back_up(&mut self, edge: usize, playouts: f32, reward: f32) {
        self.remove_virtual_loss(edge, playouts);
        let (block, lane) = (&mut self.blocks[edge / WIDTH], edge % WIDTH);
        let (mean, weight) =
            (&mut block.mean.as_mut_array()[lane], &mut block.weight.as_mut_array()[lane]);
        *weight += playouts;
        *mean += (reward - playouts * *mean) / *weight;
    }

    /// Credits every move with the playouts in which the side to move was the first to make it.
    pub(super) fn back_up_rave(&mut self, amaf: &Amaf) {
        for (block, amaf) in self.blocks.iter_mut().zip(amaf.of(self.position.to_move())) {
            block.rave_weight += amaf.playouts;
            block.rave_mean += (amaf.reward - amaf.playouts * block.rave_mean) / block.rave_weight;
        }
    }
}

#[cfg(test)]
impl Node {
    /// A selectable move's playouts, reward, RAVE playouts, RAVE reward, and playouts in flight.
    pub(super) fn sums(&self, edge: usize) -> Option<[f32; 5]> {
        let Block { mean, weight, rave_mean, rave_weight, in_flight } = self.blocks[edge / WIDTH];
        let sums = [weight, weight * mean, rave_weight, rave_weight * rave_mean, in_flight];
        Some(sums.map(|sum| sum.to_array()[edge % WIDTH])).filter(|sums| sums[1] >= -1.0)
    }
}

impl Block {
    /// UCT with RAVE, on the minimum-MSE schedule of Gelly and Silver (2011), "Monte-Carlo tree search and
    /// rapid action value estimation in computer Go". For a move with `n` playouts of mean `q`, and `m`
    /// RAVE playouts of mean `r`:
    ///
    /// ```text
    /// beta  = m / (n + m + n * m / RAVE_EQUIVALENCE)
    /// tried = n + VIRTUAL_LOSS * in_flight
    /// value = ((1 - beta) * q + beta * r) * n / tried + exploration / sqrt(tried)
    /// ```
    #[inline]
    fn values(&self, exploration: f32) -> f32x8 {
        let Self { mean, weight, rave_mean, rave_weight, in_flight } = *self;
        let own = weight + weight * rave_weight * (1.0 / RAVE_EQUIVALENCE);
        let (all, tried) = (own + rave_weight, weight + in_flight * VIRTUAL_LOSS);
        let blended = (own * mean + rave_weight * rave_mean) * weight / (all * tried);
        blended + f32x8::splat(exploration) / tried.sqrt()
    }
}

#[inline]
fn argmax(values: &[f32x8]) -> usize {
    let greatest = values.iter().fold(f32x8::splat(f32::MIN), |most, block| most.fast_max(*block));
    let greatest = greatest.to_array().into_iter().fold(f32::MIN, |a, b| if a > b { a } else { b });
    let place = |(block, values): (usize, &f32x8)| {
        let lanes = values.simd_eq(f32x8::splat(greatest)).to_bitmask();
        (lanes != 0).then(|| block * WIDTH + lanes.trailing_zeros() as usize)
    };
    values.iter().enumerate().find_map(place).expect("no value is NaN")
}

#[cfg(test)]
mod tests {
    use proptest::{array::uniform8, collection::vec};

    use super::*;

    #[test]
    fn the_greatest_value_is_found_at_its_first_place() {
        go_oracle::arbitrary::for_all(1, 200, vec(uniform8(-20..20i8), 1..47), |blocks| {
            let values: Vec<_> =
                blocks.iter().map(|block| f32x8::from_array(block.map(f32::from))).collect();
            let all = blocks.as_flattened();
            let expected = all.iter().position(|value| Some(value) == all.iter().max());
            assert_eq!(Some(argmax(&values)), expected);
        });
    }
}
