//! Every GPU intrinsic, under the name that `cuda_std` gives it or would.

pub mod thread {
    use core::arch::{asm, nvptx};

    #[inline(always)]
    pub fn thread_idx_x() -> u32 {
        // SAFETY: it reads a special register.
        unsafe { nvptx::_thread_idx_x() as u32 }
    }

    #[inline(always)]
    pub fn block_idx_x() -> u32 {
        // SAFETY: it reads a special register.
        unsafe { nvptx::_block_idx_x() as u32 }
    }

    /// # Safety
    ///
    /// Every thread of the block comes to this same call.
    #[inline(always)]
    pub unsafe fn sync_threads() {
        // SAFETY: the caller's promise.
        unsafe { nvptx::_syncthreads() }
    }

    /// # Safety
    ///
    /// Every thread of the block comes to this same call.
    #[inline(always)]
    pub unsafe fn sync_threads_or(predicate: u32) -> u32 {
        let any;
        // SAFETY: the caller's promise. Without `nomem`, no access to memory moves across it.
        unsafe {
            asm!(
                "{{ .reg .pred own, any; setp.ne.u32 own, {1}, 0; bar.red.or.pred any, 0, own; selp.u32 {0}, 1, 0, any; }}",
                out(reg32) any,
                in(reg32) predicate,
            );
        }
        any
    }
}

pub mod warp {
    use core::arch::asm;

    /// # Safety
    ///
    /// Every thread that `mask` names comes to this same call.
    #[inline(always)]
    pub unsafe fn warp_vote_ballot(mask: u32, predicate: bool) -> u32 {
        let votes;
        // SAFETY: the caller's promise.
        unsafe {
            asm!(
                "{{ .reg .pred own; setp.ne.u32 own, {1}, 0; vote.sync.ballot.b32 {0}, own, {2}; }}",
                out(reg32) votes,
                in(reg32) u32::from(predicate),
                in(reg32) mask,
            );
        }
        votes
    }
}

pub mod shared {
    use core::arch::{asm, global_asm};

    global_asm!(".extern .shared .align 16 .b8 dynamic_shared[];");

    /// The shared memory that the launch asked for.
    #[inline(always)]
    pub fn dynamic_shared_mem<T>() -> *mut T {
        let address;
        // SAFETY: it only computes an address.
        unsafe {
            asm!("cvta.shared.u64 {}, dynamic_shared;", out(reg64) address, options(pure, nomem))
        };
        address
    }
}

pub mod atomic {
    use core::arch::asm;

    /// # Safety
    ///
    /// `address` is valid and aligned, and until the next barrier it is only added to.
    #[inline(always)]
    pub unsafe fn atomic_fetch_add_relaxed_u32_device(address: *mut u32, amount: u32) -> u32 {
        let old;
        // SAFETY: the caller's promise.
        unsafe {
            asm!("atom.add.u32 {}, [{}], {};", out(reg32) old, in(reg64) address, in(reg32) amount)
        };
        old
    }

    /// # Safety
    ///
    /// `address` is valid and aligned, and until the next barrier it is only added to.
    #[inline(always)]
    pub unsafe fn atomic_fetch_add_relaxed_u64_device(address: *mut u64, amount: u64) -> u64 {
        let old;
        // SAFETY: the caller's promise.
        unsafe {
            asm!("atom.add.u64 {}, [{}], {};", out(reg64) old, in(reg64) address, in(reg64) amount)
        };
        old
    }
}

/// Stops the launch with an error.
pub fn trap() -> ! {
    // SAFETY: it has no precondition.
    unsafe { core::arch::nvptx::trap() }
}
