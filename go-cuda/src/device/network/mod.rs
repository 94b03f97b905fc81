//! The network kernel: a block takes a few boards through every layer, so a batch needs one launch.
//!
//! The host turns a network into [`Step`]s. Each step is one phase, whose items the threads share. Every sum is
//! made by one thread, in the order of go-net's plain code, which is why the bits are the CPU's.

mod layers;
mod memory;
mod product;
mod transform;

use core::cell::Cell;

use go_net_math::math::Activation;
use go_net_math::winograd::{NODES, Tiling};

pub use memory::{Group, Quad, QuadThreads, ROWS, Tensor};
pub use product::PANEL;

/// The threads in a block. Each needs 168 registers to spill none, so a multiprocessor holds three blocks.
pub const BLOCK_THREADS: u32 = 128;

/// A block takes boards until it has this many of Winograd's tiles, which then share each weight that it loads.
const TILES: usize = 16;

/// A position's input: its global features as the bits of `f32`, padded with zeros, and then a word for each
/// point, with feature `i` in bit `i`.
pub const GLOBAL_WORDS: usize = 24;
pub const SPATIAL_FEATURES: usize = 22;

/// A position's output: the pass, the three outcomes and six other numbers, and then the policy and the
/// ownership of each point.
pub const SCALAR_OUTPUTS: usize = 10;

#[inline(always)]
pub fn input_words(side: usize) -> usize {
    GLOBAL_WORDS + side * side
}

#[inline(always)]
pub fn output_numbers(side: usize) -> usize {
    SCALAR_OUTPUTS + 2 * side * side
}

/// How many boards a block takes at once.
#[inline(always)]
pub fn boards_in_block(side: usize) -> usize {
    TILES.div_ceil(Tiling::new(side).tiles.pow(2))
}

/// What a tensor has a row for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Rows {
    Boards,
    Points,
    /// Each tile, once for each pair of Winograd's nodes.
    Nodes,
}

impl Rows {
    /// For so many `boards`: the matrices that a product takes, and the rows that each multiplies.
    #[inline(always)]
    pub fn shape(self, side: usize, boards: u32) -> (u32, u32) {
        let (matrices, for_each_board) = match self {
            Self::Boards => (1, 1),
            Self::Points => (1, side * side),
            Self::Nodes => (NODES * NODES, Tiling::new(side).tiles.pow(2)),
        };
        (matrices as u32, (boards * for_each_board as u32).next_multiple_of(ROWS))
    }
}

/// One phase. `weights` counts quads from the start of the network's. Those of a norm are a quad of scales and
/// a quad of biases for each quad of channels.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Step {
    pub kind: Kind,
    pub weights: u32,
    pub input: Tensor,
    pub output: Tensor,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum Kind {
    /// Copies the global features.
    Globals,
    /// Convolves the spatial features with a filter of this side, indexed `[y][x][feature][output quad]`.
    FirstLayer {
        side: u32,
    },
    Norm {
        activation: Activation,
    },
    /// A norm, whose results are raised to `floor`, and then Winograd's transform.
    TransformInput {
        floor: f32,
    },
    Product {
        adds: bool,
    },
    TransformOutput {
        adds: bool,
    },
    /// Adds each board's row to all of its points.
    AddBias,
    Pool {
        for_value: bool,
    },
    /// Copies each board's first `count` channels to the scalar outputs from `first` on.
    Scalars {
        first: u32,
        count: u32,
    },
    /// Copies each point's first channel to the policy, which is plane 0, or to the ownership.
    Plane {
        plane: u32,
    },
}

/// What a launch evaluates.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Launch {
    pub side: u32,
    pub boards: u32,
    pub blocks: u32,
    pub steps: u32,
    /// The quads of all the weights, and the groups of one block's memory.
    pub weights: u32,
    pub memory: u32,
}

impl Launch {
    /// The same for so many `boards`, with no more blocks than they need.
    pub fn of(self, side: usize, boards: usize) -> Self {
        let blocks = self.blocks.min(boards.div_ceil(boards_in_block(side)) as u32);
        Self { side: side as u32, boards: boards as u32, blocks, ..self }
    }
}

/// A launch with its memory, as one block sees it.
#[derive(Debug)]
pub struct Work<'a> {
    pub launch: Launch,
    pub steps: &'a [Step],
    pub weights: &'a [Quad],
    /// The block's own. It may start with any bytes.
    pub memory: &'a [Group],
    pub inputs: &'a [u32],
    pub outputs: &'a [Cell<f32>],
}

/// The part of block number `block`: evaluates its share of the boards.
#[inline(always)]
pub fn evaluate(threads: &impl QuadThreads, work: &Work<'_>, block: u32) {
    let side = work.launch.side as usize;
    let most = boards_in_block(side) as u32;
    let mut first = block * most;
    while first < work.launch.boards {
        let boards = most.min(work.launch.boards - first);
        let pass = Pass { threads, work, side: side as u32, first, boards };
        for step in work.steps {
            pass.take(step);
        }
        first += work.launch.blocks * most;
    }
}

/// Some boards on their way through the network.
struct Pass<'a, T> {
    threads: &'a T,
    work: &'a Work<'a>,
    side: u32,
    first: u32,
    boards: u32,
}

impl<T: QuadThreads> Pass<'_, T> {
    #[inline(always)]
    fn take(&self, step: &Step) {
        match step.kind {
            Kind::Globals => self.globals(step),
            Kind::FirstLayer { side } => self.first_layer(step, side),
            Kind::Norm { activation } => self.norm(step, activation),
            Kind::TransformInput { floor } => self.transform_input(step, floor),
            Kind::Product { adds } => self.product(step, adds),
            Kind::TransformOutput { adds } => self.transform_output(step, adds),
            Kind::AddBias => self.add_bias(step),
            Kind::Pool { for_value } => self.pool(step, for_value),
            Kind::Scalars { first, count } => self.scalars(step, first, count),
            Kind::Plane { plane } => self.plane(step, plane),
        }
    }

    #[inline(always)]
    fn area(&self) -> u32 {
        self.side * self.side
    }

    /// A phase that calls `work(outer, inner)` for every pair below the two counts. Neighbouring threads get
    /// neighbouring values of `inner`.
    #[inline(always)]
    fn each_item(&self, outers: u32, inners: u32, work: impl Fn(u32, u32)) {
        self.threads.each(
            #[inline(always)]
            |thread| {
                let mut item = thread as u32;
                while item < outers * inners {
                    work(item / inners, item % inners);
                    item += BLOCK_THREADS;
                }
            },
        );
    }
}

/// An array with `$body` for each of the indices. It is unrolled here, since an array stays in registers only
/// if all of its indices are constants.
macro_rules! unroll {
    ($index:ident in [$($value:literal)*] => $body:expr) => {
        [$({
            let $index: usize = $value;
            $body
        }),*]
    };
}
use unroll;
