//! Takes a batch through a network's layers. [`crate::plain`] is its twin.

use super::{
    conv::{Pass, Scratch, Tensor},
    layout::Layout,
    pack::{Block, Conv, Middle, Norm, Packed, PolicyHead, PoolingBias, ValueHead, line},
    sparse::SparseInput,
};
use crate::{
    Features, RawOutput,
    kernels::{GROUP, GroupNorm, Kernels, Line},
    model::SizeFactors,
    winograd::Tiling,
};

/// A batch is split into passes of at most about this many tiles, which bounds the memory. More gain nothing.
const MOST_TILES: usize = 72;
const MOST_BOARDS: usize = 16;

/// One thread's memory for running one network.
pub(crate) struct Runner {
    kernels: Kernels,
    scratch: Scratch,
    sparse: SparseInput,
    /// One for each number of boards that has been seen on the present board size.
    layouts: Vec<Layout>,
}

impl Runner {
    pub(crate) fn new(kernels: Kernels) -> Self {
        Self {
            kernels,
            scratch: Scratch::new(),
            sparse: SparseInput::default(),
            layouts: Vec::new(),
        }
    }

    pub(crate) fn kernels(&self) -> Kernels {
        self.kernels
    }

    pub(crate) fn run(
        &mut self,
        network: &Packed,
        side: usize,
        inputs: &[Features],
        outputs: &mut [RawOutput],
    ) {
        let most = (MOST_TILES / Tiling::new(side).tiles.pow(2)).min(MOST_BOARDS);
        let boards = inputs.len().div_ceil(inputs.len().div_ceil(most).max(1)).max(1);
        self.layouts.retain(|layout| layout.tiling.side == side);
        for (inputs, outputs) in inputs.chunks(boards).zip(outputs.chunks_mut(boards)) {
            let known = self.layouts.iter().position(|layout| layout.boards == inputs.len());
            let index = known.unwrap_or_else(|| {
                self.layouts.push(Layout::new(side, inputs.len()));
                self.layouts.len() - 1
            });
            let mut pass = Pass {
                kernels: self.kernels,
                layout: &self.layouts[index],
                transformed: network.transformed.as_deref().unwrap_or_default(),
                scratch: &mut self.scratch,
                top: 0,
            };
            let trunk = pass.first_layers(network, &mut self.sparse, inputs);
            pass.blocks(&network.blocks, trunk);
            let trunk = pass.normalised(&network.trunk_norm, trunk);
            pass.policy_head(&network.policy, trunk, outputs);
            pass.value_head(&network.value, trunk, outputs);
        }
    }
}

impl Pass<'_> {
    pub(super) fn area(&self) -> usize {
        self.layout.tiling.side.pow(2)
    }

    fn first_layers(
        &mut self,
        network: &Packed,
        sparse: &mut SparseInput,
        inputs: &[Features],
    ) -> Tensor {
        let (layer, side) = (&network.spatial_input, self.layout.tiling.side);
        let trunk = self.push(layer.groups, inputs.len() * self.area());
        let global = self.push(network.global_input.input_groups, inputs.len());
        for (board, input) in inputs.iter().enumerate() {
            let output = &mut self.scratch.memory[trunk.at(0, board * side * side)..];
            sparse.convolve(self.kernels, layer, side, &input.spatial, output, trunk.rows);
            for (group, features) in input.global.chunks(GROUP).enumerate() {
                self.scratch.memory[global.at(group, board)] = line(features);
            }
        }
        self.add_bias(&network.global_input, global, trunk);
        self.top = trunk.end();
        trunk
    }

    fn blocks(&mut self, blocks: &[Block], trunk: Tensor) {
        for block in blocks {
            let middle = match &block.middle {
                Middle::Pooling(layers) => self.pooling_bias(&block.norm, layers, trunk).0,
                Middle::Nested(first, inner) => {
                    let middle = self.conv(&block.norm, first, trunk);
                    self.blocks(inner, middle);
                    middle
                }
            };
            self.top = middle.end();
            self.conv_into(&block.last_norm, &block.last, middle, trunk, true);
            self.top = middle.start;
        }
    }

    /// Pushes the biased regular channels, and the pooled ones.
    fn pooling_bias(
        &mut self,
        norm: &[GroupNorm],
        layers: &PoolingBias,
        input: Tensor,
    ) -> (Tensor, Tensor) {
        let both = self.conv(norm, &layers.both, input);
        let regular = Tensor { groups: layers.to_bias.output_groups, ..both };
        let to_pool = Tensor { start: regular.end(), groups: layers.norm.len(), ..both };
        let to_pool = self.normalised(&layers.norm, to_pool);
        let pooled = self.pool(to_pool, false);
        self.add_bias(&layers.to_bias, pooled, regular);
        (regular, pooled)
    }

    fn policy_head(&mut self, head: &PolicyHead, trunk: Tensor, outputs: &mut [RawOutput]) {
        let (first, pooled) = self.pooling_bias(&[], &head.first, trunk);
        let points = self.conv(&head.norm, &head.points, first);
        let hidden = head.pass_hidden.as_ref().map_or(pooled, |hidden| self.dense(hidden, pooled));
        let pass = self.conv(&[], &head.pass, hidden);
        for (board, output) in outputs.iter_mut().enumerate() {
            self.first_channel(points, board, &mut output.policy);
            output.policy.push(self.scratch.memory[pass.at(0, board)].0[0]);
        }
        self.top = first.start;
    }

    fn value_head(&mut self, head: &ValueHead, trunk: Tensor, outputs: &mut [RawOutput]) {
        let first = self.conv(&[], &head.first, trunk);
        let first = self.normalised(&head.norm, first);
        let pooled = self.pool(first, true);
        let hidden = self.dense(&head.hidden, pooled);
        let (value, misc) = (self.dense(&head.value, hidden), self.dense(&head.misc, hidden));
        let ownership = self.conv(&[], &head.ownership, first);
        for (board, output) in outputs.iter_mut().enumerate() {
            output.value.copy_from_slice(&self.scratch.memory[value.at(0, board)].0[..3]);
            output.misc.copy_from_slice(&self.scratch.memory[misc.at(0, board)].0[..6]);
            self.first_channel(ownership, board, &mut output.ownership);
        }
    }

    fn normalised(&mut self, norm: &Norm, input: Tensor) -> Tensor {
        let output = self.push(input.groups, input.rows);
        self.normalise(norm, input, 0, output);
        output
    }

    fn dense(&mut self, (layer, bias): &(Conv, Norm), input: Tensor) -> Tensor {
        let sums = self.conv(&[], layer, input);
        self.normalised(bias, sums)
    }

    /// Adds `layer(input)`, which has a row for each board, to all of that board's points.
    fn add_bias(&mut self, layer: &Conv, input: Tensor, points: Tensor) {
        let (bias, area) = (self.conv(&[], layer, input), self.area());
        let (before, terms) = self.scratch.memory.split_at_mut(bias.start);
        for (board, term) in before[points.start..points.end()].chunks_mut(area).zip(terms) {
            self.kernels.add(term, board);
        }
    }

    /// Pushes three numbers for each channel of each board: see [`SizeFactors`].
    fn pool(&mut self, input: Tensor, for_value: bool) -> Tensor {
        let (area, factors) = (self.area(), SizeFactors::new(self.layout.tiling.side));
        let (pooled, third) =
            (self.push(3 * input.groups, self.layout.boards), input.groups * self.layout.boards);
        let (before, after) = self.scratch.memory.split_at_mut(pooled.start);
        for (index, board) in before[input.start..input.end()].chunks(area).enumerate() {
            let (mut sum, mut max) = (Line::ZERO, Line::ZERO);
            self.kernels.pool(board, &mut sum, &mut max);
            let mean = sum.0.map(|sum| sum / area as f32);
            let scaled = |factor: f32| Line(mean.map(|mean| mean * factor));
            after[index] = Line(mean);
            after[third + index] = scaled(factors.linear);
            after[2 * third + index] = if for_value { scaled(factors.quadratic) } else { max };
        }
        pooled
    }

    fn first_channel(&self, points: Tensor, board: usize, output: &mut Vec<f32>) {
        let lines = &self.scratch.memory[points.at(0, board * self.area())..][..self.area()];
        output.clear();
        output.extend(lines.iter().map(|line| line.0[0]));
    }
}
