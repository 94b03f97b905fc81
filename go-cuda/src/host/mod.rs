//! The host, without the driver: it turns batches into launches, and queues them for a device.

pub mod leaves;
#[cfg(any(feature = "cuda", test))]
pub mod network;
pub mod pipeline;
#[cfg(any(feature = "cuda", test))]
pub mod program;
pub mod queue;
#[cfg(test)]
mod without_gpu;
