//! A solver's memory, and how each strategy divides it into caches.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::boxed::Box;
use std::vec::Vec;

use super::{Strategy, auto};
use crate::search::cache::{Cache, MIN_SLOTS};
use crate::{Depth, Slot};

/// Searches up to this depth are short enough for page faults to matter, so their tables are mapped
/// in advance.
const PREPARED_DEPTH: Depth = Depth(6);

pub(super) struct Memory {
    slots: Box<[Slot]>,
    threads: usize,
    is_shared: bool,
    /// The least depth that has a table.
    first: Depth,
    /// The greatest depth whose tables are mapped. They include those of every shallower search.
    deepest: AtomicU8,
}

impl Memory {
    /// `None` if the allocation fails.
    pub(super) fn new(
        bytes: usize,
        strategy: Strategy,
        threads: usize,
        first: Depth,
        depth: Option<Depth>,
    ) -> Option<Self> {
        let slots = bytemuck::try_zeroed_slice_box(bytes / size_of::<Slot>()).ok()?;
        let is_shared = strategy == Strategy::Auto && threads > 1;
        let memory = Self { slots, threads, is_shared, first, deepest: AtomicU8::new(0) };
        memory.prepare(depth.unwrap_or(PREPARED_DEPTH).min(PREPARED_DEPTH));
        Some(memory)
    }

    /// The caches of one search: one for each thread, or one for all.
    pub(super) fn caches(&self, depth: Depth) -> Vec<Cache<'_>> {
        if self.is_shared { self.shared(depth) } else { self.separate(depth) }
    }

    /// Maps the tables for a search of `depth`. A fresh page that is read before it is written
    /// faults twice, and the second fault makes every other core flush its TLB.
    pub(super) fn prepare(&self, depth: Depth) {
        if self.deepest.fetch_max(depth.0, Relaxed) < depth.0 {
            self.caches(depth).iter().for_each(Cache::touch);
        }
    }

    fn separate(&self, depth: Depth) -> Vec<Cache<'_>> {
        let share = self.slots.len() / self.threads;
        (0..self.threads)
            .map(|thread| Cache::new(&self.slots[thread * share..][..share], self.first, depth))
            .collect()
    }

    fn shared(&self, depth: Depth) -> Vec<Cache<'_>> {
        // A slot's meaning depends on its table, so this cut must not depend on the depth.
        let has_room = self.threads <= self.slots.len() / (8 * MIN_SLOTS);
        let (own, shared) =
            self.slots.split_at(if has_room { self.threads * MIN_SLOTS } else { 0 });
        let shared = Cache::new(shared, self.first, depth);
        match has_room && auto::owns_last_ply(depth, self.threads) {
            true => {
                own.as_chunks().0.iter().map(|own| shared.with_table(self.first, own)).collect()
            }
            false => Vec::from([shared]),
        }
    }
}
