//! Keeps the lanes full: a lane takes the next playout as soon as its own ends.

use core::ops::Range;

use super::finished::Playout;
use super::grid::Grid;
use super::queue::{Queue, Ticket};
use super::step::Games;
use crate::lanes::{Lanes, Layout};
use crate::{Batch, Generator, Policy, Size};

/// The games in flight are bits of a `u32`.
const MAX_SLOTS: usize = u32::BITS as usize;

/// Plays on the lanes of `Narrow`, which has 32-bit words, or for large boards on those of `Wide`,
/// which has 64-bit words. This is all of [`Runner::for_each_in`](crate::Runner::for_each_in), and
/// it allocates nothing.
pub fn play<Narrow: Lanes<Word = u32>, Wide: Lanes<Word = u64>>(
    batch: &Batch<'_>,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    let Some(size) = batch.size() else { return };
    // A step on a small board is mostly one chain of dependent instructions, so two teams of lanes
    // take turns and fill each other's gaps. Larger boards keep the CPU busy with one.
    let play = match Layout::of(size) {
        Layout::SMALL => play_packed::<Narrow, { Layout::SMALL.words }, 2>,
        Layout::MEDIUM => play_packed::<Narrow, { Layout::MEDIUM.words }, 1>,
        _ => play_packed::<Wide, { Layout::LARGE.words }, 1>,
    };
    play(batch, size, parts, visit);
}

/// Each policy gets a function of its own, with no test of the policy left in it.
fn play_packed<V: Lanes, const W: usize, const TEAMS: usize>(
    batch: &Batch<'_>,
    size: Size,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    let records = batch.records_first_plays();
    macro_rules! drive_with {
        (|$teams:ident, $grid:ident| $step:expr) => {
            V::enter(
                #[inline(always)]
                || {
                    drive(
                        batch,
                        size,
                        parts,
                        visit,
                        #[inline(always)]
                        |$teams, $grid: &Grid<V, W>| $step,
                    );
                },
            )
        };
    }
    match batch.policy() {
        Policy::Uniform => {
            drive_with!(|teams, grid| step::<V, W, TEAMS>(teams, grid, Policy::Uniform, records))
        }
        Policy::Liberty => {
            drive_with!(|teams, grid| step::<V, W, TEAMS>(teams, grid, Policy::Liberty, records))
        }
        // Its step has loops, across which a second team could fill no gaps.
        Policy::Pattern => drive_with!(|teams, grid| pattern_step(teams, grid, records)),
    }
}

/// `step` takes one step in every lane, and returns the slots whose games ended.
#[inline(always)]
fn drive<V: Lanes, const W: usize, const TEAMS: usize>(
    batch: &Batch<'_>,
    size: Size,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
    step: impl Fn(&mut [Games<V, W>; TEAMS], &Grid<V, W>) -> u32,
) {
    const { assert!(V::COUNT >= 1 && V::COUNT * TEAMS <= MAX_SLOTS) };
    // The caller's batch may share a cache line with totals that another thread keeps writing.
    let batch = &{ *batch };
    let grid = Grid::<V, W>::new(size);
    let mut queue = Queue::new(batch, parts);
    let mut teams = [Games::<V, W>::new(); TEAMS];
    let mut tickets = [Ticket::default(); MAX_SLOTS];
    let mut busy = 0;
    let mut free = u32::MAX >> (MAX_SLOTS - V::COUNT * TEAMS);
    loop {
        for slot in slots_in(free) {
            // A lane that gets no playout goes on with its old game, which nobody looks at.
            let Some((ticket, start)) = queue.next() else { break };
            let generator = Generator::new(batch.seed(), ticket.index);
            teams[slot / V::COUNT % TEAMS].start(slot % V::COUNT, start, &generator);
            tickets[slot] = ticket;
            busy |= 1 << slot;
        }
        if busy == 0 {
            return;
        }
        free = 0;
        while free == 0 {
            free = busy & step(&mut teams, &grid);
        }
        busy &= !free;
        for slot in slots_in(free) {
            let Ticket { white_starts, job, index } = tickets[slot];
            let ending = teams[slot / V::COUNT % TEAMS].ending(slot % V::COUNT, size, white_starts);
            visit(&Playout::new::<V::Word, W>(&ending, size, batch.komi(), job, index));
        }
    }
}

#[inline(always)]
fn pattern_step<V: Lanes, const W: usize>(
    [team]: &mut [Games<V, W>; 1],
    grid: &Grid<V, W>,
    records_first_plays: bool,
) -> u32 {
    team.pattern_step(grid, records_first_plays).to_bits()
}

/// The step of one or two teams under `Uniform` or `Liberty`.
#[inline(always)]
fn step<V: Lanes, const W: usize, const TEAMS: usize>(
    teams: &mut [Games<V, W>; TEAMS],
    grid: &Grid<V, W>,
    policy: Policy,
    records_first_plays: bool,
) -> u32 {
    let first = teams[0].draw(grid, policy);
    if const { TEAMS == 1 } {
        teams[0].play(&first, grid, policy, records_first_plays).to_bits()
    } else {
        let last = teams[TEAMS - 1].draw(grid, policy);
        let ended = teams[0].play(&first, grid, policy, records_first_plays).to_bits();
        ended
            | teams[TEAMS - 1].play(&last, grid, policy, records_first_plays).to_bits() << V::COUNT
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
