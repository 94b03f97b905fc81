//! The `thread` kernel: a game for each thread, on `go-core`'s own playout.

use go_core::Policy;
use go_core::lanes::{Lanes, Solo};

use super::{Threads, Work};

/// The threads in a block. They share nothing, so any multiple of a warp would do.
pub const BLOCK_THREADS: u32 = 128;

/// Changing games costs a warp most of a step, however few of its threads do it. So a thread whose game
/// has ended waits a few steps, and changes together with others.
const STEPS_BETWEEN_CHANGES: u32 = 12;

/// One thread's part: plays games until none is left.
#[inline(always)]
pub fn play<V: Lanes, const W: usize>(
    threads: &impl Threads,
    work: &Work<'_>,
    mut lane: Solo<V, W>,
    policy: Policy,
) {
    let (mut game, mut job) = (0, 0);
    let mut is_playing = false;
    // The vote holds the warp together. Without it the compiler may make a loop of each game, at whose
    // end a thread would wait for the longest game of its warp.
    loop {
        if !is_playing {
            game = work.take_game(threads);
            is_playing = game < work.launch.games;
            if is_playing {
                job = work.job_of(game);
                lane.start(&work.jobs[job].position, &work.generator_of(game));
            }
        }
        if !threads.any_in_warp(is_playing) {
            return;
        }
        // A loop for each case keeps the test out of the steps.
        let has_ended = is_playing
            && match work.launch.records_first_plays {
                true => take_steps(&mut lane, policy, true),
                false => take_steps(&mut lane, policy, false),
            };
        if has_ended {
            let ending = lane.ending();
            let playout = lane.playout(&ending, work.launch.komi, job, work.index_of(game));
            work.report(game, &ending, &playout);
            is_playing = false;
        }
    }
}

/// Returns whether the game has ended.
#[inline(always)]
fn take_steps<V: Lanes, const W: usize>(
    lane: &mut Solo<V, W>,
    policy: Policy,
    records_first_plays: bool,
) -> bool {
    let mut steps_left = STEPS_BETWEEN_CHANGES;
    // One way out of the loop costs fewer instructions than two.
    loop {
        let has_ended = lane.step(policy, records_first_plays);
        steps_left -= 1;
        if has_ended | (steps_left == 0) {
            return has_ended;
        }
    }
}
