//! Checks Python's arguments, and words the exceptions.

use std::ffi::CString;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use go_core::{Komi, Size};
use pyo3::exceptions::{PyOSError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

const MAX_THREADS: usize = 1024;

pub(crate) fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// `value` is wider than any range, so that a negative number gets the same message as a large one.
pub(crate) fn in_range<T>(name: &str, value: i128, range: RangeInclusive<T>) -> PyResult<T>
where
    T: TryFrom<i128> + PartialOrd + Display,
{
    let refusal = || {
        value_error(format_args!(
            "{name} is from {} to {}, and not {value}",
            range.start(),
            range.end()
        ))
    };
    T::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(refusal)
}

pub(crate) fn seed(seed: i128) -> PyResult<u64> {
    in_range("seed", seed, 0..=u64::MAX)
}

pub(crate) fn threads(threads: i128) -> PyResult<NonZeroUsize> {
    Ok(NonZeroUsize::new(in_range("threads", threads, 1..=MAX_THREADS)?)
        .unwrap_or(NonZeroUsize::MIN))
}

pub(crate) fn size(side: i128) -> PyResult<Size> {
    Size::new(in_range("size", side, 2..=19)?).map_err(value_error)
}

pub(crate) fn komi(points: f64) -> PyResult<Komi> {
    Komi::new(points).map_err(|cause| value_error(format_args!("{cause}, and not {points}")))
}

pub(crate) fn seconds(seconds: f64) -> PyResult<Duration> {
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
    time.ok_or_else(|| {
        value_error(format_args!("seconds is a finite number above 0, and not {seconds}"))
    })
}

/// The value that goes with `text` among the `choices`.
pub(crate) fn choice<T: Copy>(name: &str, text: &str, choices: &[(&str, T)]) -> PyResult<T> {
    let names = || Vec::from_iter(choices.iter().map(|(name, _)| name));
    let found = choices.iter().find(|(name, _)| *name == text).map(|&(_, value)| value);
    found.ok_or_else(|| {
        value_error(format_args!("{name} is one of {:?}, and not {text:?}", names()))
    })
}

/// Reads at most one byte more than `limit`, which is enough for a parser to refuse the file.
pub(crate) fn read_file(py: Python<'_>, path: &Path, limit: usize) -> PyResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = py.detach(|| File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| os_error(&error, path))?;
    Ok(bytes)
}

/// Given the system's code, Python picks the subclass, such as `FileNotFoundError`.
pub(crate) fn os_error(error: &std::io::Error, path: &Path) -> PyErr {
    match error.raw_os_error() {
        Some(code) => PyOSError::new_err((code, error.to_string(), path.as_os_str().to_owned())),
        None => PyOSError::new_err(format!("cannot read {path:?}: {error}")),
    }
}

pub(crate) fn warn(py: Python<'_>, warning: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(warning.replace('\0', ""))?, 1)
}
