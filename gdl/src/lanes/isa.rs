//! The instruction sets. CPU features appear only here, in thin wrappers.

use std::fmt;

use super::Lanes;
use crate::network::Gates;
use crate::{Budget, Error, Outcome};

/// The vector instructions that playouts use. All play the same games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Isa {
    /// Whatever the build's target always has, such as SSE2 or NEON.
    Portable,
    /// 256 bits, on x86-64.
    Avx2,
    /// 512 bits, on x86-64.
    Avx512,
}

impl Isa {
    /// Every instruction set, the narrowest first.
    pub const ALL: &[Self] = &[Self::Portable, Self::Avx2, Self::Avx512];

    /// The widest that this CPU has.
    pub fn widest() -> Self {
        Self::ALL.iter().copied().rfind(|isa| isa.is_available()).unwrap_or(Self::Portable)
    }

    /// Whether this CPU has it.
    pub fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Self::Avx2.is_available() && is_x86_feature_detected!("avx512f"),
            #[cfg(not(target_arch = "x86_64"))]
            _ => false,
        }
    }

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    pub(crate) fn advance(
        self,
        lanes: &mut Lanes,
        gates: &Gates,
        budget: &Budget,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Error> {
        let mut outcome = Ok(());
        self.enter(
            #[inline(always)]
            || outcome = lanes.advance(gates, budget, outcomes),
        );
        outcome
    }

    /// Calls `work` with these instructions enabled. It gets them only if it is inlined.
    #[allow(unsafe_code)]
    pub(super) fn enter(self, work: impl FnOnce()) {
        match self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the CPU has just been found to have the wrapper's features.
            Self::Avx2 if self.is_available() => unsafe { avx2(work) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the CPU has just been found to have the wrapper's features.
            Self::Avx512 if self.is_available() => unsafe { avx512(work) },
            _ => work(),
        }
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,popcnt")]
fn avx2(work: impl FnOnce()) {
    work();
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,popcnt")]
fn avx512(work: impl FnOnce()) {
    work();
}
