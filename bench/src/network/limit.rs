//! The most `f32` multiply-adds a second that one core can do.

use go_net::Isa;

use crate::race::Turn;

/// It bears the instruction set's name.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
pub(super) fn entrant<'a>(isa: Isa) -> Option<Turn<'a>> {
    use std::arch::x86_64::*;
    use std::hint::black_box;

    const STEPS: usize = 10_000_000;
    /// Enough independent sums to hide the instruction's latency, and few enough for the registers.
    const SUMS: usize = 12;

    macro_rules! chains {
        ($name:ident, $features:literal, $splat:ident, $fma:ident) => {
            #[target_feature(enable = $features)]
            fn $name() {
                let (half, mut sums) = (black_box($splat(0.5)), black_box([$splat(1.0); SUMS]));
                for _ in 0..STEPS {
                    for sum in &mut sums {
                        *sum = $fma(*sum, half, half);
                    }
                }
                black_box(sums.map(|sum| sum));
            }
        };
    }
    chains!(avx2, "avx2,fma", _mm256_set1_ps, _mm256_fmadd_ps);
    chains!(avx512, "avx512f", _mm512_set1_ps, _mm512_fmadd_ps);

    let (chains, lanes): (unsafe fn(), usize) = match isa {
        _ if !isa.is_available() || !is_x86_feature_detected!("fma") => return None,
        Isa::Avx2 => (avx2, 8),
        Isa::Avx512 => (avx512, 16),
        _ => return None,
    };
    let run = move || {
        let start = cpu_time::ThreadTime::try_now()?;
        // SAFETY: the CPU has the function's instruction set, as checked above.
        unsafe { chains() };
        Ok((STEPS * SUMS * lanes) as f64 / start.try_elapsed()?.as_secs_f64())
    };
    Some((isa.name().to_owned(), Box::new(run)))
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn entrant<'a>(_: Isa) -> Option<Turn<'a>> {
    None
}
