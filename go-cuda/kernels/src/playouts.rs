//! The entry points that play games, and add up their results.

use core::cell::Cell;
use core::slice;

use go_core::lanes::{PackedEnding, SingleLane};
use go_core::{PointCounts, Policy};
use go_cuda::device::{
    GameResult, JobSums, Launch, LaunchJob, Work, block, points, reduce, thread,
};

use crate::intrinsics::shared::dynamic_shared_mem;
use crate::intrinsics::thread::block_idx_x;
use crate::threads::Gpu;

macro_rules! playing_kernels {
    ($($name:ident: |$work:ident| $body:expr;)*) => {$(
        /// # Safety
        ///
        /// The pointers lead to as many items as `launch` says, and the blocks have the threads and
        /// the shared memory that this kernel's module asks for.
        #[unsafe(no_mangle)]
        pub unsafe extern "ptx-kernel" fn $name(
            launch: Launch,
            jobs: *const LaunchJob,
            next_game: *const Cell<u32>,
            results: *const Cell<GameResult>,
            endings: *const Cell<PackedEnding>,
        ) {
            let (games, keeps_endings) = (launch.games as usize, usize::from(launch.keeps_endings));
            // SAFETY: the caller's promise.
            let $work = unsafe {
                &Work {
                    launch,
                    jobs: slice::from_raw_parts(jobs, launch.jobs as usize),
                    next_game: &*next_game,
                    results: slice::from_raw_parts(results, games),
                    endings: slice::from_raw_parts(endings, games * keeps_endings),
                }
            };
            $body
        }
    )*};
}

playing_kernels! {
    thread_small_uniform: |work| thread::play(&Gpu, work, SingleLane::small(work.launch.size).unwrap(), Policy::Uniform);
    thread_small_liberty: |work| thread::play(&Gpu, work, SingleLane::small(work.launch.size).unwrap(), Policy::Liberty);
    thread_small_pattern: |work| thread::play(&Gpu, work, SingleLane::small(work.launch.size).unwrap(), Policy::Pattern);
    thread_medium_uniform: |work| thread::play(&Gpu, work, SingleLane::medium(work.launch.size).unwrap(), Policy::Uniform);
    thread_medium_liberty: |work| thread::play(&Gpu, work, SingleLane::medium(work.launch.size).unwrap(), Policy::Liberty);
    thread_medium_pattern: |work| thread::play(&Gpu, work, SingleLane::medium(work.launch.size).unwrap(), Policy::Pattern);
    thread_large_uniform: |work| thread::play(&Gpu, work, SingleLane::large(work.launch.size).unwrap(), Policy::Uniform);
    thread_large_liberty: |work| thread::play(&Gpu, work, SingleLane::large(work.launch.size).unwrap(), Policy::Liberty);
    thread_large_pattern: |work| thread::play(&Gpu, work, SingleLane::large(work.launch.size).unwrap(), Policy::Pattern);
    block_uniform: |work| block::play(&Gpu, block_memory(), work, Policy::Uniform);
    block_liberty: |work| block::play(&Gpu, block_memory(), work, Policy::Liberty);
}

#[inline(always)]
fn block_memory() -> &'static block::Shared {
    // SAFETY: the block kernels are launched with this much shared memory, and any bytes are valid.
    unsafe { &*dynamic_shared_mem() }
}

/// # Safety
///
/// The pointers lead to as many items as `launch` says, and there is a block for each tile, with the
/// threads and the shared memory that `reduce` asks for.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn sum_results(
    launch: Launch,
    results: *const GameResult,
    sums: *const JobSums<Cell<u64>>,
) {
    // SAFETY: the caller's promise. Any bytes are valid in the shared memory.
    let (results, sums, shared) = unsafe {
        let results = slice::from_raw_parts(results, launch.games as usize);
        (results, slice::from_raw_parts(sums, launch.jobs as usize), &*dynamic_shared_mem())
    };
    let rest = &results[block_idx_x() as usize * reduce::TILE..];
    reduce::reduce(&Gpu, shared, &rest[..rest.len().min(reduce::TILE)], launch.komi, sums);
}

/// # Safety
///
/// The pointers lead to as many items as `launch` says, and there is a block for each tile, with the
/// threads and the shared memory that `points` asks for.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn count_points(
    launch: Launch,
    results: *const GameResult,
    endings: *const PackedEnding,
    counts: *const Cell<u64>,
) {
    let first = block_idx_x() as usize * points::TILE;
    let games = points::TILE.min(launch.games as usize - first);
    let places = launch.jobs as usize * PointCounts::for_each_job(launch.size);
    // SAFETY: the caller's promise. Any bytes are valid in the shared memory.
    let (tile, counts, shared) = unsafe {
        let results = slice::from_raw_parts(results.add(first), games);
        let endings = slice::from_raw_parts(endings.add(first), games);
        ((results, endings), slice::from_raw_parts(counts, places), &*dynamic_shared_mem())
    };
    points::count(&Gpu, shared, launch, tile, counts);
}
