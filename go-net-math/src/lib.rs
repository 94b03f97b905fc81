#![doc = include_str!("../README.md")]
// A GPU has no `std`, and `core`'s fused multiply-add is not stable.
#![cfg_attr(target_arch = "nvptx64", no_std, feature(core_float_math))]

pub mod math;
pub mod number;
pub mod winograd;
