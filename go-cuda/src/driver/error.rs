//! The driver's errors, in words that say what to do.

use std::ffi::c_int;

use cust::error::CudaError as DriverError;

use crate::host::queue::Failure;

/// Why a GPU could not be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CudaError {
    /// No GPU has that number.
    #[error(
        "there is no GPU {number}: the driver offers {count}, numbered from 0 in CUDA's own order"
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
        Self::Driver { advice: failure(error), code: format!("{error:?}") }
    }
}

/// The error for a `code` that comes straight from the driver, unless that is success.
pub(super) fn check(code: c_int) -> Result<(), CudaError> {
    let name = match code {
        0 => return Ok(()),
        2 => "OutOfMemory".to_owned(),
        100 => "NoDevice".to_owned(),
        _ => format!("CUDA error {code}"),
    };
    Err(CudaError::Driver { advice: advice(code), code: name })
}

pub(super) fn failure(error: DriverError) -> Failure {
    advice(error as c_int)
}

/// The codes are those of `CUresult` in `cuda.h`.
fn advice(code: c_int) -> &'static str {
    match code {
        2 => "the GPU is out of memory; stop other programs that use it, or choose another",
        34 => {
            "the libcuda that was loaded is the toolkit's stub; take its folder out of LD_LIBRARY_PATH"
        }
        46 => {
            "the GPU is busy or unavailable; in an exclusive compute mode only one program can use it (see nvidia-smi -q -d COMPUTE)"
        }
        100 => "the driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES",
        209 | 218 | 222 => "the driver cannot compile the kernels; update it",
        214 => "the GPU's memory is faulty; see nvidia-smi -q -d ECC",
        221 => {
            "the driver's PTX compiler, libnvidia-ptxjitcompiler, is missing; install it, or pass it to the container"
        }
        700 | 701 | 715 | 716 | 719 => {
            "a launch on the GPU failed; check the GPU with nvidia-smi, and if it is sound, report this"
        }
        702 => "a launch on the GPU timed out; use a GPU that drives no display",
        803 | 804 => {
            "libcuda and the kernel's driver are of different versions; restart the machine after an update, or remove a stray libcuda"
        }
        _ => "NVIDIA's driver failed; check with nvidia-smi that it is loaded",
    }
}
