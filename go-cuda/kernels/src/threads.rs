//! `go-cuda`'s trait for a block of threads, on the GPU.

use core::cell::Cell;

use go_cuda::device::{Threads, WARP};

use crate::intrinsics::{atomic, thread, warp};

const WHOLE_WARP: u32 = u32::MAX;

/// Only this crate's entry points have one. The kernels that they give it to start every phase and
/// every vote from code that runs alike in all threads, in blocks of whole warps.
pub(crate) struct Gpu;

impl Threads for Gpu {
    #[inline(always)]
    fn any(&self, mut phase: impl FnMut(usize) -> bool) -> bool {
        let own = phase(thread::thread_idx_x() as usize);
        // SAFETY: see `Gpu`.
        unsafe { thread::sync_threads_or(own.into()) != 0 }
    }

    #[inline(always)]
    fn each(&self, mut phase: impl FnMut(usize)) {
        phase(thread::thread_idx_x() as usize);
        // SAFETY: see `Gpu`.
        unsafe { thread::sync_threads() }
    }

    #[inline(always)]
    fn ballot(&self, masks: [&[Cell<u32>]; 2], mut phase: impl FnMut(usize) -> [bool; 2]) {
        self.each(
            #[inline(always)]
            |thread| {
                let [first, second] = phase(thread);
                // SAFETY: see `Gpu`.
                let votes = unsafe {
                    [
                        warp::warp_vote_ballot(WHOLE_WARP, first),
                        warp::warp_vote_ballot(WHOLE_WARP, second),
                    ]
                };
                if thread.is_multiple_of(WARP) {
                    masks[0][thread / WARP].set(votes[0]);
                    masks[1][thread / WARP].set(votes[1]);
                }
            },
        );
    }

    #[inline(always)]
    fn any_in_warp(&self, vote: bool) -> bool {
        // SAFETY: see `Gpu`.
        unsafe { warp::warp_vote_ballot(WHOLE_WARP, vote) != 0 }
    }

    #[inline(always)]
    fn atomic_add_32(&self, cell: &Cell<u32>, amount: u32) -> u32 {
        // SAFETY: a cell is valid and aligned, and the kernels read a sum only after a barrier.
        unsafe { atomic::atomic_fetch_add_relaxed_u32_device(cell.as_ptr(), amount) }
    }

    #[inline(always)]
    fn atomic_add_64(&self, cell: &Cell<u64>, amount: u64) {
        // SAFETY: a cell is valid and aligned, and the kernels read a sum only after a barrier.
        unsafe { atomic::atomic_fetch_add_relaxed_u64_device(cell.as_ptr(), amount) };
    }
}
