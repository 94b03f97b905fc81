//! A position in the tree, with what is known of each move from it.

use go_core::{Move, Point, Position, Size, Totals};
use wide::f32x8;

use super::amaf::Amaf;
use super::pool::NodeId;
use super::tuning::{EXPLORATION, RAVE_EQUIVALENCE, VIRTUAL_LOSS, prior};

/// The moves that are valued at once.
pub(super) const WIDTH: usize = 8;

/// The mean of a move that may not be chosen. No other term can lift its value to 0.
const BARRED: f32 = -1e9;

/// A move's place in a node: the points row by row, and then the pass.
pub(super) fn edge_of(size: Size, play: Move) -> usize {
    play.point().map_or(size.area(), |point| point.row() * size.get() + point.column())
}

pub(super) fn move_of(size: Size, edge: usize) -> Move {
    let point = Point::new(edge % size.get(), edge / size.get());
    point.filter(|_| edge < size.area()).map_or(Move::Pass, Move::Play)
}

/// The blocks of [`WIDTH`] that hold every move.
pub(super) fn blocks_for(size: Size) -> usize {
    (size.area() + 1).div_ceil(WIDTH)
}

/// Rewards run from 0 to 1, for the side to move. They are kept as means, which stay true when a weight
/// has grown too large for an `f32` to count on.
#[derive(Clone, Copy, Default)]
struct Block {
    mean: f32x8,
    /// The playouts behind the mean, with those that the prior stands for.
    weight: f32x8,
    /// The same two, of playouts in which the side made the move at any later time.
    rave_mean: f32x8,
    rave_weight: f32x8,
    /// The playouts that have been sent this way and are not yet back.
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
    blocks: Box<[Block]>,
}

impl Node {
    /// A node that has no moves, and so no memory of its own.
    pub(super) fn unused() -> Self {
        let (position, totals) = (Position::new(Size::MIN), Totals::default());
        Self { position, totals, links: Box::default(), blocks: Box::default() }
    }

    /// The memory behind a node's two boxes, with the allocator's own.
    pub(super) fn heap_bytes(size: Size) -> usize {
        blocks_for(size) * (size_of::<Block>() + WIDTH * size_of::<Link>()) + 64
    }

    /// Makes it a node for `position`, with every move barred.
    pub(super) fn reset(&mut self, position: Position) {
        let blocks = blocks_for(position.size());
        if self.blocks.len() != blocks {
            self.blocks = vec![Block::default(); blocks].into();
            self.links = vec![Link::default(); blocks * WIDTH].into();
        }
        let (mean, weight) = (f32x8::splat(BARRED), f32x8::ONE);
        self.blocks.fill(Block { mean, weight, rave_weight: weight, ..Block::default() });
        self.links.fill(Link::default());
        (self.position, self.totals) = (position, Totals::default());
    }

    /// Lets a move be chosen, as if it had won `wins` of `playouts`.
    pub(super) fn open(&mut self, edge: usize, wins: f32, playouts: f32) {
        let (block, lane) = (&mut self.blocks[edge / WIDTH], edge % WIDTH);
        block.mean.as_mut_array()[lane] = wins / playouts;
        block.rave_mean.as_mut_array()[lane] = wins / playouts;
        block.weight.as_mut_array()[lane] = playouts;
        block.rave_weight.as_mut_array()[lane] = playouts * prior::RAVE_SHARE;
    }

    /// A move's mean reward, unless it is barred.
    pub(super) fn mean(&self, edge: usize) -> Option<f32> {
        Some(self.blocks[edge / WIDTH].mean.to_array()[edge % WIDTH]).filter(|&mean| mean >= 0.0)
    }

    pub(super) fn bar(&mut self, edge: usize) {
        self.blocks[edge / WIDTH].mean.as_mut_array()[edge % WIDTH] = BARRED;
    }

    /// Chooses a move for each of `leaves`, which will get `playouts` each. Every choice counts as a
    /// loss until it is [recorded](Self::record), which steers the next one elsewhere.
    pub(super) fn choose(
        &mut self,
        leaves: u32,
        playouts: u32,
        values: &mut Vec<f32x8>,
        mut take: impl FnMut(usize),
    ) {
        // The bit length stands in for a logarithm, whose last digits differ between systems.
        let urge = EXPLORATION * ((self.totals.playouts + 2).ilog2() as f32).sqrt();
        values.clear();
        values.extend(self.blocks.iter().map(|block| block.values(urge)));
        for remaining in (0..leaves).rev() {
            let edge = place_of_greatest(values);
            take(edge);
            self.send(edge, playouts);
            if remaining > 0 {
                values[edge / WIDTH] = self.blocks[edge / WIDTH].values(urge);
            }
        }
    }

    pub(super) fn send(&mut self, edge: usize, playouts: u32) {
        self.blocks[edge / WIDTH].in_flight.as_mut_array()[edge % WIDTH] += playouts as f32;
    }

    pub(super) fn recall(&mut self, edge: usize, playouts: f32) {
        let in_flight = &mut self.blocks[edge / WIDTH].in_flight.as_mut_array()[edge % WIDTH];
        *in_flight = (*in_flight - playouts).max(0.0);
    }

    /// Takes back `playouts` that began with a move, and earned `reward` in all.
    pub(super) fn record(&mut self, edge: usize, playouts: f32, reward: f32) {
        self.recall(edge, playouts);
        let (block, lane) = (&mut self.blocks[edge / WIDTH], edge % WIDTH);
        let (mean, weight) =
            (&mut block.mean.as_mut_array()[lane], &mut block.weight.as_mut_array()[lane]);
        *weight += playouts;
        *mean += (reward - playouts * *mean) / *weight;
    }

    /// Credits every move with the playouts in which the side to move was the first to make it.
    pub(super) fn record_rave(&mut self, amaf: &Amaf) {
        for (block, seen) in self.blocks.iter_mut().zip(amaf.of(self.position.to_move())) {
            block.rave_weight += seen.playouts;
            block.rave_mean += (seen.reward - seen.playouts * block.rave_mean) / block.rave_weight;
        }
    }
}

#[cfg(test)]
impl Node {
    /// Unless the move is barred: its playouts and their reward, the same for RAVE, and those in flight.
    pub(super) fn sums(&self, edge: usize) -> Option<[f32; 5]> {
        let Block { mean, weight, rave_mean, rave_weight, in_flight } = self.blocks[edge / WIDTH];
        let sums = [weight, weight * mean, rave_weight, rave_weight * rave_mean, in_flight];
        Some(sums.map(|sum| sum.to_array()[edge % WIDTH])).filter(|sums| sums[1] >= -1.0)
    }
}

impl Block {
    /// The mean, blended with RAVE's as Gelly and Silver (2011) do, and raised by UCT's bonus.
    #[inline]
    fn values(&self, urge: f32) -> f32x8 {
        let Self { mean, weight, rave_mean, rave_weight, in_flight } = *self;
        let own = weight + weight * rave_weight * (1.0 / RAVE_EQUIVALENCE);
        let (all, tried) = (own + rave_weight, weight + in_flight * VIRTUAL_LOSS);
        let blended = (own * mean + rave_weight * rave_mean) * weight / (all * tried);
        blended + f32x8::splat(urge) / tried.sqrt()
    }
}

#[inline]
fn place_of_greatest(values: &[f32x8]) -> usize {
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
            assert_eq!(Some(place_of_greatest(&values)), expected);
        });
    }
}
