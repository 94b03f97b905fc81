//! The `thread` kernel: a game for each thread, on `go-core`'s own playout.

use go_core::Policy;
use go_core::lanes::{Lanes, SingleLane};

use super::{Threads, Work};

/// The threads in a block. They share nothing, so any multiple of a warp would do.
pub const BLOCK_THREADS: u32 = 128;

/// Scoring a game and starting the next costs a warp most of a step, however few of its threads do it.
/// So a thread whose game has ended waits for up to this many steps, and restarts together with others.
const STEPS_BETWEEN_RESTARTS: u32 = 12;

/// One thread's part: plays games until none is left.
#[inline(always)]
pub fn play<V: Lanes, const W: usize>(
    threads: &impl Threads,
    work: &Work<'_>,
    mut lane: SingleLane<V, W>,
    policy: Policy,
) {
    let (mut game, mut job) = (0, 0);
    let mut is_playing = false;
    // The vote keeps the warp converged. Without it the compiler may give each game an inner loop, and
    // every thread would then wait for the longest game of its warp.
    loop {
        if !is_playing {
            game = work.take_game(threads);
            is_playing = game < work.launch.games;
            if is_playing {
                job = work.job_of(game);
                lane.start(&work.jobs[job].position, &work.generator_of(job, game));
            }
        }
        if !threads.any_in_warp(is_playing) {
            return;
        }
        // The loop is compiled for each value of the flag, so that a step does not test it.
        let has_ended = is_playing
            && match work.launch.records_first_plays {
                true => take_steps(&mut lane, policy, true),
                false => take_steps(&mut lane, policy, false),
            };
        if has_ended {
            let ending = lane.ending();
            let playout = lane.playout(&ending, work.launch.komi, job, work.index_of(job, game));
            work.report(game, &ending, &playout);
            is_playing = false;
        }
    }
}

/// Returns whether the game has ended.
#[inline(always)]
fn take_steps<V: Lanes, const W: usize>(
    lane: &mut SingleLane<V, W>,
    policy: Policy,
    records_first_plays: bool,
) -> bool {
    let mut steps_left = STEPS_BETWEEN_RESTARTS;
    // A loop with one exit compiles to fewer instructions than one with two.
    loop {
        let has_ended = lane.step(policy, records_first_plays);
        steps_left -= 1;
        if has_ended | (steps_left == 0) {
            return has_ended;
        }
    }
}
