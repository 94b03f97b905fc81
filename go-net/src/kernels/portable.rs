//! Vectors as plain arrays, which the compiler maps to whatever the target always has.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

use super::vector::{Line, Simd};
use crate::number::Number;

const LANES: usize = 8;
/// Whether `mul_add` is an instruction on this target, and not a call for each lane.
const HAS_FMA: bool = cfg!(any(
    target_feature = "fma",
    not(any(target_arch = "x86", target_arch = "x86_64", target_family = "wasm"))
));

#[derive(Clone, Copy)]
pub(super) struct Portable;

#[derive(Clone, Copy)]
pub(super) struct Lanes([f32; LANES]);

impl Simd for Portable {
    type Vector = Lanes;
    const PARTS: usize = 2;
    // NEON has 32 registers of four lanes.
    const SUMS: usize = 10;
    const ROWS: usize = 5;

    #[inline(always)]
    fn splat(self, value: f32) -> Lanes {
        Lanes([value; LANES])
    }

    #[inline(always)]
    fn load(self, line: &Line, part: usize) -> Lanes {
        Lanes(line.0.as_chunks().0[part])
    }

    #[inline(always)]
    fn store(self, line: &mut Line, part: usize, vector: Lanes) {
        line.0.as_chunks_mut().0[part] = vector.0;
    }
}

impl Lanes {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|lane| operation(self.0[lane], other.0[lane])))
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Number for Lanes {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn fma(self, factor: Self, term: Self) -> Self {
        if HAS_FMA { fused(self, factor, term) } else { fused_by_doubles(&self, &factor, &term) }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        self.zip(other, f32::greater)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        self.zip(other, f32::lesser)
    }

    #[inline(always)]
    fn low_bits_as_exponent(self) -> Self {
        Self(self.0.map(f32::low_bits_as_exponent))
    }
}

#[inline(always)]
fn fused(a: Lanes, b: Lanes, c: Lanes) -> Lanes {
    Lanes(from_fn(|lane| a.0[lane].mul_add(b.0[lane], c.0[lane])))
}

/// The product of two `f32` is exact as an `f64`. The sum is then rounded twice, which goes wrong only if the
/// first rounding lands halfway between two `f32`. That is rare, and left to `mul_add`, as are tiny sums.
#[inline(never)]
fn fused_by_doubles(a: &Lanes, b: &Lanes, c: &Lanes) -> Lanes {
    let wide: [f64; LANES] =
        from_fn(|lane| f64::from(a.0[lane]) * f64::from(b.0[lane]) + f64::from(c.0[lane]));
    let mut is_doubtful = false;
    for sum in wide {
        // An `f64` has 29 more bits than an `f32`.
        let is_halfway = (sum.to_bits() as u32) << 3 == 1 << 31;
        is_doubtful |= is_halfway | ((sum != 0.0) & (sum.abs() < f64::from(f32::MIN_POSITIVE)));
    }
    if is_doubtful { fused(*a, *b, *c) } else { Lanes(wide.map(|sum| sum as f32)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubles_round_once_where_rounding_twice_would_differ() {
        let (below, above) = (1.0 - f32::EPSILON, 1.0 + f32::EPSILON);
        // Each product is a hair under half of the last place of a term whose last bit is 1.
        let tiny = f32::from_bits(0x0040_0001);
        let halves = [
            (below * f32::EPSILON / 2.0, above, above),
            (below / 2_f32.powi(75), above / 2_f32.powi(75), tiny),
        ];
        for (a, b, c) in halves {
            assert_ne!((f64::from(a) * f64::from(b) + f64::from(c)) as f32, c);
            let [a_lanes, b_lanes, c_lanes] = [a, b, c].map(|value| Portable.splat(value));
            assert_eq!(fused_by_doubles(&a_lanes, &b_lanes, &c_lanes).0, [c; LANES]);
        }
    }
}
