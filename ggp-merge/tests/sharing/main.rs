//! Searches that share more than their roots.

#[allow(dead_code, reason = "its snapshots are for other tests")]
#[path = "../arbitrary/mod.rs"]
mod arbitrary;
#[cfg(feature = "cluster")]
mod on_a_server;
#[cfg(feature = "std")]
mod threads;
mod tops;
mod toy;

use arbitrary::{STAMP, seeded};
