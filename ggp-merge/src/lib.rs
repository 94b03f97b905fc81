#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[cfg(feature = "cluster")]
mod cluster;
#[cfg(feature = "std")]
mod exchange;
#[cfg(feature = "std")]
mod jobs;
mod level;
mod newest;
mod rule;
#[cfg(feature = "std")]
mod search;
mod share;
mod snapshot;
mod task;
#[cfg(feature = "std")]
mod team;
mod tree_top;
#[cfg(feature = "std")]
mod warning;
mod wire;

#[cfg(feature = "cluster")]
pub use cluster::{Cluster, ClusterError, Worker};
#[cfg(feature = "std")]
pub use jobs::{Dispatcher, Mailbox, Returned};
pub use level::{Level, OtherPosition};
pub use rule::{Merged, ParseRuleError, Rule};
#[cfg(feature = "std")]
pub use search::{Progress, Search, SearchError};
pub use share::{Share, Shares};
pub use snapshot::{Child, Key, Snapshot, Stamp, Weight, WeightError, WorkerId};
pub use task::Task;
#[cfg(feature = "std")]
pub use team::Team;
pub use tree_top::{Branch, SharedTree, TreeTop};
#[cfg(feature = "std")]
pub use warning::Warning;
pub use wire::{WIRE_VERSION, WireError};
