//! The kernel that adds up ownership and first plays, so that final boards need not leave the device.
//!
//! A block takes a tile of games. First each thread marks one game, in shared memory. Then each takes a colour
//! and a point through all the games, and adds to a job's counts once, where that job's games end.

use core::cell::Cell;

use go_core::lanes::{MarkPlace, PackedEnding, PackedMarks};
use go_core::{PointCounts, Score};

use super::{GameResult, Launch, Threads};

/// The games in a tile, and the threads in a block. Twice as many would need more shared memory than a block
/// gets without asking.
pub const TILE: usize = 128;

/// A block's shared memory. It may start with any bytes.
#[derive(Debug)]
pub struct Shared {
    marks: [[Cell<u64>; PackedMarks::WORDS]; TILE],
    jobs: [Cell<u32>; TILE],
}

impl Default for Shared {
    fn default() -> Self {
        let marks = [const { [const { Cell::new(!0) }; PackedMarks::WORDS] }; TILE];
        Self { marks, jobs: [const { Cell::new(!0) }; TILE] }
    }
}

/// Adds one tile's games to `counts`, which are the words of each job's [`PointCounts`].
#[inline(always)]
pub fn count(
    threads: &impl Threads,
    shared: &Shared,
    launch: Launch,
    (results, endings): (&[GameResult], &[PackedEnding]),
    counts: &[Cell<u64>],
) {
    threads.each(
        #[inline(always)]
        |thread| {
            let Some(result) = results.get(thread) else { return };
            let winner = Score::new(result.balance.into(), launch.komi).winner();
            let marks = PackedMarks::new(&endings[thread], launch.size, winner);
            for word in 0..PackedMarks::WORDS {
                shared.marks[thread][word].set(marks.0[word]);
            }
            shared.jobs[thread].set(result.job);
        },
    );
    let places = PointCounts::for_each_job(launch.size);
    threads.each(
        #[inline(always)]
        |thread| {
            for place in (thread..places).step_by(TILE) {
                let mark = MarkPlace::new(launch.size, place as u32);
                let add = |job: u32, sum: PointCounts| {
                    threads.atomic_add_64(&counts[job as usize * places + place], sum.to_bits());
                };
                let (mut job, mut sum) = (shared.jobs[0].get(), PointCounts::default());
                for (marks, next) in shared.marks[..results.len()].iter().zip(&shared.jobs) {
                    if next.get() != job {
                        add(job, sum);
                        (job, sum) = (next.get(), PointCounts::default());
                    }
                    sum += mark.read(|word| marks[word].get());
                }
                add(job, sum);
            }
        },
    );
}
