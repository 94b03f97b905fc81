//! Keeps the lanes full: a lane takes the next playout as soon as its own ends.

use core::ops::Range;

use super::finished::Playout;
use super::games::Games;
use super::grid::Grid;
use super::queue::{PlayoutId, Queue};
use super::step::{Attempt, step};
use crate::lanes::{Interleaved, Lanes, Layout};
use crate::{Batch, Generator, Policy, Size};

/// The most games in flight, since each is one bit of a `u64`.
const MAX_SLOTS: usize = u64::BITS as usize;

/// A policy is a constant parameter by its place in [`Policy::ALL`].
const PATTERN: usize = Policy::Pattern as usize;

/// Plays on the lanes of `Narrow`, which has 32-bit words, or for large boards on those of `Wide`,
/// which has 64-bit words. A backend's [`Runner::for_each_in`](crate::Runner::for_each_in) need only
/// call this. It allocates nothing.
pub fn play<Narrow: Lanes<Word = u32>, Wide: Lanes<Word = u64>>(
    batch: &Batch<'_>,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    let Some(size) = batch.size() else { return };
    // The loop is compiled once for each policy, so that a step never branches on the policy.
    let play = match batch.policy() {
        Policy::Uniform => driver::<Narrow, Wide, { Policy::Uniform as usize }>(size),
        Policy::Liberty => driver::<Narrow, Wide, { Policy::Liberty as usize }>(size),
        Policy::Pattern => driver::<Narrow, Wide, PATTERN>(size),
    };
    play(batch, size, parts, visit);
}

type Driver =
    fn(&Batch<'_>, Size, &mut dyn Iterator<Item = Range<u64>>, &mut dyn FnMut(&Playout<'_>));

/// Chooses how many vectors of games are in flight, to hide the latency of a step. It pays to have many only with
/// AVX-512, which has 32 registers. There the words of two small boards fit, so those are interleaved throughout.
/// The `Pattern` step has loops that wait for every lane, so it gains from nothing more.
fn driver<Narrow: Lanes<Word = u32>, Wide: Lanes<Word = u64>, const POLICY: usize>(
    size: Size,
) -> Driver {
    macro_rules! by_layout {
        ($Small:ty, $small_vectors:literal, $vectors:literal) => {
            match Layout::of(size) {
                Layout::SMALL => enter::<$Small, { Layout::SMALL.words }, $small_vectors, POLICY>,
                Layout::MEDIUM => enter::<Narrow, { Layout::MEDIUM.words }, $vectors, POLICY>,
                _ => enter::<Wide, { Layout::LARGE.words }, $vectors, POLICY>,
            }
        };
    }
    // A `const` condition keeps the other branch from being compiled.
    if const { Narrow::COUNT < 16 } {
        if const { POLICY == PATTERN } {
            by_layout!(Narrow, 1, 1)
        } else {
            by_layout!(Narrow, 2, 1)
        }
    } else if const { POLICY == PATTERN } {
        by_layout!(Interleaved<Narrow, 2>, 1, 1)
    } else {
        by_layout!(Interleaved<Narrow, 2>, 2, 4)
    }
}

fn enter<V: Lanes, const W: usize, const VECTORS: usize, const POLICY: usize>(
    batch: &Batch<'_>,
    size: Size,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    V::enter(
        #[inline(always)]
        || drive::<V, W, VECTORS, POLICY>(batch, size, parts, visit),
    );
}

#[inline(always)]
fn drive<V: Lanes, const W: usize, const VECTORS: usize, const POLICY: usize>(
    batch: &Batch<'_>,
    size: Size,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    const { assert!(V::COUNT >= 1 && V::COUNT * VECTORS <= MAX_SLOTS) };
    // A local copy avoids false sharing: the caller's batch may lie beside totals that a thread writes.
    let batch = &{ *batch };
    let grid = Grid::<V, W>::new(size);
    let mut queue = Queue::new(batch, parts);
    let (mut vectors, records) = ([Games::<V, W>::new(); VECTORS], batch.records_first_plays());
    let mut attempts = [Attempt::new(); VECTORS];
    let mut ids = [PlayoutId::default(); MAX_SLOTS];
    let mut busy = 0u64;
    let mut free = u64::MAX >> (MAX_SLOTS - V::COUNT * VECTORS);
    loop {
        for slot in slots_in(free) {
            // A lane that gets no playout keeps stepping its old game, and the result is ignored.
            let Some((id, start)) = queue.next() else { break };
            let generator = Generator::new(batch.seed(), id.index);
            vectors[slot / V::COUNT % VECTORS].start(slot % V::COUNT, start, &generator);
            ids[slot] = id;
            busy |= 1 << slot;
        }
        if busy == 0 {
            return;
        }
        let in_use = busy.ilog2() as usize / V::COUNT + 1;
        free = 0;
        while free == 0 {
            free = busy
                & if const { POLICY == PATTERN } {
                    // Keeps the games in memory. The optimiser would copy them to other memory for the loop, and back.
                    if const { V::COUNT > 16 } {
                        core::hint::black_box(&mut vectors);
                    }
                    vectors[0].pattern_step(&grid, records).to_bits().into()
                } else {
                    step(
                        (&mut vectors, &mut attempts),
                        in_use,
                        &grid,
                        const { Policy::ALL[POLICY] },
                        records,
                    )
                };
        }
        busy &= !free;
        for slot in slots_in(free) {
            let PlayoutId { white_starts, job, index } = ids[slot];
            let ending =
                vectors[slot / V::COUNT % VECTORS].ending(slot % V::COUNT, size, white_starts);
            visit(&Playout::new::<V::Word, W>(&ending, size, batch.komi(), job, index));
        }
    }
}

#[inline(always)]
fn slots_in(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let slot = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(slot)
    })
}
