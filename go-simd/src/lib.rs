#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(feature = "std")]
extern crate std;

mod isa;
mod portable;
mod simd;
#[cfg(feature = "std")]
mod threaded;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod x86;

pub use go_core;
pub use isa::{Isa, MissingIsa, ParseIsaError};
pub use simd::Simd;
#[cfg(feature = "std")]
pub use threaded::Threaded;
