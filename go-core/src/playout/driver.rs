//! Keeps the lanes full: a lane takes the next playout as soon as its own ends.

use core::ops::Range;

use super::finished::Playout;
use super::grid::Grid;
use super::queue::{PlayoutId, Queue};
use super::step::Games;
use crate::lanes::{Lanes, Layout};
use crate::{Batch, Generator, Policy, Size};

/// The most games in flight, since each is one bit of a `u32`.
const MAX_SLOTS: usize = u32::BITS as usize;

/// Plays on the lanes of `Narrow`, which has 32-bit words, or for large boards on those of `Wide`,
/// which has 64-bit words. A backend's [`Runner::for_each_in`](crate::Runner::for_each_in) need only
/// call this. It allocates nothing.
pub fn play<Narrow: Lanes<Word = u32>, Wide: Lanes<Word = u64>>(
    batch: &Batch<'_>,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    let Some(size) = batch.size() else { return };
    // A step on a small board is mostly one chain of dependent instructions, so two vectors of games
    // are interleaved to hide its latency. Larger boards keep the CPU busy with one.
    let play = match Layout::of(size) {
        Layout::SMALL => play_packed::<Narrow, { Layout::SMALL.words }, 2>,
        Layout::MEDIUM => play_packed::<Narrow, { Layout::MEDIUM.words }, 1>,
        _ => play_packed::<Wide, { Layout::LARGE.words }, 1>,
    };
    play(batch, size, parts, visit);
}

/// Compiles the loop once for each policy, so that a step never branches on the policy.
fn play_packed<V: Lanes, const W: usize, const VECTORS: usize>(
    batch: &Batch<'_>,
    size: Size,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    let records = batch.records_first_plays();
    macro_rules! drive_with {
        (|$vectors:ident, $grid:ident| $step:expr) => {
            V::enter(
                #[inline(always)]
                || {
                    drive(
                        batch,
                        size,
                        parts,
                        visit,
                        #[inline(always)]
                        |$vectors, $grid: &Grid<V, W>| $step,
                    );
                },
            )
        };
    }
    match batch.policy() {
        Policy::Uniform => {
            drive_with!(|vectors, grid| step::<V, W, VECTORS>(
                vectors,
                grid,
                Policy::Uniform,
                records
            ))
        }
        Policy::Liberty => {
            drive_with!(|vectors, grid| step::<V, W, VECTORS>(
                vectors,
                grid,
                Policy::Liberty,
                records
            ))
        }
        // The `Pattern` step has loops, so two vectors cannot be interleaved in it.
        Policy::Pattern => drive_with!(|vectors, grid| pattern_step(vectors, grid, records)),
    }
}

/// `step` takes one step in every lane, and returns the slots whose games ended.
#[inline(always)]
fn drive<V: Lanes, const W: usize, const VECTORS: usize>(
    batch: &Batch<'_>,
    size: Size,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
    step: impl Fn(&mut [Games<V, W>; VECTORS], &Grid<V, W>) -> u32,
) {
    const { assert!(V::COUNT >= 1 && V::COUNT * VECTORS <= MAX_SLOTS) };
    // A local copy avoids false sharing: the caller's batch may lie beside totals that a thread writes.
    let batch = &{ *batch };
    let grid = Grid::<V, W>::new(size);
    let mut queue = Queue::new(batch, parts);
    let mut vectors = [Games::<V, W>::new(); VECTORS];
    let mut ids = [PlayoutId::default(); MAX_SLOTS];
    let mut busy = 0;
    let mut free = u32::MAX >> (MAX_SLOTS - V::COUNT * VECTORS);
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
        free = 0;
        while free == 0 {
            free = busy & step(&mut vectors, &grid);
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
fn pattern_step<V: Lanes, const W: usize>(
    [games]: &mut [Games<V, W>; 1],
    grid: &Grid<V, W>,
    records_first_plays: bool,
) -> u32 {
    games.pattern_step(grid, records_first_plays).to_bits()
}

/// The step of one or two vectors of games under `Uniform` or `Liberty`.
#[inline(always)]
fn step<V: Lanes, const W: usize, const VECTORS: usize>(
    vectors: &mut [Games<V, W>; VECTORS],
    grid: &Grid<V, W>,
    policy: Policy,
    records_first_plays: bool,
) -> u32 {
    let first = vectors[0].draw(grid, policy);
    if const { VECTORS == 1 } {
        vectors[0].play(&first, grid, policy, records_first_plays).to_bits()
    } else {
        let last = vectors[VECTORS - 1].draw(grid, policy);
        let ended = vectors[0].play(&first, grid, policy, records_first_plays).to_bits();
        ended
            | vectors[VECTORS - 1].play(&last, grid, policy, records_first_plays).to_bits()
                << V::COUNT
    }
}

#[inline(always)]
fn slots_in(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let slot = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(slot)
    })
}
