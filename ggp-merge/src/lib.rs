#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "cluster")]
mod cluster;
mod level;
mod rule;
#[cfg(feature = "std")]
mod search;
mod snapshot;
mod task;
#[cfg(feature = "std")]
mod team;
#[cfg(feature = "std")]
mod warning;
mod wire;

#[cfg(feature = "cluster")]
pub use cluster::{Cluster, ClusterError, Worker};
pub use level::{Level, OtherPosition};
pub use rule::{Merged, ParseRuleError, Rule};
#[cfg(feature = "std")]
pub use search::{Progress, Search, SearchError};
pub use snapshot::{Child, Key, Snapshot, Stamp, Weight, WeightError, WorkerId};
pub use task::Task;
#[cfg(feature = "std")]
pub use team::Team;
#[cfg(feature = "std")]
pub use warning::Warning;
pub use wire::{WIRE_VERSION, WireError};
