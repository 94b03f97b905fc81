//! Long work runs on other threads, so that the caller's can watch for Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// As much as a program's main thread usually has. Untouched stack costs nothing.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` without the GIL. If a signal's handler raises an exception, it sets the flag that `work` gets, and waits
/// for that to return.
pub(crate) fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Arc<AtomicBool>) -> T + Send,
) -> PyResult<T> {
    let stop = &Arc::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (is_running, until_done) = mpsc::channel::<()>();
            let worker = spawn(scope, move || {
                let _is_running = is_running;
                work(stop)
            })?;
            let waited = receive(&until_done).inspect_err(|_| stop.store(true, Relaxed));
            waited.and(join(worker))
        })
    })
}

/// The next message, or `None` once every sender has gone. Call it without the GIL.
pub(crate) fn receive<T>(messages: &Receiver<T>) -> PyResult<Option<T>> {
    loop {
        match messages.recv_timeout(SIGNAL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
            message => return Ok(message.ok()),
        }
    }
}

pub(crate) fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> PyResult<ScopedJoinHandle<'scope, T>> {
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
    worker.map_err(|cause| PyRuntimeError::new_err(format!("cannot start a thread: {cause}")))
}

/// A panic becomes an ordinary exception.
pub(crate) fn join<T>(worker: ScopedJoinHandle<'_, T>) -> PyResult<T> {
    worker.join().map_err(|_| {
        PyRuntimeError::new_err("playout met a fault of its own, which stderr describes")
    })
}
