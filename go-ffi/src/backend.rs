//! Opens the backend that C asks for.

use std::ffi::c_int;
use std::num::NonZeroUsize;

use go_core::{Backend, Policy, Scalar};
use go_engine::{Engine, Settings};
use go_simd::{Simd, Threaded};

use crate::error::{Code, Error};

const MAX_THREADS: c_int = 4096;

/// In the header's order.
#[derive(Clone, Copy, PartialEq)]
enum Name {
    Auto,
    Scalar,
    Simd,
    Cuda,
    CudaBlock,
}

pub(crate) fn engine(backend: c_int, threads: c_int) -> Result<Engine, Error> {
    let names = [Name::Auto, Name::Scalar, Name::Simd, Name::Cuda, Name::CudaBlock];
    let name = crate::numbered(&names, backend);
    let name = name.ok_or_else(|| Code::Option.because(format_args!("{backend} is no backend")))?;
    if !(0..=MAX_THREADS).contains(&threads) {
        return Err(Code::Option.because(format_args!("threads are from 0 to {MAX_THREADS}")));
    }
    let threads = NonZeroUsize::new(threads as usize).unwrap_or(Threaded::default().threads());

    let (simd, mut settings) = (Threaded::new(Simd::widest(), threads), Settings::default());
    if name == Name::CudaBlock {
        settings.policy = Policy::Uniform;
    }
    Ok(match name {
        Name::Scalar => Engine::new(Threaded::new(Scalar, threads), settings),
        // A few cores search a tree faster than a GPU does.
        Name::Auto | Name::Simd => Engine::new(simd, settings),
        // A game goes on if the GPU fails.
        Name::Cuda | Name::CudaBlock => Engine::from_boxed(gpu(name == Name::CudaBlock)?, settings)
            .with_fallback(Box::new(simd), |_| {}),
    })
}

#[cfg(feature = "cuda")]
fn gpu(is_block: bool) -> Result<Box<dyn Backend + Send>, Error> {
    let kernel = if is_block { go_cuda::Kernel::Block } else { go_cuda::Kernel::Thread };
    Ok(Box::new(go_cuda::Cuda::new(0, kernel).map_err(|why| Code::Backend.because(why))?))
}

#[cfg(not(feature = "cuda"))]
fn gpu(_: bool) -> Result<Box<dyn Backend + Send>, Error> {
    Err(Code::Backend
        .because("this build has no GPU support; build go-ffi with the feature `cuda`"))
}
