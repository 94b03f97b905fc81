//! Workers on other machines, through Redis or Valkey.
//!
//! Start at [`store`], which has every command that is sent.

mod address;
mod coordinator;
mod poller;
mod store;
mod worker;

pub use address::{Cluster, ClusterError};
pub(crate) use coordinator::Coordinator;
pub use worker::Worker;
