//! A solver's memory, and how each strategy divides it into caches.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::boxed::Box;
use std::vec::Vec;

use super::{Strategy, auto};
use crate::search::cache::{Cache, LEAST_SLOTS};
use crate::{Depth, Slot};

/// A slot's meaning depends on its table, so every call must name the same strategy and threads.
pub(super) struct Memory {
    slots: Box<[Slot]>,
    /// The deepest search so far, which used all that a shallower one would.
    deepest: AtomicU8,
}

impl Memory {
    /// `None` if the system refuses.
    pub(super) fn new(bytes: usize) -> Option<Self> {
        let slots = bytemuck::try_zeroed_slice_box(bytes / size_of::<Slot>()).ok()?;
        Some(Self { slots, deepest: AtomicU8::new(0) })
    }

    /// The caches of one search: one for each thread, or one for all.
    pub(super) fn caches(
        &self,
        strategy: Strategy,
        threads: usize,
        depth: Depth,
    ) -> Vec<Cache<'_>> {
        let is_deepest = self.deepest.fetch_max(depth.0, Relaxed) < depth.0;
        // Fresh memory that is read before it is written gets mapped twice, and the second time
        // interrupts every other thread.
        let cache = |slots| {
            let cache = Cache::new(slots, depth);
            if is_deepest {
                cache.touch();
            }
            cache
        };
        if strategy != Strategy::Auto || threads == 1 {
            let share = self.slots.len() / threads;
            return (0..threads)
                .map(|thread| cache(&self.slots[thread * share..][..share]))
                .collect();
        }
        let has_room = 8 * threads * LEAST_SLOTS <= self.slots.len();
        let (own, shared) = self.slots.split_at(if has_room { threads * LEAST_SLOTS } else { 0 });
        let (own, shared) = (own.as_chunks().0, cache(shared));
        match has_room && auto::owns_last_ply(depth, threads) {
            true => own.iter().map(|own| shared.with_last_ply(own)).collect(),
            false => Vec::from([shared]),
        }
    }
}
