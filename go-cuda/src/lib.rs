#![doc = include_str!("../README.md")]
#![cfg_attr(not(any(feature = "cuda", test)), no_std)]

// Public only so that `kernels/` can reach it.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod device;
#[cfg(any(feature = "cuda", test))]
mod host;
mod kernel;

#[cfg(feature = "cuda")]
pub use host::{Cuda, CudaError};
pub use kernel::Kernel;
