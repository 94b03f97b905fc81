#![doc = include_str!("../README.md")]
#![cfg_attr(not(any(feature = "host", test)), no_std)]

// Public only so that `kernels/` can reach it.
#[doc(hidden)]
#[allow(missing_docs)]
pub mod device;
#[cfg(feature = "cuda")]
#[allow(unsafe_code)]
mod driver;
// Public only so that a benchmark can put a stand-in device behind the queue.
#[cfg(any(feature = "host", test))]
#[doc(hidden)]
#[allow(missing_docs, missing_debug_implementations)]
pub mod host;
mod kernel;

#[cfg(feature = "cuda")]
pub use driver::{Cuda, CudaError, CudaNetwork};
pub use kernel::Kernel;
