//! The matrix product, where nearly all the time goes.

use super::vector::{GROUP, Line, Simd};
use crate::number::Number;

/// The innermost loop has this many channels, so that the compiler unrolls it. With more than `MOST_UNROLLED_SUMS` it
/// has one, since the compiler would load the inputs of all at once, and spill the sums to make room.
const UNROLL: usize = 4;
const MOST_UNROLLED_SUMS: usize = 18;

/// Where a matrix lies in memory: a row's group of channels is the line `start + group * stride + row`.
#[derive(Clone, Copy)]
pub(crate) struct Matrix {
    pub start: usize,
    pub stride: usize,
}

impl Matrix {
    #[inline(always)]
    pub(crate) fn at(self, group: usize, row: usize) -> usize {
        self.start + group * self.stride + row
    }
}

/// `output = input * weights`, where the weights' lines are indexed `[output group][input channel]`.
pub(crate) struct Product {
    pub input: Matrix,
    pub output: Matrix,
    pub rows: usize,
    pub input_groups: usize,
    pub output_groups: usize,
    /// Whether the product is added to what the output holds.
    pub adds: bool,
}

/// The part of the output whose sums are in registers, and the weights to fetch meanwhile.
struct Block<'a> {
    row: usize,
    group: usize,
    weights: &'a [Line],
    prefetch: *const Line,
    /// In bytes, for each input channel.
    prefetch_step: usize,
}

#[inline(always)]
pub(super) fn multiply<S: Simd>(simd: S, product: &Product, weights: &[Line], memory: &mut [Line]) {
    let depth = product.input_groups * GROUP;
    // The rows are split evenly, since a block with few sums waits on the latency of its multiply-adds.
    let blocks = product.rows.div_ceil(S::ROWS);
    let (short, longer_blocks) = (product.rows / blocks, product.rows % blocks);
    let widest = (S::SUMS / S::PARTS / (short + usize::from(longer_blocks > 0))).min(4 - S::PARTS);
    let prefetch_step = size_of::<Line>().div_ceil(blocks);

    let mut group = 0;
    while group < product.output_groups {
        let left = product.output_groups - group;
        let width = if left == 4 { widest.min(2) } else { widest.min(left) };
        // Each weight is used for a few rows and comes from far away. So while all blocks work on these
        // weights, each fetches its share of the ones that follow.
        let weights = &weights[group * depth..][..width * depth];
        let mut block =
            Block { row: 0, group, weights, prefetch: weights.as_ptr_range().end, prefetch_step };
        for index in 0..blocks {
            let rows = short + usize::from(index < longer_blocks);
            macro_rules! shapes {
                ($($rows:literal)+) => {
                    match (rows, width) {
                        $(($rows, 1) => multiply_block::<S, $rows, 1>(simd, product, &block, memory),
                        ($rows, 2) => multiply_block::<S, $rows, 2>(simd, product, &block, memory),
                        ($rows, 3) => multiply_block::<S, $rows, 3>(simd, product, &block, memory),)+
                        _ => unreachable!("no block is so large"),
                    }
                };
            }
            shapes!(1 2 3 4 5 6 7 8 9);
            block.row += rows;
            block.prefetch = block.prefetch.wrapping_byte_add(depth * prefetch_step);
        }
        group += width;
    }
}

#[inline(always)]
fn multiply_block<S: Simd, const ROWS: usize, const WIDTH: usize>(
    simd: S,
    product: &Product,
    block: &Block,
    memory: &mut [Line],
) {
    if const { ROWS * WIDTH * S::PARTS > S::SUMS || ROWS > S::ROWS || WIDTH > 4 - S::PARTS } {
        unreachable!("this block does not fit in the registers");
    }
    let depth = product.input_groups * GROUP;
    let zero = simd.splat(0.0);
    let mut sums = [[[zero; 2]; WIDTH]; ROWS];
    let mut prefetch = block.prefetch;
    let unroll = const { if ROWS * WIDTH * S::PARTS > MOST_UNROLLED_SUMS { 1 } else { UNROLL } };
    for input_group in 0..product.input_groups {
        let inputs = &memory[product.input.at(input_group, block.row)..][..ROWS];
        let mut panels = [&block.weights[..0]; WIDTH];
        for group in 0..WIDTH {
            panels[group] = &block.weights[group * depth + input_group * GROUP..][..GROUP];
        }
        for run in 0..GROUP / unroll {
            for offset in 0..unroll {
                let channel = run * unroll + offset;
                let mut weights = [[zero; 2]; WIDTH];
                for group in 0..WIDTH {
                    simd.prefetch(prefetch.wrapping_add(group * depth));
                    for part in 0..S::PARTS {
                        weights[group][part] = simd.load(&panels[group][channel], part);
                    }
                }
                prefetch = prefetch.wrapping_byte_add(block.prefetch_step);
                for row in 0..ROWS {
                    let input = simd.splat(inputs[row].0[channel]);
                    for group in 0..WIDTH {
                        for part in 0..S::PARTS {
                            sums[row][group][part] =
                                input.fma(weights[group][part], sums[row][group][part]);
                        }
                    }
                }
            }
        }
    }
    for group in 0..WIDTH {
        let outputs = &mut memory[product.output.at(block.group + group, block.row)..][..ROWS];
        for row in 0..ROWS {
            for part in 0..S::PARTS {
                let sum = sums[row][group][part];
                let sum = if product.adds { simd.load(&outputs[row], part) + sum } else { sum };
                simd.store(&mut outputs[row], part, sum);
            }
        }
    }
}
