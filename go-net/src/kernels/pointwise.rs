//! Norms, biases and pooling on one group of channels, and the functions of the outputs.

use super::vector::{Line, Simd};
use crate::{
    math::{activate, exp, tanh},
    model::Activation,
    number::Number,
};

/// `activation(x * scale + bias)` for one group of channels.
pub(crate) struct GroupNorm {
    pub scale: Line,
    pub bias: Line,
    pub activation: Activation,
}

#[inline(always)]
pub(super) fn normalise<S: Simd>(simd: S, norm: &GroupNorm, input: &[Line], output: &mut [Line]) {
    // Each arm becomes a loop with no branch in it.
    match norm.activation {
        Activation::Identity => normalise_with(simd, norm, Activation::Identity, input, output),
        Activation::Relu => normalise_with(simd, norm, Activation::Relu, input, output),
        Activation::Mish => normalise_with(simd, norm, Activation::Mish, input, output),
    }
}

#[inline(always)]
fn normalise_with<S: Simd>(
    simd: S,
    norm: &GroupNorm,
    activation: Activation,
    input: &[Line],
    output: &mut [Line],
) {
    for (input, output) in input.iter().zip(output) {
        for part in 0..S::PARTS {
            let x = simd
                .load(input, part)
                .fma(simd.load(&norm.scale, part), simd.load(&norm.bias, part));
            simd.store(output, part, activate(activation, x));
        }
    }
}

#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, term: &Line, lines: &mut [Line]) {
    for line in lines {
        for part in 0..S::PARTS {
            let sum = simd.load(line, part) + simd.load(term, part);
            simd.store(line, part, sum);
        }
    }
}

/// Each channel's sum, and its maximum or -1.
#[inline(always)]
pub(super) fn pool<S: Simd>(simd: S, input: &[Line], sum: &mut Line, max: &mut Line) {
    let (mut sums, mut maxima) = ([simd.splat(0.0); 2], [simd.splat(-1.0); 2]);
    for line in input {
        for part in 0..S::PARTS {
            let x = simd.load(line, part);
            (sums[part], maxima[part]) = (sums[part] + x, maxima[part].greater(x));
        }
    }
    for part in 0..S::PARTS {
        simd.store(sum, part, sums[part]);
        simd.store(max, part, maxima[part]);
    }
}

/// `exp(value - less)`. This and [`tanh_each`] are plain loops, which the compiler vectorises once it may use
/// fused multiply-adds.
#[inline(always)]
pub(super) fn exp_each<S: Simd>(_: S, values: &mut [f32], less: f32) {
    for value in values {
        *value = exp(*value - less);
    }
}

#[inline(always)]
pub(super) fn tanh_each<S: Simd>(_: S, values: &mut [f32]) {
    for value in values {
        *value = tanh(*value);
    }
}
