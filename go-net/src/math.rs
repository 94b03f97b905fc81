//! `exp` and the functions built on it, from operations that IEEE 754 defines to the last bit.
//!
//! The system's maths library gives different bits on different systems.
#![allow(dead_code)]

use std::f32::consts::{LN_2, LOG2_E};

/// Adding this rounds a small number to a whole one, and leaves that in the low bits.
pub(crate) const ROUNDER: f32 = 12_582_912.0;
/// What `LN_2` lacks of the true ln 2.
pub(crate) const LN_2_REST: f32 = -1.904_654_2e-9;
/// Taylor's series of `exp`, from the 7th power down. Within ln 2 / 2 of zero its error is under 1e-8.
pub(crate) const EXP_SERIES: [f32; 8] =
    [1.0 / 5040.0, 1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];

/// `e^x`, within two units of the last place. It is 0 below -87, and infinite above 88.
pub(crate) fn exp(x: f32) -> f32 {
    if x < -87.0 {
        return 0.0;
    }
    if x > 88.0 {
        return f32::INFINITY;
    }
    // e^x = 2^n * e^rest
    let rounded = x.mul_add(LOG2_E, ROUNDER);
    let n = rounded - ROUNDER;
    let rest = n.mul_add(-LN_2_REST, n.mul_add(-LN_2, x));
    let series = EXP_SERIES[1..].iter().fold(EXP_SERIES[0], |sum, &term| sum.mul_add(rest, term));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// The hyperbolic tangent, within 2e-7.
pub(crate) fn tanh(x: f32) -> f32 {
    let e = exp(-2.0 * x.abs());
    ((1.0 - e) / (1.0 + e)).copysign(x)
}

/// `ln(1 + e^x)`.
pub(crate) fn softplus(x: f32) -> f32 {
    // ln(1 + e) = 2 atanh(s) = 2 (s + s^3/3 + s^5/5 + ...), where s is at most 1/3.
    let e = exp(-x.abs());
    let s = e / (2.0 + e);
    let series = (0..8).rev().fold(0.0_f32, |sum, k| sum.mul_add(s * s, 2.0 / (2 * k + 1) as f32));
    series.mul_add(s, if x > 0.0 { x } else { 0.0 })
}
