#![doc = include_str!("../README.md")]

mod evaluate;
mod inputs;
mod kernels;
mod math;
mod model;
mod network;
mod number;
mod plain;
mod prediction;
mod query;
#[doc(hidden)]
pub mod random;
mod read;
mod session;
mod tensors;
mod tuned;
mod winograd;

pub use go_core;
pub use go_simd::{Isa, MissingIsa};
pub use model::Multipliers;
pub use network::Network;
pub use prediction::Prediction;
pub use query::Query;
pub use read::ReadError;
pub use session::{RunError, Session};
pub use tensors::{Features, RawOutput};
