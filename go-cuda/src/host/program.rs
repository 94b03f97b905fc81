//! Turns a network into the kernel's steps and weights. It follows go-net's plain code layer by layer.

use std::array::from_fn;

use go_core::Size;
use go_net::model::{Block, Conv, Middle, Model, Norm, PoolingBias};
use go_net::{Features, Network};
use go_net_math::math::Activation;
use go_net_math::winograd::{self, NODES};

use crate::device::network::{
    Kind, Launch, PANEL, Quad, ROWS, Rows, Step, Tensor, boards_in_block,
};

/// It serves every size of board.
#[derive(Default)]
pub struct Program {
    pub steps: Vec<Step>,
    pub weights: Vec<Quad>,
    /// The groups of memory that a block needs.
    pub memory: u32,
    /// Tensors lie on a stack, which ends here.
    top: u32,
}

/// A convolution's input: a tensor, after the norm that comes first, and in Winograd's form if it is 3x3.
#[derive(Clone, Copy)]
struct Input(Tensor);

impl Program {
    pub fn new(network: &Network) -> Self {
        let mut program = Self::default();
        program.model(network.model());
        program
    }

    /// A launch without boards, which may have so many `blocks`.
    pub fn launch(&self, blocks: u32) -> Launch {
        Launch {
            side: 0,
            boards: 0,
            blocks,
            steps: self.steps.len() as u32,
            weights: self.weights.len() as u32,
            memory: self.memory,
        }
    }

    fn model(&mut self, model: &Model) {
        let first = &model.spatial_input;
        let trunk = self.push(Rows::Points, first.outputs);
        self.step(Kind::FirstLayer { side: first.side as u32 }, trunk, trunk);
        first.weights.chunks(first.outputs).for_each(|row| self.weights.extend(quads(row)));
        let globals = self.push(Rows::Boards, Features::GLOBAL);
        self.step(Kind::Globals, globals, globals);
        let bias = self.conv(None, &model.global_input, globals);
        self.step(Kind::AddBias, bias, trunk);

        self.blocks(&model.blocks, trunk);
        let trunk = self.norm(&model.trunk_norm, trunk);

        let (head, top) = (&model.policy, self.top);
        let (first, pooled) = self.pooling_bias(None, &head.first, trunk);
        let points = self.conv(Some(&head.norm), &head.points, first);
        self.step(Kind::Plane { plane: 0 }, points, points);
        let hidden = head.pass_hidden.as_ref().map(|hidden| self.dense(hidden, pooled, 3));
        let pass = self.product(
            &head.pass,
            Input(hidden.unwrap_or(pooled)),
            if hidden.is_some() { 1 } else { 3 },
            None,
        );
        self.step(Kind::Scalars { first: 0, count: 1 }, pass, pass);
        self.top = top;

        let head = &model.value;
        let first = self.conv(None, &head.first, trunk);
        let first = self.norm(&head.norm, first);
        let pooled = self.pool(first, true);
        let hidden = self.dense(&head.hidden, pooled, 3);
        // Version 8 has only four other numbers, and the padding gives the zeros that follow them.
        for (layer, first, count) in [(&head.value, 1, 3), (&head.misc, 4, 6)] {
            let numbers = self.dense(layer, hidden, 1);
            self.step(Kind::Scalars { first, count }, numbers, numbers);
        }
        let ownership = self.conv(None, &head.ownership, first);
        self.step(Kind::Plane { plane: 1 }, ownership, ownership);
    }

    fn blocks(&mut self, blocks: &[Block], trunk: Tensor) {
        for block in blocks {
            let (top, norm) = (self.top, Some(&block.norm));
            let middle = match &block.middle {
                Middle::Ordinary(first) => self.conv(norm, first, trunk),
                Middle::Pooling(layers) => self.pooling_bias(norm, layers, trunk).0,
                Middle::Nested(first, inner) => {
                    let narrow = self.conv(norm, first, trunk);
                    self.blocks(inner, narrow);
                    narrow
                }
            };
            let input = self.input(Some(&block.last_norm), &block.last, middle);
            self.product(&block.last, input, 1, Some(trunk));
            self.top = top;
        }
    }

    /// Returns the biased regular channels, and the pooled ones.
    fn pooling_bias(
        &mut self,
        norm: Option<&Norm>,
        layers: &PoolingBias,
        input: Tensor,
    ) -> (Tensor, Tensor) {
        let input = self.input(norm, &layers.regular, input);
        let regular = self.product(&layers.regular, input, 1, None);
        let to_pool = self.product(&layers.pooled, input, 1, None);
        let to_pool = self.norm(&layers.norm, to_pool);
        let pooled = self.pool(to_pool, false);
        let bias = self.product(&layers.to_bias, Input(pooled), 3, None);
        self.step(Kind::AddBias, bias, regular);
        (regular, pooled)
    }

    fn pool(&mut self, input: Tensor, for_value: bool) -> Tensor {
        let output = self.push(Rows::Boards, 3 * 4 * input.quads as usize);
        self.step(Kind::Pool { for_value }, input, output);
        output
    }

    fn dense(&mut self, (layer, bias): &(Conv, Norm), input: Tensor, parts: usize) -> Tensor {
        let sums = self.product(layer, Input(input), parts, None);
        self.norm(bias, sums)
    }

    fn conv(&mut self, norm: Option<&Norm>, layer: &Conv, input: Tensor) -> Tensor {
        let input = self.input(norm, layer, input);
        self.product(layer, input, 1, None)
    }

    fn norm(&mut self, norm: &Norm, input: Tensor) -> Tensor {
        let output = self.push(input.rows, norm.scale.len());
        self.step(Kind::Norm { activation: norm.activation }, input, output);
        self.norm_weights(&norm.scale, &norm.bias);
        output
    }

    fn norm_weights(&mut self, scale: &[f32], bias: &[f32]) {
        self.weights.extend(quads(scale).zip(quads(bias)).flat_map(<[Quad; 2]>::from));
    }

    /// A norm with a ReLU goes into the transform, which saves a pass over the memory.
    fn input(&mut self, norm: Option<&Norm>, layer: &Conv, input: Tensor) -> Input {
        let fused = norm.filter(|norm| layer.side == 3 && norm.activation == Activation::Relu);
        let input = norm.filter(|_| fused.is_none()).map_or(input, |norm| self.norm(norm, input));
        if layer.side == 1 {
            return Input(input);
        }
        let output = self.push(Rows::Nodes, layer.inputs);
        let floor = fused.map_or(f32::NEG_INFINITY, |_| 0.0);
        self.step(Kind::TransformInput { floor }, input, output);
        match fused {
            Some(norm) => self.norm_weights(&norm.scale, &norm.bias),
            None => self.norm_weights(&vec![1.0; layer.inputs], &vec![0.0; layer.inputs]),
        }
        Input(output)
    }

    /// Applies `layer` to an input in so many equal `parts`, each padded. It adds the result to `sums`, if
    /// there are any.
    fn product(
        &mut self,
        layer: &Conv,
        Input(input): Input,
        parts: usize,
        sums: Option<Tensor>,
    ) -> Tensor {
        let rows = if input.rows == Rows::Boards { Rows::Boards } else { Rows::Points };
        let (output, adds) =
            (sums.unwrap_or_else(|| self.push(rows, layer.outputs)), sums.is_some());
        if layer.side == 1 {
            self.step(Kind::Product { adds }, input, output);
            self.matrix(layer, parts, |pair| layer.weights[pair]);
            return output;
        }
        let (top, pairs) = (self.top, layer.inputs * layer.outputs);
        let products = self.push(Rows::Nodes, layer.outputs);
        self.step(Kind::Product { adds: false }, input, products);
        for node in 0..NODES * NODES {
            self.matrix(layer, parts, |pair| {
                let column =
                    |x: usize| [0, 1, 2].map(|y| layer.weights[(3 * y + x) * pairs + pair]);
                let row = [0, 1, 2].map(|x| winograd::weight(node / NODES, column(x)));
                winograd::weight(node % NODES, row)
            });
        }
        self.step(Kind::TransformOutput { adds }, products, output);
        self.top = top;
        output
    }

    /// Adds a matrix as [`PANEL`] says. `weight` takes `input * outputs + output`.
    fn matrix(&mut self, layer: &Conv, parts: usize, weight: impl Fn(usize) -> f32) {
        let part = layer.inputs / parts;
        for panel in 0..layer.outputs.div_ceil(8 * PANEL) {
            for channel in 0..parts * padded(part) {
                let (start, within) = (channel / padded(part) * part, channel % padded(part));
                let at = |output: usize| match within < part && output < layer.outputs {
                    true => weight((start + within) * layer.outputs + output),
                    false => 0.0,
                };
                for half in 0..2 {
                    let first_outputs =
                        (0..PANEL).map(|thread| 8 * (panel * PANEL + thread) + 4 * half);
                    self.weights
                        .extend(first_outputs.map(|first| Quad(from_fn(|i| at(first + i)))));
                }
            }
        }
    }

    /// The step's weights are those that are added next.
    fn step(&mut self, kind: Kind, input: Tensor, output: Tensor) {
        self.steps.push(Step { kind, weights: self.weights.len() as u32, input, output });
    }

    /// A new tensor, with room for the rows of any size of board.
    fn push(&mut self, rows: Rows, channels: usize) -> Tensor {
        let shapes = (Size::MIN.get()..=Size::MAX.get())
            .map(|side| rows.shape(side, boards_in_block(side) as u32));
        let most_rows = shapes.fold(0, |most, (matrices, rows)| most.max(matrices * rows));
        let tensor = Tensor { start: self.top, quads: padded(channels) as u32 / 4, rows };
        self.top += most_rows / ROWS * tensor.quads;
        self.memory = self.memory.max(self.top);
        tensor
    }
}

fn padded(channels: usize) -> usize {
    channels.next_multiple_of(8)
}

fn quads(channels: &[f32]) -> impl Iterator<Item = Quad> {
    let at = |index| channels.get(index).copied().unwrap_or(0.0);
    (0..padded(channels.len())).step_by(4).map(move |first| Quad(from_fn(|i| at(first + i))))
}
