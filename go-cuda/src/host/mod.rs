//! The host: it cuts batches into launches, and runs them on a device.

#[cfg(feature = "cuda")]
mod backend;
#[cfg(feature = "cuda")]
mod error;
#[cfg(feature = "cuda")]
#[allow(unsafe_code)]
mod gpu;
#[cfg(feature = "cuda")]
#[allow(unsafe_code)]
mod memory;
mod pipeline;
#[cfg(test)]
mod without_gpu;

#[cfg(feature = "cuda")]
pub use {backend::Cuda, error::CudaError};
