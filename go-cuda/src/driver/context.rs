//! A device's primary context, which is current only while this crate uses it.
//!
//! The program around us may use CUDA too, so each call leaves the thread's current context as it found it.

use std::ffi::c_int;
use std::ptr;
use std::sync::Arc;

use cust::error::{CudaError as DriverError, CudaResult};
use cust::sys::{CUcontext, CUdevice};

use super::error::{CudaError, check};

// `cust` declares the results as an enum, which lacks some of the codes that these give.
unsafe extern "C" {
    fn cuDevicePrimaryCtxRetain(context: *mut CUcontext, device: CUdevice) -> c_int;
    fn cuDevicePrimaryCtxRelease_v2(device: CUdevice) -> c_int;
    fn cuCtxGetCurrent(context: *mut CUcontext) -> c_int;
    fn cuCtxSetCurrent(context: CUcontext) -> c_int;
}

pub(super) struct Context {
    handle: CUcontext,
    device: CUdevice,
}

// SAFETY: a primary context belongs to no thread, so any may use or release it.
unsafe impl Send for Context {}
// SAFETY: the driver lets any number of threads use a context at once.
unsafe impl Sync for Context {}

impl Context {
    pub(super) fn retain(device: CUdevice) -> Result<Arc<Self>, CudaError> {
        let mut handle = ptr::null_mut();
        // SAFETY: it writes one handle.
        check(unsafe { cuDevicePrimaryCtxRetain(&mut handle, device) })?;
        Ok(Arc::new(Self { handle, device }))
    }

    /// Runs `work` with this context current, and then puts the caller's back.
    pub(super) fn enter<T>(&self, work: impl FnOnce() -> CudaResult<T>) -> CudaResult<T> {
        let mut callers = ptr::null_mut();
        // SAFETY: it writes one handle.
        if unsafe { cuCtxGetCurrent(&mut callers) } != 0 {
            return Err(DriverError::Deinitialized);
        }
        let _restore = Restore(callers);
        // SAFETY: the handle is retained. A fault of an earlier launch may be reported here, and the context is
        // set all the same, so the next call reports it again.
        unsafe { cuCtxSetCurrent(self.handle) };
        work()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: it undoes `retain`, and all that belongs to the context holds on to it.
        unsafe { cuDevicePrimaryCtxRelease_v2(self.device) };
    }
}

struct Restore(CUcontext);

impl Drop for Restore {
    fn drop(&mut self) {
        // SAFETY: the handle is null, or was current a moment ago.
        unsafe { cuCtxSetCurrent(self.0) };
    }
}

/// Something of the driver's, which is used and dropped only in its context.
pub(super) struct Owned<T> {
    /// `None` only while it is dropped.
    value: Option<T>,
    pub(super) context: Arc<Context>,
}

impl<T> Owned<T> {
    pub(super) fn new(
        context: &Arc<Context>,
        make: impl FnOnce() -> CudaResult<T>,
    ) -> CudaResult<Self> {
        Ok(Self { value: Some(context.enter(make)?), context: Arc::clone(context) })
    }

    /// For use inside its context.
    pub(super) fn get(&self) -> &T {
        self.value.as_ref().expect("it has not been dropped")
    }

    pub(super) fn with<'a, R>(
        &'a mut self,
        work: impl FnOnce(&'a mut T) -> CudaResult<R>,
    ) -> CudaResult<R> {
        let value = self.value.as_mut().expect("it has not been dropped");
        self.context.enter(|| work(value))
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        let value = self.value.take();
        // It fails only once the driver has shut down.
        let _ = self.context.enter(|| {
            drop(value);
            Ok(())
        });
    }
}
