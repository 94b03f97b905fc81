//! Workers on other machines, through Redis or Valkey.
//!
//! Start at [`store`], which has every command that is sent.

mod address;
mod connection;
mod coordinator;
mod gossip;
mod link;
mod poller;
mod roster;
mod store;
mod worker;

use std::time::Duration;

pub use address::{Cluster, ClusterError};
pub(crate) use coordinator::Coordinator;
pub(crate) use poller::OpenTask;
pub use worker::Worker;

/// How often a server that is down is tried again.
const RETRY_INTERVAL: Duration = Duration::from_millis(250);

/// While a task has jobs, each side looks for the other's messages at least this often.
const JOB_INTERVAL: Duration = Duration::from_millis(2);
