//! Chooses the backend that C asks for.

use std::ffi::c_int;
use std::num::NonZeroUsize;

use go_engine::{BackendKind, Builder, GpuKernel};

use crate::error::{Code, Error};

const MAX_THREADS: c_int = 4096;

/// In the header's order.
const BACKENDS: [(BackendKind, Option<GpuKernel>); 5] = [
    (BackendKind::Auto, None),
    (BackendKind::Scalar, None),
    (BackendKind::Simd, None),
    (BackendKind::Cuda, Some(GpuKernel::Thread)),
    (BackendKind::Cuda, Some(GpuKernel::Block)),
];

pub(crate) fn builder(backend: c_int, threads: c_int) -> Result<Builder, Error> {
    let mut builder = Builder::default();
    (builder.backend, builder.kernel) = crate::numbered(&BACKENDS, backend)
        .ok_or_else(|| Code::Option.because(format_args!("{backend} is no backend")))?;
    if !(0..=MAX_THREADS).contains(&threads) {
        return Err(Code::Option.because(format_args!("threads are from 0 to {MAX_THREADS}")));
    }
    builder.threads = NonZeroUsize::new(threads as usize);
    Ok(builder)
}
