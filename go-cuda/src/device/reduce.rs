//! The reduction kernel: a prefix sum turns the results of games into the totals of jobs.
//!
//! Each block scans a tile of games, whatever jobs they belong to. A job's games lie together, so its
//! share of the tile is the sum up to its last game, less the sum before its first:
//!
//! ```text
//! job      0  0  0  1  1  2
//! wins     1  0  1  1  1  0
//! scan     1  1  2  3  4  4      job 0: 2    job 1: 4 - 2    job 2: 4 - 4
//! ```

use core::cell::Cell;

use go_core::{Color, Komi, Score, Size};

use super::{GameResult, JobSums, Threads};

/// The games in a tile, and the threads in a block.
pub const TILE: usize = 256;

/// Four counts are scanned as fields of one word. Each is wide enough for a whole tile.
const WIN_BITS: u32 = 12;
const MOVE_BITS: u32 = 20;
const _: () = assert!(TILE < 1 << WIN_BITS);
const _: () = assert!(TILE as u32 * Size::MAX.move_limit() < 1 << MOVE_BITS);

/// A block's shared memory: the counts and the digest of each game, twice, so that a round of the scan
/// reads one copy and writes the other.
#[derive(Debug)]
pub struct Shared(pub [[Cell<[u64; 2]>; TILE]; 2]);

/// Adds the results of one tile to `sums`.
#[inline(always)]
pub fn reduce(
    threads: &impl Threads,
    shared: &Shared,
    tile: &[GameResult],
    komi: Komi,
    sums: &[JobSums<Cell<u64>>],
) {
    let (mut from, mut to) = (&shared.0[0], &shared.0[1]);
    threads
        .each(|thread| from[thread].set(tile.get(thread).map_or([0; 2], |game| pack(game, komi))));
    for round in 0..TILE.ilog2() {
        threads.each(|thread| {
            let earlier = thread.checked_sub(1 << round).map_or([0; 2], |other| from[other].get());
            let own = from[thread].get();
            to[thread].set([own[0].wrapping_add(earlier[0]), own[1].wrapping_add(earlier[1])]);
        });
        (from, to) = (to, from);
    }
    threads.each(|thread| {
        let job_at = |place: usize| tile.get(place).map(|game| game.job as usize);
        let (Some(job), next) = (job_at(thread), job_at(thread + 1)) else { return };
        if next == Some(job) {
            return;
        }
        for (field, sum) in unpack(from[thread].get()).into_iter().enumerate() {
            threads.atomic_add_64(&sums[job][field], sum);
            if let Some(next) = next {
                threads.atomic_add_64(&sums[next][field], sum.wrapping_neg());
            }
        }
    });
}

/// From the top bit down: balance, moves, White's win, Black's win. The balance is signed, so it goes
/// first, where a borrow cannot reach another field.
#[inline(always)]
fn pack(game: &GameResult, komi: Komi) -> [u64; 2] {
    let winner = Score::new(game.balance.into(), komi).winner();
    let won = |color| u64::from(winner == Some(color));
    let upper = (game.balance as u64) << MOVE_BITS | u64::from(game.moves);
    [(upper << WIN_BITS | won(Color::White)) << WIN_BITS | won(Color::Black), game.digest]
}

#[inline(always)]
fn unpack([counts, digest]: [u64; 2]) -> JobSums {
    let field = |start: u32, bits: u32| counts >> start & ((1 << bits) - 1);
    let balance = counts as i64 >> (2 * WIN_BITS + MOVE_BITS);
    let moves = field(2 * WIN_BITS, MOVE_BITS);
    [field(0, WIN_BITS), field(WIN_BITS, WIN_BITS), moves, balance as u64, digest]
}
