//! `exp` and the functions built on it, from operations that IEEE 754 defines to the last bit.
//!
//! The system's maths library gives different bits on different systems.

use core::f32::consts::{LN_2, LOG2_E};

use crate::number::Number;

/// What follows a norm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Activation {
    /// `x`
    Identity,
    /// `max(0, x)`
    Relu,
    /// `x * tanh(softplus(x))`
    Mish,
}

/// Pooling gives each channel's mean, the mean times `linear`, and a third number: the maximum or, in the
/// value head, the mean times `quadratic`. The two factors tell the network the board's size.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the struct's doc explains both")]
pub struct SizeFactors {
    pub linear: f32,
    pub quadratic: f32,
}

impl SizeFactors {
    /// For a board of `side` points a side.
    #[inline(always)]
    pub fn new(side: usize) -> Self {
        let offset = side as f32 - 14.0;
        Self { linear: offset * 0.1, quadratic: offset * offset * 0.01 - 0.1 }
    }
}

/// Adding 1.5 * 2^23 rounds a small number to a whole one, and leaves that in the low bits. The 127 is
/// the bias of an `f32`'s exponent.
const ROUNDER: f32 = 12_582_912.0 + 127.0;
/// What `LN_2` lacks of the true ln 2.
const LN_2_REST: f32 = -1.904_654_2e-9;
/// Taylor's series of `exp`, from the 7th power down. Within ln 2 / 2 of zero its error is under 1e-8.
const EXP_SERIES: [f32; 8] =
    [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];

/// `e^x`, within two units of the last place. It is 0 below -87, and infinite above 88.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    match x {
        ..-87.0 => 0.0,
        _ if x > 88.0 => f32::INFINITY,
        _ => exp_in_range(x),
    }
}

/// `e^x` for `x` from -87 to 88, as `2^n * e^rest`.
#[inline(always)]
fn exp_in_range<N: Number>(x: N) -> N {
    let rounded = x.constant(ROUNDER).plus(LOG2_E, x);
    let n = rounded - x.constant(ROUNDER);
    let rest = x.plus(-LN_2, n).plus(-LN_2_REST, n);
    let mut series = x.constant(EXP_SERIES[0]);
    for &term in &EXP_SERIES[1..] {
        series = series.fma(rest, x.constant(term));
    }
    series * rounded.low_bits_as_exponent()
}

/// `max(floor, x)`, or NaN if `x` is not finite.
///
/// The kernels' padding multiplies an infinity by zero. If a maximum could hide one, an overflow would be
/// an error on some backends and an answer on others.
#[inline(always)]
pub fn at_least<N: Number>(floor: f32, x: N) -> N {
    x.constant(floor).greater(x).plus(0.0, x)
}

/// What is not finite stays so, so that it reaches the outputs and is reported.
#[inline(always)]
pub fn activate<N: Number>(activation: Activation, x: N) -> N {
    match activation {
        Activation::Identity => x,
        Activation::Relu => at_least(0.0, x),
        Activation::Mish => {
            // tanh(softplus(x)) = n / (n + 2), where n = e^x (e^x + 2). Beyond the bounds it rounds to 0 or 1.
            let e = exp_in_range(x.greater(x.constant(-40.0)).lesser(x.constant(20.0)));
            let n = e * (e + x.constant(2.0));
            x * (n / (n + x.constant(2.0)))
        }
    }
}

/// The hyperbolic tangent, within 2e-7.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let e = exp(-2.0 * x.abs());
    ((1.0 - e) / (1.0 + e)).copysign(x)
}

/// `ln(1 + e^x)`.
#[inline]
pub fn softplus(x: f32) -> f32 {
    // ln(1 + e) = 2 atanh(s) = 2 (s + s^3/3 + s^5/5 + ...), where s is at most 1/3.
    let e = exp(-x.abs());
    let s = e / (2.0 + e);
    let series = (0..8).rev().fold(0.0_f32, |sum, k| sum.fma(s * s, 2.0 / (2 * k + 1) as f32));
    series.fma(s, if x > 0.0 { x } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_is_close_to_the_systems_in_double_precision() {
        for step in -8700..=8700 {
            let x = step as f32 * 0.009_999;
            let wide = f64::from(x);
            let true_softplus = wide.exp().ln_1p();
            let error = |ours: f32, truth: f64| (f64::from(ours) - truth).abs();
            assert!(error(exp(x), wide.exp()) < 2.4e-7 * wide.exp(), "exp({x})");
            assert!(error(tanh(x), wide.tanh()) < 2e-7, "tanh({x})");
            assert!(
                error(softplus(x), true_softplus) < 5e-7 * true_softplus + 1e-37,
                "softplus({x})"
            );
            let mish = wide * true_softplus.tanh();
            assert!(
                error(activate(Activation::Mish, x), mish) < 5e-7 * mish.abs() + 1e-15,
                "mish({x})"
            );
        }
    }

    #[test]
    fn extremes_saturate_and_a_nan_stays() {
        assert_eq!([exp(-1e30), exp(1e30), exp(0.0)], [0.0, f32::INFINITY, 1.0]);
        assert_eq!(
            [tanh(-1e30), tanh(1e30), softplus(-1e30), softplus(1e30)],
            [-1.0, 1.0, 0.0, 1e30]
        );
        assert!([exp, tanh, softplus].iter().all(|function| function(f32::NAN).is_nan()));
        for kind in [Activation::Identity, Activation::Relu, Activation::Mish] {
            assert!(activate(kind, f32::NAN).is_nan(), "{kind:?}");
            for x in [f32::INFINITY, f32::NEG_INFINITY] {
                assert!(!activate(kind, x).is_finite(), "{kind:?} of {x}");
            }
        }
    }
}
