//! The network in the plainest code: one position, one number at a time.
//!
//! It fixes the order of every sum, and the kernels give the same bits.

use std::{array::from_fn, ops::Range, slice};

use crate::{
    Features, RawOutput, math,
    model::{Block, Conv, Middle, Model, Norm, PoolingBias, SizeFactors},
    winograd::{self, NODES, OUTPUTS, Tiling},
};

/// Evaluates one position on a board of `side` points a side.
pub(crate) fn evaluate(model: &Model, side: usize, input: &Features) -> RawOutput {
    let mut trunk = first_layer(&model.spatial_input, side, &input.spatial);
    add(&mut trunk, &conv(&model.global_input, 1, &input.global));
    blocks(&model.blocks, side, &mut trunk);
    let trunk = norm(&model.trunk_norm, &trunk);
    let dense = |(layer, bias): &(Conv, Norm), input: &[f32]| norm(bias, &conv(layer, 1, input));

    let head = &model.policy;
    let (first, pooled) = pooling_bias(&head.first, side, &trunk);
    let points = conv(&head.points, side, &norm(&head.norm, &first));
    let mut policy: Vec<f32> = points.into_iter().step_by(head.points.outputs).collect();
    let hidden = head.pass_hidden.as_ref().map(|hidden| dense(hidden, &pooled));
    policy.push(conv(&head.pass, 1, &hidden.unwrap_or(pooled))[0]);

    let head = &model.value;
    let first = norm(&head.norm, &conv(&head.first, side, &trunk));
    let hidden = dense(&head.hidden, &pool(side, &first, true));
    let mut output = RawOutput {
        policy,
        ownership: conv(&head.ownership, side, &first),
        ..RawOutput::default()
    };
    output.value.copy_from_slice(&dense(&head.value, &hidden));
    output.misc[..head.misc.0.outputs].copy_from_slice(&dense(&head.misc, &hidden));
    output
}

fn blocks(stack: &[Block], side: usize, trunk: &mut [f32]) {
    for block in stack {
        let input = norm(&block.norm, trunk);
        let middle = match &block.middle {
            Middle::Ordinary(first) => conv(first, side, &input),
            Middle::Pooling(layers) => pooling_bias(layers, side, &input).0,
            Middle::Nested(first, inner) => {
                let mut narrow = conv(first, side, &input);
                blocks(inner, side, &mut narrow);
                narrow
            }
        };
        add(trunk, &conv(&block.last, side, &norm(&block.last_norm, &middle)));
    }
}

fn pooling_bias(layers: &PoolingBias, side: usize, input: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let pooled = pool(side, &norm(&layers.norm, &conv(&layers.pooled, side, input)), false);
    let mut regular = conv(&layers.regular, side, input);
    add(&mut regular, &conv(&layers.to_bias, 1, &pooled));
    (regular, pooled)
}

fn pool(side: usize, input: &[f32], for_value: bool) -> Vec<f32> {
    let (area, factors) = (side * side, SizeFactors::new(side));
    let channels = input.len() / area;
    let mut pooled = vec![0.0; 3 * channels];
    for channel in 0..channels {
        let values = input[channel..].iter().step_by(channels);
        let mean = values.clone().fold(0.0, |sum, value| sum + value) / area as f32;
        let max = values.fold(-1.0, |max, &value| if max > value { max } else { value });
        pooled[channel] = mean;
        pooled[channels + channel] = mean * factors.linear;
        pooled[2 * channels + channel] = if for_value { mean * factors.quadratic } else { max };
    }
    pooled
}

fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms.iter().cycle()).for_each(|(sum, term)| *sum += term);
}

fn norm(layer: &Norm, input: &[f32]) -> Vec<f32> {
    let channels = layer.scale.iter().zip(&layer.bias).cycle();
    let normalised = input.iter().zip(channels).map(|(x, (&scale, &bias))| x.mul_add(scale, bias));
    normalised.map(|x| math::activate(layer.activation, x)).collect()
}

/// Feature 0 marks the board and is summed first, so that the kernels can keep that part.
fn first_layer(layer: &Conv, side: usize, input: &[f32]) -> Vec<f32> {
    direct(layer, side, input, &[0..1, 1..layer.inputs])
}

fn conv(layer: &Conv, side: usize, input: &[f32]) -> Vec<f32> {
    match layer.side {
        3 => by_winograd(layer, side, input),
        _ => direct(layer, side, input, slice::from_ref(&(0..layer.inputs))),
    }
}

/// A convolution by its definition, which sums over one group of input channels after another.
fn direct(layer: &Conv, side: usize, input: &[f32], groups: &[Range<usize>]) -> Vec<f32> {
    let mut output = vec![0.0; side * side * layer.outputs];
    for (point, sums) in output.chunks_mut(layer.outputs).enumerate() {
        for group in groups {
            for tap in 0..layer.side * layer.side {
                let y = (point / side + tap / layer.side).wrapping_sub(layer.side / 2);
                let x = (point % side + tap % layer.side).wrapping_sub(layer.side / 2);
                for channel in group.clone().filter(|_| y < side && x < side) {
                    let value = input[(y * side + x) * layer.inputs + channel];
                    let weights = &layer.weights[(tap * layer.inputs + channel) * layer.outputs..];
                    for (sum, &weight) in sums.iter_mut().zip(weights) {
                        *sum = value.mul_add(weight, *sum);
                    }
                }
            }
        }
    }
    output
}

/// A 3x3 convolution in tiles of 5x5 outputs, each from 7x7 inputs.
fn by_winograd(layer: &Conv, side: usize, input: &[f32]) -> Vec<f32> {
    let (tiling, pairs) = (Tiling::new(side), layer.inputs * layer.outputs);
    let transform = |pair: usize| {
        let column = |x: usize| [0, 1, 2].map(|y| layer.weights[(3 * y + x) * pairs + pair]);
        let rows = from_fn(|i| [0, 1, 2].map(|x| winograd::weight(i, column(x))));
        rows.map(|row| from_fn(|j| winograd::weight(j, row)))
    };
    let weights: Vec<[[f32; NODES]; NODES]> = (0..pairs).map(transform).collect();

    let mut output = vec![0.0; side * side * layer.outputs];
    for tile in 0..tiling.tiles * tiling.tiles {
        // The board's point at a place in this tile's inputs, which start one before its outputs.
        let point = |y: usize, x: usize| {
            let y = (tile / tiling.tiles * OUTPUTS + y).wrapping_sub(tiling.overhang + 1);
            let x = (tile % tiling.tiles * OUTPUTS + x).wrapping_sub(tiling.overhang + 1);
            (y < side && x < side).then(|| y * side + x)
        };
        let mut sums = vec![[[0.0_f32; NODES]; NODES]; layer.outputs];
        for (channel, weights) in weights.chunks(layer.outputs).enumerate() {
            let at = |y, x| point(y, x).map_or(0.0, |point| input[point * layer.inputs + channel]);
            let rows = from_fn(|y| winograd::input(from_fn(|x| at(y, x))));
            let values = transpose(transpose(rows).map(winograd::input));
            for (sums, weights) in sums.iter_mut().zip(weights) {
                for (i, j) in (0..NODES * NODES).map(|node| (node / NODES, node % NODES)) {
                    sums[i][j] = values[i][j].mul_add(weights[i][j], sums[i][j]);
                }
            }
        }
        for (channel, sums) in sums.into_iter().enumerate() {
            let values = transpose(transpose(sums).map(winograd::output)).map(winograd::output);
            for (y, x) in (0..OUTPUTS * OUTPUTS).map(|place| (place / OUTPUTS, place % OUTPUTS)) {
                if let Some(point) = point(y + 1, x + 1) {
                    output[point * layer.outputs + channel] = values[y][x];
                }
            }
        }
    }
    output
}

fn transpose<const R: usize, const C: usize>(matrix: [[f32; C]; R]) -> [[f32; R]; C] {
    from_fn(|column| from_fn(|row| matrix[row][column]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn winograd_is_close_to_the_definition_on_every_board() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut random = |count| Vec::from_iter((0..count).map(|_| 2.0 * rng.f32() - 1.0));
        for side in 2..=19 {
            let layer = Conv { side: 3, inputs: 7, outputs: 3, weights: random(9 * 7 * 3) };
            let input = random(side * side * 7);
            let (fast, slow) =
                (conv(&layer, side, &input), direct(&layer, side, &input, &[0..3, 3..7]));
            // The outputs are about 2.6 in size.
            assert!(
                fast.iter().zip(&slow).all(|(fast, slow)| (fast - slow).abs() < 1e-4),
                "{side}"
            );
        }
    }
}
