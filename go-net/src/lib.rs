#![doc = include_str!("../README.md")]

mod device;
mod evaluate;
mod inputs;
mod kernels;
// Public only so that go-cuda can lay the weights out for its kernels.
#[doc(hidden)]
#[allow(missing_docs, missing_debug_implementations)]
pub mod model;
mod network;
mod plain;
mod prediction;
mod query;
#[doc(hidden)]
pub mod random;
mod read;
mod session;
mod tensors;
mod tuned;

use go_net_math::{math, number, winograd};

pub use device::Device;
pub use go_core;
pub use go_simd::{Isa, MissingIsa};
pub use model::Multipliers;
pub use network::Network;
pub use prediction::Prediction;
pub use query::Query;
pub use read::ReadError;
pub use session::{RunError, Session};
pub use tensors::{Features, RawOutput};
