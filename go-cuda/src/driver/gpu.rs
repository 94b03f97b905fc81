//! Opens a GPU, and loads a module of kernels on it.

use std::ffi::{CString, c_char, c_int, c_uint};
use std::ptr;

use cust::device::{Device, DeviceAttribute};
use cust::error::{CudaError as DriverError, CudaResult};
use cust::event::{Event, EventFlags};
use cust::function::Function;
use cust::module::Module;
use cust::stream::Stream;
use cust::sys::CUmodule;

use super::context::{Context, Owned};
use super::error::{CudaError, check};

/// The compute capability that the PTX is built for.
const MIN_CAPABILITY: (i32, i32) = (7, 5);

// `cust` turns several of the codes that these give into `UnknownError`.
unsafe extern "C" {
    safe fn cuInit(flags: c_uint) -> c_int;
    fn cuModuleLoadData(module: *mut CUmodule, image: *const c_char) -> c_int;
}

pub(super) struct Gpu {
    pub(super) module: Owned<Module>,
    multiprocessors: u32,
    pub(super) name: String,
}

impl Gpu {
    pub(super) fn open(number: u32, ptx: &str) -> Result<Self, CudaError> {
        check(cuInit(0))?;
        let count = Device::num_devices().map_err(CudaError::from_driver)?;
        if number >= count {
            return Err(CudaError::NoSuchDevice { number, count });
        }
        let (device, name, [major, minor, multiprocessors]) =
            describe(number).map_err(CudaError::from_driver)?;
        if (major, minor) < MIN_CAPABILITY {
            return Err(CudaError::TooOld { name, major, minor });
        }
        let context = Context::retain(device.as_raw())?;
        let module = Owned::new(&context, || Module::from_ptx(ptx, &[]));
        let module = module.map_err(|error| why_not_loaded(&context, ptx, error))?;
        Ok(Self { module, multiprocessors: multiprocessors as u32, name })
    }

    /// The blocks of a kernel that the device holds at once.
    pub(super) fn resident_blocks(
        &self,
        function: &Function<'_>,
        threads: u32,
        shared_bytes: usize,
    ) -> CudaResult<u32> {
        let each = function.max_active_blocks_per_multiprocessor(threads.into(), shared_bytes)?;
        Ok(each.max(1) * self.multiprocessors)
    }
}

fn describe(number: u32) -> CudaResult<(Device, String, [i32; 3])> {
    use DeviceAttribute::{ComputeCapabilityMajor, ComputeCapabilityMinor, MultiprocessorCount};
    let device = Device::get_device(number)?;
    let [major, minor, count] =
        [ComputeCapabilityMajor, ComputeCapabilityMinor, MultiprocessorCount]
            .map(|attribute| device.get_attribute(attribute));
    Ok((device, device.name()?, [major?, minor?, count?]))
}

/// Loads the module again if `cust` has lost the driver's code.
fn why_not_loaded(context: &Context, ptx: &str, error: DriverError) -> CudaError {
    let image = CString::new(ptx).ok().filter(|_| error == DriverError::UnknownError);
    let code = image.and_then(|image| {
        // SAFETY: it reads a C string, and writes one handle. A module that loads after all goes with the context.
        context.enter(|| Ok(unsafe { cuModuleLoadData(&mut ptr::null_mut(), image.as_ptr()) })).ok()
    });
    code.and_then(|code| check(code).err()).unwrap_or_else(|| CudaError::from_driver(error))
}

/// An event for [`sleep_until_done`].
pub(super) fn sleeping_event() -> CudaResult<Event> {
    Event::new(EventFlags::BLOCKING_SYNC | EventFlags::DISABLE_TIMING)
}

/// Waits for the work on `stream`. Synchronising the stream itself would spin, on a core that a search needs.
pub(super) fn sleep_until_done(stream: &Stream, event: &Event) -> CudaResult<()> {
    event.record(stream)?;
    event.synchronize()
}
