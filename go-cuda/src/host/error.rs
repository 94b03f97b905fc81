//! The driver's errors, in words that say what to do.

use cust::error::CudaError as DriverError;
use go_core::BackendError;

/// Why a GPU could not be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CudaError {
    /// No GPU has that number.
    #[error(
        "there is no GPU {number}: the driver offers {count}, numbered from 0 (see nvidia-smi -L)"
    )]
    NoSuchDevice {
        /// The number that was asked for.
        number: u32,
        /// How many there are.
        count: u32,
    },
    /// The GPU cannot run the kernels.
    #[error("the {name} has compute capability {major}.{minor}; use a GPU with 7.5 or later")]
    TooOld {
        /// The GPU's name.
        name: String,
        /// The major number of its compute capability.
        major: i32,
        /// The minor number of its compute capability.
        minor: i32,
    },
    /// The driver refused.
    #[error("{advice} ({code})")]
    Driver {
        /// What went wrong, and what to do.
        advice: &'static str,
        /// The name of the driver's error.
        code: String,
    },
}

impl CudaError {
    /// `cust` stays out of this crate's public types, so that it can be replaced.
    pub(super) fn from_driver(error: DriverError) -> Self {
        // `cust`'s `Display` asks the driver, and fails if that is what is broken.
        Self::Driver { advice: advice(error), code: format!("{error:?}") }
    }
}

pub(super) fn failure(error: DriverError) -> BackendError {
    BackendError::Failed(advice(error))
}

fn advice(error: DriverError) -> &'static str {
    use DriverError::*;
    match error {
        NoDevice => "the driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES",
        OutOfMemory => {
            "the GPU is out of memory; stop other programs that use it, or choose another"
        }
        InvalidPtx | NoBinaryForGpu => "the driver cannot compile the kernels; update it",
        LaunchTimeout => "a launch on the GPU timed out; use a GPU that drives no display",
        EccUncorrectable => "the GPU's memory is faulty; see nvidia-smi -q -d ECC",
        LaunchFailed | LaunchOutOfResources | IllegalAddress | IllegalInstruction
        | MisalignedAddress => {
            "a launch on the GPU failed; check the GPU with nvidia-smi, and if it is sound, report this"
        }
        _ => {
            "NVIDIA's driver failed; check with nvidia-smi that it is loaded, and not the toolkit's stub"
        }
    }
}
