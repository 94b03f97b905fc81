//! The network in the plainest code: one position, one number at a time.

use crate::{
    Features, RawOutput, math,
    model::{Activation, Block, Conv, Middle, Model, Norm, PoolingBias, SizeFactors},
};

/// Evaluates one position on a board of `side` points a side.
pub(crate) fn evaluate(model: &Model, side: usize, input: &Features) -> RawOutput {
    let mut trunk = conv(&model.spatial_input, side, &input.spatial);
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
    let activate = |x: f32| match layer.activation {
        Activation::Identity => x,
        Activation::Relu => {
            if x < 0.0 {
                0.0
            } else {
                x
            }
        }
        Activation::Mish => x * math::tanh(math::softplus(x)),
    };
    normalised.map(activate).collect()
}

fn conv(layer: &Conv, side: usize, input: &[f32]) -> Vec<f32> {
    let mut output = vec![0.0; side * side * layer.outputs];
    for (point, sums) in output.chunks_mut(layer.outputs).enumerate() {
        for (tap, weights) in layer.weights.chunks(layer.inputs * layer.outputs).enumerate() {
            let y = (point / side + tap / layer.side).wrapping_sub(layer.side / 2);
            let x = (point % side + tap % layer.side).wrapping_sub(layer.side / 2);
            if y < side && x < side {
                for (value, weights) in
                    input[(y * side + x) * layer.inputs..].iter().zip(weights.chunks(layer.outputs))
                {
                    sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += value * weight);
                }
            }
        }
    }
    output
}
