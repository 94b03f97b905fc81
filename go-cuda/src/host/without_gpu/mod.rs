//! Tests that need no GPU: the kernels' own functions run on the host, a phase at a time.

mod network;
mod playouts;

use std::cell::Cell;

use crate::device::{Threads, WARP};

/// A block whose threads take turns. A phase that depends on their order has a race.
struct Loop {
    threads: usize,
    is_reversed: bool,
}

impl Threads for Loop {
    fn any(&self, mut phase: impl FnMut(usize) -> bool) -> bool {
        let mut any = false;
        self.each(|thread| any |= phase(thread));
        any
    }

    fn each(&self, phase: impl FnMut(usize)) {
        let threads = 0..self.threads;
        if self.is_reversed { threads.rev().for_each(phase) } else { threads.for_each(phase) }
    }

    fn ballot(&self, masks: [&[Cell<u32>]; 2], mut phase: impl FnMut(usize) -> [bool; 2]) {
        self.each(|thread| {
            for (mask, vote) in masks.iter().zip(phase(thread)) {
                let (word, bit) = (&mask[thread / WARP], thread % WARP);
                word.set(word.get() & !(1 << bit) | u32::from(vote) << bit);
            }
        });
    }

    /// The thread kernel has no barrier, so each of its threads runs as a warp of one.
    fn any_in_warp(&self, vote: bool) -> bool {
        vote
    }

    fn atomic_add_32(&self, cell: &Cell<u32>, amount: u32) -> u32 {
        cell.replace(cell.get() + amount)
    }

    fn atomic_add_64(&self, cell: &Cell<u64>, amount: u64) {
        cell.set(cell.get().wrapping_add(amount));
    }
}
