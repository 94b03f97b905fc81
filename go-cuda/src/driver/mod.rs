//! All that talks to NVIDIA's driver.

mod backend;
mod context;
mod error;
mod gpu;
mod memory;
mod network;
mod playouts;

pub use {backend::Cuda, error::CudaError, network::CudaNetwork};
