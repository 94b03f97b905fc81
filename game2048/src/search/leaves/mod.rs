//! The last ply, where most of a search's slides are.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;

/// Over the empty cells, the sum of the best heuristic that a slide reaches after `rank` falls
/// there. Where that is negative or no slide is legal, the cell adds 0.
#[inline(always)]
pub(crate) fn sum_of_best(board: u64, rank: u16) -> i32 {
    #[cfg(target_arch = "x86_64")]
    if let Some(sum) = avx2::try_sum_of_best(board, rank) {
        return sum;
    }
    portable::sum_of_best(board, rank)
}
