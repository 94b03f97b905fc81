//! Compiles plain loops for wider vectors.

use go_simd::Simd;

/// Calls `work` with AVX2 if `simd` has it. Only what is inlined gets it.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(crate) fn widened(simd: Simd, work: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if matches!(simd.isa(), go_simd::Isa::Avx2 | go_simd::Isa::Avx512) {
        #[target_feature(enable = "avx2,popcnt")]
        fn avx2(work: impl FnOnce()) {
            work();
        }
        // SAFETY: a `Simd` exists only if the CPU has its instruction set, and both of these include the two features.
        return unsafe { avx2(work) };
    }
    work();
}
