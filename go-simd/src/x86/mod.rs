//! AVX2 and AVX-512, behind one trait, so that [`vector`] implements the lanes once for both.
//!
//! # Safety
//!
//! The methods here are safe to call only on a CPU that has their instructions. Nothing outside this
//! module can reach them except through the `unsafe` functions below, whose callers vouch for the CPU.

mod avx2;
mod avx512;
mod vector;

use core::arch::x86_64::__m512i;
use core::ops::Range;

use go_core::lanes::{self, LanePosition};
use go_core::{Batch, Move, Playout};

pub(crate) use avx2::Avx2;
pub(crate) use avx512::Avx512;
use vector::Vector;

/// # Safety
///
/// The CPU has the features that `R::enter` enables.
pub(crate) unsafe fn play<R: InstructionSet>(
    batch: &Batch<'_>,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    lanes::play::<Vector<R::Register, u32>, Vector<R::Register, u64>>(batch, parts, visit);
}

/// Plays on AVX-512 with VPOPCNTDQ, which saves large boards a twentieth of their time. Small boards would gain too
/// little for the time that it takes to compile them again.
///
/// # Safety
///
/// The CPU has the features that `enter_counting` enables for AVX-512.
pub(crate) unsafe fn play_counting(
    batch: &Batch<'_>,
    parts: &mut dyn Iterator<Item = Range<u64>>,
    visit: &mut dyn FnMut(&Playout<'_>),
) {
    lanes::play::<Vector<__m512i, u32>, Vector<__m512i, u64, true>>(batch, parts, visit);
}

/// # Safety
///
/// The CPU has the features that `R::enter` enables.
pub(crate) unsafe fn play_moves<R: InstructionSet>(positions: &mut [LanePosition], moves: &[Move]) {
    lanes::play_moves::<Vector<R::Register, u32>, Vector<R::Register, u64>>(positions, moves);
}

/// Names a register to the rest of the crate, without giving it the register's methods.
pub(crate) trait InstructionSet {
    #[expect(private_bounds, reason = "the methods must stay in this module")]
    type Register: Register;
}

/// A vector register. A suffix is the width of the elements, and a comparison gives all ones or all
/// zeros in each.
trait Register: Copy {
    /// The register's bits as an array of 32-bit elements, lowest first.
    type Elements: AsRef<[u32]> + AsMut<[u32]>;

    /// Calls `work` with the register's CPU features enabled.
    fn enter(work: impl FnOnce());

    /// Calls `work` with those features, and the one that [`ones_64`](Self::ones_64) needs.
    fn enter_counting(_work: impl FnOnce()) {
        unreachable!("only AVX-512 counts bits");
    }

    /// The population count of each element.
    fn ones_64(self) -> Self {
        unreachable!("only AVX-512 counts bits");
    }

    fn elements(&self) -> &Self::Elements;
    fn elements_mut(&mut self) -> &mut Self::Elements;
    fn splat_32(element: u32) -> Self;
    fn splat_64(element: u64) -> Self;
    fn splat_128(bytes: [u8; 16]) -> Self;

    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn add_32(self, other: Self) -> Self;
    fn add_64(self, other: Self) -> Self;
    fn sub_8(self, other: Self) -> Self;
    fn sub_32(self, other: Self) -> Self;
    fn sub_64(self, other: Self) -> Self;
    fn mul_32(self, other: Self) -> Self;
    /// The 64-bit products of the low halves.
    fn mul_64(self, other: Self) -> Self;
    fn shl_32(self, bits: Self) -> Self;
    fn shl_64(self, bits: Self) -> Self;
    fn shr_32(self, bits: Self) -> Self;
    fn shr_64(self, bits: Self) -> Self;
    fn eq_8(self, other: Self) -> Self;
    fn eq_32(self, other: Self) -> Self;
    fn eq_64(self, other: Self) -> Self;
    /// Compares 32-bit elements as signed numbers.
    fn gt_32(self, other: Self) -> Self;
    /// Compares 64-bit elements as signed numbers.
    fn gt_64(self, other: Self) -> Self;

    /// The top bit of each element.
    fn signs_32(self) -> u32;
    /// The top bit of each element.
    fn signs_64(self) -> u32;
    /// The sum of the absolute differences between the eight bytes of each element.
    fn byte_distance_64(self, other: Self) -> Self;
    /// The bytes that `indices` picks from each 128 bits.
    fn shuffle_8(self, indices: Self) -> Self;
    /// The bytes of `set` where the top bit is set, and of `clear` elsewhere.
    fn select_8(self, set: Self, clear: Self) -> Self;
    /// The elements of `set` where `self` has all ones, and of `clear` where it has all zeros.
    fn select_32(self, set: Self, clear: Self) -> Self;
    fn select_64(self, set: Self, clear: Self) -> Self;
    /// `self | (first & second)`, as [`Lanes::or_and`](lanes::Lanes::or_and) wants it.
    fn or_and(self, first: Self, second: Self) -> Self;
    /// The bits that are set in at least two of the three.
    fn majority(self, second: Self, third: Self) -> Self;
}

/// Writes methods whose bodies are intrinsics on values, with no pointers.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty { $body:expr })*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) -> $output {
            // SAFETY: the body needs only that the CPU has the instructions. See the module's docs.
            unsafe { $body }
        }
    )*};
}

use intrinsics;
