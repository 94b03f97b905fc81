//! The backend that plays on one thread's vector lanes.

use core::ops::Range;

use go_core::lanes::LanePosition;
use go_core::{Batch, Move, Playout, Runner};

#[cfg(target_arch = "x86_64")]
use crate::x86;
use crate::{Isa, MissingIsa, portable};

/// Playouts on the vector lanes of the calling thread. For every core, wrap it in `Threaded`.
///
/// ```
/// use go_simd::{Isa, Simd};
///
/// assert_eq!(Simd::widest().isa(), Isa::widest());
/// assert_eq!(Simd::new(Isa::Avx512).is_ok(), Isa::Avx512.is_available());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd {
    /// Invariant: this CPU has the instruction set, and with `counts_bits` also VPOPCNTDQ. The `unsafe` calls below
    /// rely on that.
    isa: Isa,
    counts_bits: bool,
}

impl Simd {
    /// The backend for `isa`, if this CPU has it.
    pub fn new(isa: Isa) -> Result<Self, MissingIsa> {
        if isa.is_available() { Ok(Self::of_available(isa)) } else { Err(MissingIsa(isa)) }
    }

    /// The backend for the widest instruction set that this CPU has.
    pub fn widest() -> Self {
        Self::of_available(Isa::widest())
    }

    fn of_available(isa: Isa) -> Self {
        Self { isa, counts_bits: isa.counts_bits() }
    }

    /// The same backend, with only the instructions that every CPU of its instruction set has. It plays the same games.
    #[must_use]
    pub const fn without_extensions(self) -> Self {
        Self { counts_bits: false, ..self }
    }

    /// The instruction set in use.
    pub const fn isa(&self) -> Isa {
        self.isa
    }

    /// Plays `moves[i]` in `positions[i]`, as [`go_core::lanes::play_moves`] says.
    // Inlined, so that only the crates that call it spend the time to compile it.
    #[inline]
    #[allow(unsafe_code)]
    pub fn play_moves(&self, positions: &mut [LanePosition], moves: &[Move]) {
        match self.isa {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the constructors saw that the CPU has this instruction set.
            Isa::Avx2 => unsafe { x86::play_moves::<x86::Avx2>(positions, moves) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the constructors saw that the CPU has this instruction set.
            Isa::Avx512 => unsafe { x86::play_moves::<x86::Avx512>(positions, moves) },
            _ => portable::play_moves(positions, moves),
        }
    }
}

impl Default for Simd {
    fn default() -> Self {
        Self::widest()
    }
}

impl Runner for Simd {
    fn runner_name(&self) -> &'static str {
        match self.isa {
            Isa::Portable => "simd-portable",
            Isa::Avx2 => "simd-avx2",
            Isa::Avx512 => "simd-avx512",
        }
    }

    #[allow(unsafe_code)]
    fn for_each_in(
        &self,
        batch: &Batch<'_>,
        parts: &mut dyn Iterator<Item = Range<u64>>,
        visit: &mut dyn FnMut(&Playout<'_>),
    ) {
        match self.isa {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the constructors saw that the CPU has this instruction set.
            Isa::Avx2 => unsafe { x86::play::<x86::Avx2>(batch, parts, visit) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the constructors saw that the CPU has this instruction set, and VPOPCNTDQ.
            Isa::Avx512 if self.counts_bits => unsafe { x86::play_counting(batch, parts, visit) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the constructors saw that the CPU has this instruction set.
            Isa::Avx512 => unsafe { x86::play::<x86::Avx512>(batch, parts, visit) },
            _ => portable::play(batch, parts, visit),
        }
    }
}
