//! A batch's tensors in one stack of memory, and the convolutions between them.

use super::{
    layout::Layout,
    memory::Buffer,
    pack::{Conv, IDENTITY, Weights, thirds},
};
use crate::{
    kernels::{GROUP, GroupNorm, Kernels, Line, Matrix, Product, Rows},
    winograd::NODES,
};

/// A 1x1 convolution takes this many rows at a time, so that they stay in the cache for all its outputs.
const POINTWISE_ROWS: usize = 54;

/// Activations on the stack, indexed `[group][row]`. A row is a point of a board, or a whole board.
#[derive(Clone, Copy)]
pub(super) struct Tensor {
    pub start: usize,
    pub groups: usize,
    pub rows: usize,
}

impl Tensor {
    pub(super) fn at(self, group: usize, row: usize) -> usize {
        self.start + group * self.rows + row
    }

    pub(super) fn end(self) -> usize {
        self.at(self.groups, 0)
    }

    fn rows_from(self, row: usize) -> Matrix {
        Matrix { start: self.start + row, stride: self.rows }
    }
}

/// What a session keeps between batches.
pub(super) struct Scratch {
    pub memory: Buffer,
    rows: Box<Rows>,
    /// For weights that are transformed as they are needed.
    weights: Vec<Line>,
}

impl Scratch {
    pub(super) fn new() -> Self {
        Self { memory: Buffer::default(), rows: Box::new(Rows::ZERO), weights: Vec::new() }
    }
}

/// One batch on its way through the network.
pub(super) struct Pass<'a> {
    pub kernels: Kernels,
    pub layout: &'a Layout,
    pub transformed: &'a [Line],
    pub scratch: &'a mut Scratch,
    /// Where the stack's free memory starts.
    pub top: usize,
}

impl Pass<'_> {
    /// Puts a tensor on the stack. It holds any old values.
    pub(super) fn push(&mut self, groups: usize, rows: usize) -> Tensor {
        let tensor = self.temporary(groups, rows);
        self.top = tensor.end();
        tensor
    }

    /// A tensor that lasts until the next one is made.
    pub(super) fn temporary(&mut self, groups: usize, rows: usize) -> Tensor {
        let (tensor, memory) = (Tensor { start: self.top, groups, rows }, &mut self.scratch.memory);
        if tensor.end() > memory.len() {
            let mut larger = Buffer::new(tensor.end());
            larger[..self.top].copy_from_slice(&memory[..self.top]);
            *memory = larger;
        }
        tensor
    }

    /// Pushes `conv(norm(input))`. An empty norm changes nothing.
    pub(super) fn conv(&mut self, norm: &[GroupNorm], conv: &Conv, input: Tensor) -> Tensor {
        let output = self.push(conv.output_groups, input.rows);
        self.conv_into(norm, conv, input, output, false);
        output
    }

    /// Writes `conv(norm(input))` to `output`, or adds it to what is there.
    pub(super) fn conv_into(
        &mut self,
        norm: &[GroupNorm],
        conv: &Conv,
        input: Tensor,
        output: Tensor,
        adds: bool,
    ) {
        match &conv.weights {
            Weights::Pointwise(weights) => self.pointwise(norm, conv, weights, input, output, adds),
            _ => self.winograd(norm, conv, input, output, adds),
        }
    }

    /// Normalises as many rows as `output` has room for, from `first_row` on. `output` is the later of the two.
    pub(super) fn normalise(
        &mut self,
        norm: &[GroupNorm],
        input: Tensor,
        first_row: usize,
        output: Tensor,
    ) {
        let (before, after) = self.scratch.memory.split_at_mut(output.start);
        for (group, (norm, output)) in norm.iter().zip(after.chunks_mut(output.rows)).enumerate() {
            self.kernels.normalise(norm, &before[input.at(group, first_row)..], output);
        }
    }

    fn pointwise(
        &mut self,
        norm: &[GroupNorm],
        conv: &Conv,
        weights: &[Line],
        input: Tensor,
        output: Tensor,
        adds: bool,
    ) {
        let Conv { input_groups, output_groups, .. } = *conv;
        for row in (0..input.rows).step_by(POINTWISE_ROWS) {
            let rows = POINTWISE_ROWS.min(input.rows - row);
            let input = if norm.is_empty() {
                input.rows_from(row)
            } else {
                let normalised = self.temporary(input_groups, rows);
                self.normalise(norm, input, row, normalised);
                normalised.rows_from(0)
            };
            let product = Product {
                input,
                output: output.rows_from(row),
                rows,
                input_groups,
                output_groups,
                adds,
            };
            self.kernels.multiply(&product, weights, &mut self.scratch.memory);
        }
    }

    fn winograd(
        &mut self,
        norm: &[GroupNorm],
        conv: &Conv,
        input: Tensor,
        output: Tensor,
        adds: bool,
    ) {
        let (layout, kernels, area) = (self.layout, self.kernels, self.area());
        let nodes = self.temporary(conv.input_groups.max(conv.output_groups), layout.stride);
        let Scratch { memory, rows, weights } = &mut *self.scratch;
        let (stack, nodes) = memory.split_at_mut(nodes.start);
        for group in 0..conv.input_groups {
            let (norm, nodes) = (
                norm.get(group).unwrap_or(&IDENTITY),
                &mut nodes[group * layout.stride + layout.shift..],
            );
            for (board, points) in
                stack[input.at(group, 0)..][..input.rows].chunks(area).enumerate()
            {
                kernels.transform_input(&layout.tiles(board), norm, points, nodes, rows);
            }
        }
        self::products(kernels, layout, conv, self.transformed, weights, nodes);
        for group in 0..conv.output_groups {
            let nodes = &nodes[group * layout.stride..];
            for (board, points) in
                stack[output.at(group, 0)..][..output.rows].chunks_mut(area).enumerate()
            {
                kernels.transform_output(&layout.tiles(board), adds, nodes, points, rows);
            }
        }
    }
}

/// Multiplies each pair of nodes by its weights, in place.
fn products(
    kernels: Kernels,
    layout: &Layout,
    conv: &Conv,
    transformed: &[Line],
    room: &mut Vec<Line>,
    nodes: &mut [Line],
) {
    let (matrix, depth) = (conv.matrix(), conv.input_groups * GROUP);
    let mut row_node = None;
    for pair in &layout.pairs {
        let [i, j] = pair.nodes;
        let mut product = Product {
            input: Matrix { start: layout.shift + pair.rows.start, stride: layout.stride },
            output: Matrix { start: pair.rows.start, stride: layout.stride },
            rows: pair.rows.len(),
            input_groups: conv.input_groups,
            output_groups: conv.output_groups,
            adds: false,
        };
        match &conv.weights {
            Weights::Transformed(start) => {
                kernels.multiply(&product, &transformed[start + (i * NODES + j) * matrix..], nodes)
            }
            Weights::Taps(taps) | Weights::Pointwise(taps) => {
                const WIDTH: usize = 2;
                room.resize(room.len().max(3 * matrix + WIDTH * depth), Line::ZERO);
                let (row, panel) = room.split_at_mut(3 * matrix);
                if row_node.replace(i) != Some(i) {
                    kernels.transform_weights(i, thirds(taps), row);
                }
                for group in (0..conv.output_groups).step_by(WIDTH) {
                    product.output_groups = WIDTH.min(conv.output_groups - group);
                    let panel = &mut panel[..product.output_groups * depth];
                    kernels.transform_weights(
                        j,
                        thirds(row).map(|tap| &tap[group * depth..]),
                        panel,
                    );
                    kernels.multiply(&product, panel, nodes);
                    product.output.start += WIDTH * layout.stride;
                }
            }
        }
    }
}
