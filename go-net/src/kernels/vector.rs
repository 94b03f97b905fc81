//! The vector trait that the kernels are written over, and the unit of memory that they work on.

use crate::number::Number;

/// Channels are padded to groups of this many.
pub(crate) const GROUP: usize = 16;

/// A group of channels at one point: a cache line, and one or two vectors.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Line(pub [f32; GROUP]);

impl Line {
    pub(crate) const ZERO: Self = Self([0.0; GROUP]);
}

/// An instruction set. A value of the type proves that the CPU has it.
pub(super) trait Simd: Copy {
    type Vector: Number;
    /// How many vectors a line holds: 1 or 2.
    const PARTS: usize;
    /// How many sums a matrix product can keep in registers.
    const SUMS: usize;
    /// The most rows that it works on at once.
    const ROWS: usize;

    fn splat(self, value: f32) -> Self::Vector;
    fn load(self, line: &Line, part: usize) -> Self::Vector;
    fn store(self, line: &mut Line, part: usize, vector: Self::Vector);

    /// Asks for memory that will be read soon. Any address will do.
    #[inline(always)]
    fn prefetch(self, _address: *const Line) {}
}
