//! The inner loops, each written once over [`vector::Simd`], and the choice of instruction set.
//!
//! Output channels lie on the lanes, so no sum crosses lanes and a vector's width cannot change a result.
//! The loops avoid closures, which would be compiled without their caller's instruction set.
#![allow(clippy::needless_range_loop, reason = "one index runs over several arrays of registers")]

mod first_layer;
mod pointwise;
mod portable;
mod product;
mod transform;
mod vector;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

use go_simd::Isa;

pub(crate) use first_layer::{Entry, SparseConv};
pub(crate) use pointwise::GroupNorm;
pub(crate) use product::{Matrix, Product};
pub(crate) use transform::{Rows, Tiles};
pub(crate) use vector::{GROUP, Line};

/// The kernels of an instruction set that this CPU has.
#[derive(Clone, Copy)]
pub(crate) struct Kernels(Isa);

impl Kernels {
    pub(crate) const PORTABLE: Self = Self(Isa::Portable);

    pub(crate) fn of(isa: Isa) -> Option<Self> {
        let has_kernels = match isa {
            Isa::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2 | Isa::Avx512 => is_x86_feature_detected!("fma"),
            _ => false,
        };
        (has_kernels && isa.is_available()).then_some(Self(isa))
    }

    pub(crate) fn widest() -> Self {
        Isa::available().filter_map(Self::of).last().unwrap_or(Self::PORTABLE)
    }

    pub(crate) fn isa(self) -> Isa {
        self.0
    }
}

/// Makes each generic function a method of [`Kernels`], compiled once for each instruction set.
macro_rules! dispatch {
    ($($module:ident::$name:ident($($argument:ident: $type:ty),*);)+) => {
        impl Kernels {$(
            #[allow(unsafe_code)]
            pub(crate) fn $name(self, $($argument: $type),*) {
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx2,fma")]
                fn avx2($($argument: $type),*) {
                    $module::$name(x86::Avx2::new(), $($argument),*)
                }
                #[cfg(target_arch = "x86_64")]
                #[target_feature(enable = "avx512f")]
                fn avx512($($argument: $type),*) {
                    $module::$name(x86::Avx512::new(), $($argument),*)
                }
                #[inline(never)]
                fn portable($($argument: $type),*) {
                    $module::$name(portable::Portable, $($argument),*)
                }
                match self.0 {
                    // SAFETY: `Kernels::of` found AVX2 and FMA.
                    #[cfg(target_arch = "x86_64")]
                    Isa::Avx2 => unsafe { avx2($($argument),*) },
                    // SAFETY: `Kernels::of` found AVX-512 F and FMA.
                    #[cfg(target_arch = "x86_64")]
                    Isa::Avx512 => unsafe { avx512($($argument),*) },
                    _ => portable($($argument),*),
                }
            }
        )+}
    };
}

dispatch! {
    first_layer::sparse_conv(conv: &SparseConv, start: &[Line], output: &mut [Line], stride: usize);
    pointwise::add(term: &Line, lines: &mut [Line]);
    pointwise::exp_each(values: &mut [f32], less: f32);
    pointwise::tanh_each(values: &mut [f32]);
    pointwise::normalise(norm: &GroupNorm, input: &[Line], output: &mut [Line]);
    pointwise::pool(input: &[Line], sum: &mut Line, max: &mut Line);
    product::multiply(product: &Product, weights: &[Line], memory: &mut [Line]);
    transform::transform_weights(node: usize, taps: [&[Line]; 3], output: &mut [Line]);
    transform::transform_input(tiles: &Tiles, norm: &GroupNorm, board: &[Line], nodes: &mut [Line], rows: &mut Rows);
    transform::transform_output(tiles: &Tiles, adds: bool, nodes: &[Line], board: &mut [Line], rows: &mut Rows);
}
