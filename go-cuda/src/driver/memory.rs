//! Buffers that are kept from launch to launch, and grow when they must.

use std::ffi::c_void;
use std::{iter, ptr, slice};

use cust::context::CurrentContext;
use cust::error::{CudaError as DriverError, CudaResult};
use cust::memory::{AsyncCopyDestination, DeviceBuffer, DeviceCopy, DeviceSlice, LockedBuffer};
use cust::stream::Stream;
use cust::sys::{CUresult, cuMemsetD8Async};

/// Lets a type from another crate into `cust`'s buffers.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Plain<T>(T);

// SAFETY: `Plain` is private, and the buffers below are made only for numbers and for the kernels'
// `repr(C)` or transparent types, which hold no pointers.
unsafe impl<T: Copy> DeviceCopy for Plain<T> {}

/// Memory on the device.
pub(super) struct OnDevice<T: Copy>(DeviceBuffer<Plain<T>>);

impl<T: Copy> OnDevice<T> {
    /// A buffer for `max(len, 1)` items or more, so that its address is never null.
    fn with_capacity(len: usize) -> CudaResult<Self> {
        // SAFETY: the host reads nothing here that a copy or a kernel has not written.
        unsafe { DeviceBuffer::uninitialized(len.next_power_of_two()) }.map(Self)
    }

    /// A copy of `items`, of which there is at least one.
    pub(super) fn from_slice(items: &[T]) -> CudaResult<Self> {
        // SAFETY: `Plain` is transparent.
        let items = unsafe { slice::from_raw_parts(items.as_ptr().cast(), items.len()) };
        let buffer = DeviceBuffer::from_slice(items)?;
        // The copy may still be on its way, and no stream of ours waits for it.
        CurrentContext::synchronize()?;
        Ok(Self(buffer))
    }

    /// Makes sure that `place` has room for `len` items. What it held may be lost.
    pub(super) fn reserve(place: &mut Option<Self>, len: usize) -> CudaResult<&mut Self> {
        let large_enough = place.take().filter(|buffer| buffer.0.len() >= len);
        Ok(place.insert(large_enough.map_or_else(|| Self::with_capacity(len), Ok)?))
    }

    /// The address of item `index`, as a kernel takes it.
    pub(super) fn address(&self, index: usize) -> u64 {
        self.0.as_device_ptr().as_raw() + (index * size_of::<T>()) as u64
    }
}

/// Memory on the device, with a page-locked twin on the host so that copies can run beside kernels.
pub(super) struct Mirror<T: Copy> {
    pub(super) device: OnDevice<T>,
    host: LockedBuffer<Plain<T>>,
    len: usize,
}

// SAFETY: it owns its page-locked memory, which any thread may use or free.
unsafe impl<T: Copy + Send> Send for Mirror<T> {}

impl<T: Copy + Default> Mirror<T> {
    /// Makes `place` hold `len` items, whose values are left over from before.
    pub(super) fn resize(place: &mut Option<Self>, len: usize) -> CudaResult<&mut Self> {
        let large_enough = match place.take().filter(|mirror| mirror.host.len() >= len) {
            Some(mirror) => mirror,
            None => {
                let device = OnDevice::with_capacity(len)?;
                Self { host: LockedBuffer::new(&Plain(T::default()), device.0.len())?, device, len }
            }
        };
        Ok(place.insert(Self { len, ..large_enough }))
    }

    /// The host's items.
    pub(super) fn items(&mut self) -> &mut [T] {
        // SAFETY: `Plain` is transparent, and `len` is within the buffer, which `resize` filled. The types that
        // are downloaded hold only numbers, so any bits are a value.
        unsafe { slice::from_raw_parts_mut(self.host.as_mut_ptr().cast(), self.len) }
    }

    /// # Safety
    ///
    /// Nothing may use or drop the mirror until `stream` has been synchronised.
    pub(super) unsafe fn upload(&mut self, stream: &Stream) -> CudaResult<()> {
        // SAFETY: the caller's promise.
        unsafe { self.on_device().async_copy_from(&self.host[..self.len], stream) }
    }

    /// # Safety
    ///
    /// Nothing may use or drop the mirror until `stream` has been synchronised.
    pub(super) unsafe fn download(&mut self, stream: &Stream) -> CudaResult<()> {
        // SAFETY: the caller's promise.
        unsafe { self.on_device().async_copy_to(&mut self.host[..self.len], stream) }
    }

    /// Fills the device's items with zero bytes.
    ///
    /// # Safety
    ///
    /// Nothing may use or drop the mirror until `stream` has been synchronised.
    pub(super) unsafe fn clear(&mut self, stream: &Stream) -> CudaResult<()> {
        let bytes = self.len * size_of::<T>();
        // SAFETY: `len` is within the buffer, and the caller promises the rest.
        match unsafe { cuMemsetD8Async(self.device.address(0), 0, bytes, stream.as_inner()) } {
            CUresult::CUDA_SUCCESS => Ok(()),
            // Only the fault of an earlier launch fails it, and the stream says which.
            _ => stream.synchronize().and(Err(DriverError::UnknownError)),
        }
    }

    fn on_device(&self) -> DeviceSlice<Plain<T>> {
        // SAFETY: `len` is within the buffer, and the slice is used up at once.
        unsafe { DeviceSlice::from_raw_parts(self.device.0.as_device_ptr(), self.len) }
    }
}

/// A kernel's arguments, as the driver takes them: the address of each value, which is only read. Every kernel takes
/// its `launch`, and then `pointers` into the device's memory.
pub(super) fn arguments<T>(launch: &T, pointers: &[u64]) -> Vec<*mut c_void> {
    let pointers = pointers.iter().map(|pointer| ptr::from_ref(pointer).cast_mut().cast());
    iter::once(ptr::from_ref(launch).cast_mut().cast()).chain(pointers).collect()
}
