//! The instruction sets, and which of them this CPU has.

use core::{fmt, str::FromStr};

/// A set of vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Isa {
    /// Whatever the build's target always has, through the `wide` crate: SSE2 on x86-64, NEON on
    /// AArch64, and plain integers where there are no vectors.
    Portable,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64: AVX-512 F and BW.
    Avx512,
}

/// Detection at run time needs `std`. Without it, only the build's `target-feature`s count.
#[cfg(target_arch = "x86_64")]
macro_rules! cpu_has {
    ($($feature:tt),+) => {{
        #[cfg(feature = "std")]
        let has = $(std::is_x86_feature_detected!($feature))&&+;
        #[cfg(not(feature = "std"))]
        let has = cfg!(all($(target_feature = $feature),+));
        has
    }};
}

impl Isa {
    /// Every instruction set, narrowest first.
    pub const ALL: &[Self] = &[Self::Portable, Self::Avx2, Self::Avx512];

    /// The instruction sets that this CPU has, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(|isa| isa.is_available())
    }

    /// The widest instruction set that this CPU has.
    pub fn widest() -> Self {
        Self::available().last().unwrap_or(Self::Portable)
    }

    /// Whether this CPU has the instruction set.
    pub fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            // These lists cover the `target_feature` lists in `x86`.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => cpu_has!("avx2", "popcnt"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => cpu_has!("avx512f", "avx512bw", "popcnt"),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Avx2 | Self::Avx512 => false,
        }
    }

    /// Whether this is AVX-512, and the CPU also has its population count, as Ice Lake and Zen 4 do.
    pub(crate) fn counts_bits(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self == Self::Avx512 && cpu_has!("avx512vpopcntdq");
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// The name that [`FromStr`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Isa {
    type Err = ParseIsaError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = |isa: &Self| text.eq_ignore_ascii_case(isa.name());
        Self::ALL.iter().copied().find(named).ok_or(ParseIsaError)
    }
}

/// The text names no instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseIsaError;

impl fmt::Display for ParseIsaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an instruction set is one of:")?;
        Isa::ALL.iter().try_for_each(|isa| write!(f, " {isa}"))
    }
}

impl core::error::Error for ParseIsaError {}

/// This CPU lacks the instruction set that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MissingIsa(pub Isa);

impl fmt::Display for MissingIsa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this CPU does not have {}; the widest it has is {}", self.0, Isa::widest())
    }
}

impl core::error::Error for MissingIsa {}
