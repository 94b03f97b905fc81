//! How a block's tensors lie in its memory.

use core::cell::Cell;

use super::{Pass, Rows, unroll};
use crate::device::Threads;

/// The rows that a thread multiplies at once.
pub const ROWS: u32 = 8;

/// Four channels, which a GPU loads with one instruction.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub struct Quad<T = f32>(pub [T; 4]);

/// A block of threads that runs a network. A compiler moves cells one at a time, so a GPU overrides these.
pub trait QuadThreads: Threads {
    #[inline(always)]
    fn load(&self, quad: &Quad<Cell<f32>>) -> [f32; 4] {
        unroll!(i in [0 1 2 3] => quad.0[i].get())
    }

    #[inline(always)]
    fn store(&self, quad: &Quad<Cell<f32>>, values: [f32; 4]) {
        unroll!(i in [0 1 2 3] => quad.0[i].set(values[i]));
    }
}

/// One quad of channels in each of eight rows.
pub type Group = [Quad<Cell<f32>>; ROWS as usize];

/// Rows of channels, in groups that are indexed `[row / ROWS][quad][matrix]`. Only Winograd's nodes have more than
/// one matrix. A product and a transform then find all that they need at constant offsets.
///
/// The channels are padded with zeros to an even number of quads. The rows that pad the last group may hold
/// anything, since no step mixes them with others.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Tensor {
    /// Its first group in the block's memory.
    pub start: u32,
    /// The quads in a row.
    pub quads: u32,
    pub rows: Rows,
}

impl Tensor {
    #[inline(always)]
    pub(super) fn group(self, matrices: u32, group: u32, quad: u32) -> u32 {
        self.start + (group * self.quads + quad) * matrices
    }
}

impl<T> Pass<'_, T> {
    #[inline(always)]
    pub(super) fn quad(&self, tensor: Tensor, row: u32, quad: u32) -> &Quad<Cell<f32>> {
        &self.work.memory[tensor.group(1, row / ROWS, quad) as usize][(row % ROWS) as usize]
    }

    #[inline(always)]
    pub(super) fn number(&self, tensor: Tensor, row: u32, channel: u32) -> &Cell<f32> {
        &self.quad(tensor, row, channel / 4).0[channel as usize % 4]
    }
}

#[inline(always)]
pub(super) fn sum(one: [f32; 4], other: [f32; 4]) -> [f32; 4] {
    unroll!(i in [0 1 2 3] => one[i] + other[i])
}
