//! A model's weights in the form that the kernels read, which is the same for every instruction set.

use super::memory::Buffer;
use crate::{
    kernels::{GROUP, GroupNorm, Kernels, Line},
    model::{self, Activation, Model},
    winograd::NODES,
};

/// Transformed weights are 49/9 as large as a 3x3 filter's. They are kept if they take no more than the
/// model's own weights and this much. Larger networks transform each as it is needed, to the same bits.
const TRANSFORMED_ALLOWANCE: usize = 56 << 20;

pub(crate) struct Packed {
    pub(super) spatial_input: FirstLayer,
    pub(super) global_input: Conv,
    pub(super) blocks: Vec<Block>,
    pub(super) trunk_norm: Norm,
    pub(super) policy: PolicyHead,
    pub(super) value: ValueHead,
    /// The transformed weights of all 3x3 convolutions in the order of their use, if they are kept.
    pub(super) transformed: Option<Buffer>,
}

pub(super) struct FirstLayer {
    pub side: usize,
    pub groups: usize,
    /// Indexed `[y][x][feature][output group]`.
    pub weights: Vec<Line>,
}

pub(super) struct Conv {
    pub input_groups: usize,
    pub output_groups: usize,
    pub weights: Weights,
}

/// Each matrix is indexed `[output group][input channel]`.
pub(super) enum Weights {
    /// One matrix: a 1x1 convolution or a dense layer.
    Pointwise(Vec<Line>),
    /// A matrix for each tap of a 3x3 filter.
    Taps(Vec<Line>),
    /// A matrix for each pair of nodes, from this line of [`Packed::transformed`] on.
    Transformed(usize),
}

pub(super) type Norm = Vec<GroupNorm>;

pub(super) struct Block {
    pub norm: Norm,
    pub middle: Middle,
    pub last_norm: Norm,
    pub last: Conv,
}

pub(super) enum Middle {
    /// An ordinary block has no blocks within.
    Nested(Conv, Vec<Block>),
    Pooling(PoolingBias),
}

pub(super) struct PoolingBias {
    /// The regular convolution's groups, and then the pooled one's.
    pub both: Conv,
    pub norm: Norm,
    pub to_bias: Conv,
}

pub(super) struct PolicyHead {
    pub first: PoolingBias,
    pub norm: Norm,
    pub points: Conv,
    pub pass_hidden: Option<(Conv, Norm)>,
    pub pass: Conv,
}

pub(super) struct ValueHead {
    pub first: Conv,
    pub norm: Norm,
    pub hidden: (Conv, Norm),
    pub value: (Conv, Norm),
    pub misc: (Conv, Norm),
    pub ownership: Conv,
}

impl Conv {
    /// The lines of one matrix.
    pub(super) fn matrix(&self) -> usize {
        self.output_groups * self.input_groups * GROUP
    }
}

impl Packed {
    /// The transformed weights are not kept if they would take more than `limit` bytes.
    pub(crate) fn new(model: &Model, limit: usize) -> Self {
        let (policy, value, first) = (&model.policy, &model.value, &model.spatial_input);
        let biased =
            |(layer, bias): &(model::Conv, model::Norm), parts| (conv(&[layer], parts), norm(bias));
        let mut packed = Self {
            spatial_input: FirstLayer {
                side: first.side,
                groups: first.outputs.div_ceil(GROUP),
                weights: first
                    .weights
                    .chunks(first.outputs)
                    .flat_map(|row| row.chunks(GROUP))
                    .map(line)
                    .collect(),
            },
            global_input: conv(&[&model.global_input], 1),
            blocks: model.blocks.iter().map(block).collect(),
            trunk_norm: norm(&model.trunk_norm),
            policy: PolicyHead {
                first: pooling_bias(&policy.first),
                norm: norm(&policy.norm),
                points: conv(&[&policy.points], 1),
                pass_hidden: policy.pass_hidden.as_ref().map(|hidden| biased(hidden, 3)),
                pass: conv(&[&policy.pass], if policy.pass_hidden.is_some() { 1 } else { 3 }),
            },
            value: ValueHead {
                first: conv(&[&value.first], 1),
                norm: norm(&value.norm),
                hidden: biased(&value.hidden, 3),
                value: biased(&value.value, 1),
                misc: biased(&value.misc, 1),
                ownership: conv(&[&value.ownership], 1),
            },
            transformed: None,
        };
        packed.transform(limit.min(4 * model.parameters + TRANSFORMED_ALLOWANCE));
        packed
    }

    fn transform(&mut self, most_bytes: usize) {
        let mut convs = Vec::new();
        list_convs(&mut self.blocks, &mut convs);
        let (policy, value) = (&mut self.policy, &mut self.value);
        convs.extend([
            &mut policy.first.both,
            &mut policy.points,
            &mut value.first,
            &mut value.ownership,
        ]);
        convs.retain(|conv| matches!(conv.weights, Weights::Taps(_)));
        let lines: usize = convs.iter().map(|conv| NODES * NODES * conv.matrix()).sum();
        if lines > most_bytes / size_of::<Line>() {
            return;
        }
        let (kernels, mut all, mut start) = (Kernels::widest(), Buffer::new(lines), 0);
        for conv in convs {
            let Weights::Taps(taps) =
                std::mem::replace(&mut conv.weights, Weights::Transformed(start))
            else {
                continue;
            };
            let mut row = vec![Line::ZERO; 3 * conv.matrix()];
            for i in 0..NODES {
                kernels.transform_weights(i, thirds(&taps), &mut row);
                for j in 0..NODES {
                    kernels.transform_weights(j, thirds(&row), &mut all[start..]);
                    start += conv.matrix();
                }
            }
        }
        self.transformed = Some(all);
    }
}

/// A filter's three rows, or a row's three taps.
pub(super) fn thirds(lines: &[Line]) -> [&[Line]; 3] {
    let third = lines.len() / 3;
    [0, 1, 2].map(|index| &lines[index * third..][..third])
}

fn list_convs<'a>(blocks: &'a mut [Block], convs: &mut Vec<&'a mut Conv>) {
    for block in blocks {
        match &mut block.middle {
            Middle::Pooling(layers) => convs.push(&mut layers.both),
            Middle::Nested(first, inner) => {
                convs.push(first);
                list_convs(inner, convs);
            }
        }
        convs.push(&mut block.last);
    }
}

fn block(layers: &model::Block) -> Block {
    let middle = match &layers.middle {
        model::Middle::Ordinary(first) => Middle::Nested(conv(&[first], 1), Vec::new()),
        model::Middle::Nested(first, inner) => {
            Middle::Nested(conv(&[first], 1), inner.iter().map(block).collect())
        }
        model::Middle::Pooling(layers) => Middle::Pooling(pooling_bias(layers)),
    };
    Block {
        norm: norm(&layers.norm),
        middle,
        last_norm: norm(&layers.last_norm),
        last: conv(&[&layers.last], 1),
    }
}

fn pooling_bias(layers: &model::PoolingBias) -> PoolingBias {
    PoolingBias {
        both: conv(&[&layers.regular, &layers.pooled], 1),
        norm: norm(&layers.norm),
        to_bias: conv(&[&layers.to_bias], 3),
    }
}

/// Packs convolutions of one input as one. That input is in `parts` equal parts, each padded to whole groups.
fn conv(layers: &[&model::Conv], parts: usize) -> Conv {
    let (side, inputs) = (layers[0].side, layers[0].inputs);
    let part = inputs / parts;
    let input_groups = parts * part.div_ceil(GROUP);
    let output_groups: usize = layers.iter().map(|layer| layer.outputs.div_ceil(GROUP)).sum();
    let depth = input_groups * GROUP;
    let mut lines = vec![Line::ZERO; side * side * output_groups * depth];
    let mut first_group = 0;
    for layer in layers {
        for (row, weights) in layer.weights.chunks(layer.outputs).enumerate() {
            let (tap, input) = (row / inputs, row % inputs);
            let channel = input / part * part.next_multiple_of(GROUP) + input % part;
            for (group, weights) in weights.chunks(GROUP).enumerate() {
                lines[(tap * output_groups + first_group + group) * depth + channel] =
                    line(weights);
            }
        }
        first_group += layer.outputs.div_ceil(GROUP);
    }
    Conv {
        input_groups,
        output_groups,
        weights: if side == 1 { Weights::Pointwise(lines) } else { Weights::Taps(lines) },
    }
}

fn norm(layer: &model::Norm) -> Norm {
    let groups = layer.scale.chunks(GROUP).zip(layer.bias.chunks(GROUP));
    groups
        .map(|(scale, bias)| GroupNorm {
            scale: line(scale),
            bias: line(bias),
            activation: layer.activation,
        })
        .collect()
}

/// The norm that changes nothing.
pub(super) static IDENTITY: GroupNorm =
    GroupNorm { scale: Line([1.0; GROUP]), bias: Line::ZERO, activation: Activation::Identity };

/// Pads up to a group of numbers with zeros.
pub(super) fn line(numbers: &[f32]) -> Line {
    let mut line = Line::ZERO;
    line.0[..numbers.len()].copy_from_slice(numbers);
    line
}
