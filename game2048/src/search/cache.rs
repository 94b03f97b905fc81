//! The transposition table. Threads share it without locks, and it never returns a wrong value.
//!
//! Each depth has a table of its own, and a board's hash is a bijection. The hash's low 14 bits are
//! part of the index, and both words of a slot hold the other 50:
//!
//! ```text
//! | tag: 50 bits | filled: 1 | high half of the value: 13 |
//! | tag: 50 bits | filled: 1 |  low half of the value: 13 |
//! ```
//!
//! Each word therefore identifies its board and depth, and those determine the value. If both words
//! have the right tag they are the two halves of that value, whichever threads wrote them and in
//! whatever order.

use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Depth;
use super::model::MAX_STEPS;

const HALF_BITS: u32 = 13;
const HALF: u64 = (1 << HALF_BITS) - 1;
const FILLED: u64 = 1 << HALF_BITS;
const TAG: u64 = !(FILLED | HALF);
/// Set in a word that is not `FILLED` when a thread has started to search this board.
#[cfg(feature = "rayon")]
const CLAIMED: u64 = 1;

/// The smallest table whose index covers the 14 bits of the hash that the tag leaves out.
pub(crate) const MIN_SLOTS: usize = !TAG as usize + 1;

const _: () = assert!(MAX_STEPS < 1 << (2 * HALF_BITS));

/// Sixteen bytes of a search's cache. Fewer than 16,384 of them cache nothing.
#[derive(Debug, Default, bytemuck::Zeroable)]
#[repr(align(16))]
pub struct Slot([AtomicU64; 2]);

impl Slot {
    /// An empty slot.
    pub const fn new() -> Self {
        Self([AtomicU64::new(0), AtomicU64::new(0)])
    }
}

/// The tables of one search.
#[derive(Clone, Copy)]
pub(crate) struct Cache<'a>([Table<'a>; Depth::MAX.0 as usize + 1]);

impl<'a> Cache<'a> {
    /// Divides `slots` into a table for each depth from `first` up to `root`.
    ///
    /// A depth's table starts at the same slot in every search, so entries stay valid between
    /// searches. Depths near the root have few nodes and use only the start of their tables:
    /// fitting in the CPU's caches saves more time than a few overwritten entries cost.
    pub(crate) fn new(mut slots: &'a [Slot], first: Depth, root: Depth) -> Self {
        let mut tables = [Table(&[]); _];
        for depth in first.0..=root.0 {
            let share = 1 << (slots.len() / 4).max(MIN_SLOTS).ilog2();
            let Some((table, rest)) = slots.split_at_checked(share) else { break };
            let wanted_bits = (8 + 3 * u32::from(root.0 - depth) / 2).min(share.ilog2());
            tables[usize::from(depth)] = Table(&table[..MIN_SLOTS.max(1 << wanted_bits)]);
            slots = rest;
        }
        Self(tables)
    }

    /// No tables.
    #[cfg(feature = "rayon")]
    pub(crate) const NONE: Self = Self([Table(&[]); _]);

    /// A copy that keeps the values of `depth` in `slots`.
    #[cfg(feature = "rayon")]
    pub(crate) fn with_table(&self, depth: Depth, slots: &'a [Slot; MIN_SLOTS]) -> Self {
        let mut tables = self.0;
        tables[usize::from(depth.0)] = Table(slots);
        Self(tables)
    }

    /// Makes the system map every page, by a write that changes nothing.
    #[cfg(feature = "rayon")]
    pub(crate) fn touch(&self) {
        let pages = self.0.iter().flat_map(|table| table.0.chunks(4096 / size_of::<Slot>()));
        for page in pages {
            let _ = page[0].0[0].compare_exchange(0, 0, Relaxed, Relaxed);
        }
    }

    #[inline(always)]
    pub(crate) fn table(&self, depth: u8) -> Table<'a> {
        self.0[usize::from(depth)]
    }
}

/// The values at one depth, which are never negative. The number of slots is 0 or a power of two.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a>(&'a [Slot]);

impl<'a> Table<'a> {
    #[inline(always)]
    pub(crate) fn entry(self, board: u64) -> Entry<'a> {
        // A product's high bits depend on every cell, so they go to the index.
        let hash = board.wrapping_mul(0x9e37_79b9_7f4a_7c15).swap_bytes();
        Entry { slot: self.0.get(hash as usize & self.0.len().wrapping_sub(1)), tag: hash & TAG }
    }
}

/// The slot and tag of one board. A newer value always replaces an older one.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    slot: Option<&'a Slot>,
    tag: u64,
}

impl Entry<'_> {
    /// The stored value, and whether it belongs to this board. Nothing branches on the loads, so
    /// the CPU can overlap the cache misses of several reads.
    #[inline(always)]
    pub(crate) fn read(self) -> (i32, bool) {
        let Some(Slot([high, low])) = self.slot else { return (0, false) };
        let expected = self.tag | FILLED;
        let (high, low) = (high.load(Relaxed) ^ expected, low.load(Relaxed) ^ expected);
        ((high << HALF_BITS | low) as i32, high | low <= HALF)
    }

    /// Asks for the slot, which will be read soon.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn prefetch(self) {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
        if let Some(slot) = self.slot {
            use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: the build has SSE, which is all that a prefetch needs.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(core::ptr::from_ref(slot).cast()) };
        }
    }

    #[inline(always)]
    pub(crate) fn get(self) -> Option<i32> {
        let (value, is_known) = self.read();
        is_known.then_some(value)
    }

    #[inline(always)]
    pub(crate) fn set(self, value: i32) {
        if let Some(Slot([high, low])) = self.slot {
            high.store(self.tag | FILLED | value as u64 >> HALF_BITS, Relaxed);
            low.store(self.tag | FILLED | value as u64 & HALF, Relaxed);
        }
    }

    /// Notes that this thread is starting on the board, and returns false if another already has.
    /// It is only advice: a claim that is lost, doubled or stale costs time and changes no value.
    #[cfg(feature = "rayon")]
    pub(crate) fn claim(self) -> bool {
        let Some(Slot([word, _])) = self.slot else { return true };
        word.swap(self.tag | CLAIMED, Relaxed) != self.tag | CLAIMED
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    #[test]
    fn a_slot_torn_between_two_boards_is_neither() {
        let slots: Vec<_> = (0..MIN_SLOTS).map(|_| Slot::new()).collect();
        let table = Cache::new(&slots, Depth(1), Depth(1)).table(1);
        let first = table.entry(1);
        let slot = first.slot.unwrap();
        let mut others = (2..).map(|board| table.entry(board));
        let second = others.find(|other| core::ptr::eq(other.slot.unwrap(), slot)).unwrap();

        for word in &slot.0 {
            first.set(MAX_STEPS);
            assert_eq!((first.get(), second.get()), (Some(MAX_STEPS), None));
            let stale = word.load(Relaxed);
            second.set(0);
            assert_eq!((first.get(), second.get()), (None, Some(0)));
            word.store(stale, Relaxed);
            assert_eq!((first.get(), second.get()), (None, None));
        }
    }

    #[test]
    fn an_empty_slot_is_no_value_even_for_a_tag_of_zero() {
        assert_eq!(Entry { slot: Some(&Slot::new()), tag: 0 }.get(), None);
    }

    #[test]
    #[cfg(feature = "rayon")]
    fn a_claim_is_granted_once_and_is_no_value() {
        let entry = Entry { slot: Some(&Slot::new()), tag: 5 << 20 };
        entry.set(77);
        assert_eq!([entry.claim(), entry.claim()], [true, false]);
        assert_eq!(entry.get(), None);
    }
}
