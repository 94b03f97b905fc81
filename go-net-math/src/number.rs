//! The arithmetic that one `f32` and a vector of them share, so that a formula is written once for both.

use core::ops::{Add, Div, Mul, Sub};

/// One or more `f32`. IEEE 754 defines each operation to the last bit, so all implementations agree.
pub trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// `value` in every lane. It takes `self` as proof that the CPU has this kind of vector.
    fn constant(self, value: f32) -> Self;

    /// `self * factor + term`, rounded once.
    fn fma(self, factor: Self, term: Self) -> Self;

    /// `if self > other { self } else { other }`, which passes on a NaN in `other`.
    fn greater(self, other: Self) -> Self;

    /// `if self < other { self } else { other }`.
    fn lesser(self, other: Self) -> Self;

    /// Moves the lowest nine bits to where the sign and the exponent are.
    fn low_bits_as_exponent(self) -> Self;

    /// `self + factor * other`, rounded once.
    #[inline(always)]
    fn plus(self, factor: f32, other: Self) -> Self {
        other.fma(self.constant(factor), self)
    }

    /// `self * factor`.
    #[inline(always)]
    fn times(self, factor: f32) -> Self {
        self * self.constant(factor)
    }
}

impl Number for f32 {
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn fma(self, factor: Self, term: Self) -> Self {
        #[cfg(target_arch = "nvptx64")]
        return core::f32::math::mul_add(self, factor, term);
        #[cfg(not(target_arch = "nvptx64"))]
        self.mul_add(factor, term)
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline(always)]
    fn low_bits_as_exponent(self) -> Self {
        Self::from_bits(self.to_bits() << 23)
    }
}
