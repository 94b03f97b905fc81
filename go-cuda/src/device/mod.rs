//! The kernels' logic, in safe and stable Rust, over a trait for the threads that run it.
//!
//! `kernels/` implements [`Threads`] with the GPU's intrinsics, and the tests implement it with loops.
//! Memory that threads share is held in [`Cell`]s, under one rule: between two barriers, a cell that
//! one thread sets is touched by no other.

pub mod block;
mod launch;
#[cfg(any(feature = "network", test))]
pub mod network;
pub mod points;
pub mod reduce;
pub mod thread;

use core::cell::Cell;

pub use launch::{GameResult, JobSums, Launch, LaunchJob, Work};

/// The threads in a warp.
pub const WARP: usize = 32;

/// A block of threads. A *phase* is the work between two barriers. Code outside a phase takes the same
/// path in every thread, and touches no shared cell.
pub trait Threads {
    /// Runs `phase` with each thread's index, then waits for all. Returns whether it was true in any.
    fn any(&self, phase: impl FnMut(usize) -> bool) -> bool;

    /// Runs `phase` with each thread's index, then waits for all.
    fn each(&self, phase: impl FnMut(usize));

    /// Runs `phase` with each thread's index, then waits for all. Thread `i` returns a vote for each mask,
    /// which is stored in bit `i % 32` of its word `i / 32`.
    fn ballot(&self, masks: [&[Cell<u32>]; 2], phase: impl FnMut(usize) -> [bool; 2]);

    /// Whether `vote` is true in any thread of this warp. All of them must ask together.
    fn any_in_warp(&self, vote: bool) -> bool;

    /// Adds `amount` atomically, and returns the old value.
    fn atomic_add_32(&self, cell: &Cell<u32>, amount: u32) -> u32;

    /// Adds `amount` atomically, wrapping on overflow.
    fn atomic_add_64(&self, cell: &Cell<u64>, amount: u64);
}
