//! NumPy arrays, in and out.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyReadonlyArrayDyn, PyReadwriteArray1, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arguments::value_error;

pub(crate) type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// A caller's loop holds the last step's array while it takes the next, and seldom more than one other.
const KEPT: usize = 3;

/// Hands `values` to NumPy without copying them.
pub(crate) fn array<'py, T: Element>(
    py: Python<'py>,
    values: Vec<T>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    PyArray1::from_vec(py, values).reshape(shape)
}

/// Makes arrays of one shape, and uses the memory of those that Python has let go of again. Fresh memory would cost
/// more in page faults than a step does. Python gets views, each of which holds a reference to its memory.
pub(crate) struct Recycler<T> {
    shape: Vec<usize>,
    kept: Vec<Py<PyArray1<T>>>,
}

impl<T: Element> Recycler<T> {
    pub(crate) fn new(shape: Vec<usize>) -> Self {
        Self { shape, kept: Vec::new() }
    }

    pub(crate) fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Memory to fill, and the view of it for Python.
    pub(crate) fn take<'py>(
        &mut self,
        py: Python<'py>,
    ) -> PyResult<(PyReadwriteArray1<'py, T>, Array<'py, T>)> {
        let length: usize = self.shape.iter().product();
        #[allow(unsafe_code)]
        // SAFETY: the pointer is to an object that `kept` keeps alive, and this thread holds the GIL.
        let is_free = |kept: &&Py<_>| unsafe { pyo3::ffi::Py_REFCNT(kept.as_ptr()) } == 1;
        let memory = match self.kept.iter().find(is_free) {
            Some(free) => free.bind(py).clone(),
            None => {
                // Through Python, so that too large an array is a `MemoryError`.
                let zeros =
                    py.import("numpy")?.call_method1("zeros", (length, numpy::dtype::<T>(py)))?;
                let memory = zeros.cast_into::<PyArray1<T>>()?;
                if self.kept.len() == KEPT {
                    self.kept.remove(0);
                }
                self.kept.push(memory.clone().unbind());
                memory
            }
        };
        Ok((memory.try_readwrite()?, memory.reshape(&self.shape[..])?))
    }
}

/// `object` as an aligned array of `T` in C order, which is copied only if it must be. Its elements must be of one of
/// NumPy's `kinds`, which `wanted` puts in words.
pub(crate) fn read<'py, T: Element>(
    what: &str,
    object: &Bound<'py, PyAny>,
    (kinds, wanted): (&str, &str),
) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    if let Ok(array) = object.cast::<PyArrayDyn<T>>()
        && array.is_c_contiguous()
        && array.is_aligned()
    {
        return Ok(array.try_readonly()?);
    }
    let py = object.py();
    let numpy = py.import("numpy")?;
    let array = numpy.call_method1("asarray", (object,)).map_err(|cause| {
        let error = PyTypeError::new_err(format!(
            "{what} must be an array of {wanted}: {}",
            cause.value(py)
        ));
        error.set_cause(py, Some(cause));
        error
    })?;
    let dtype = array.cast::<PyUntypedArray>()?.dtype();
    if !kinds.as_bytes().contains(&dtype.kind()) {
        return Err(PyTypeError::new_err(format!("{what} must be {wanted}, and not {dtype}")));
    }
    let array = numpy.call_method1("require", (array, numpy::dtype::<T>(py), "CA"))?;
    Ok(array.cast_into::<PyArrayDyn<T>>()?.try_readonly()?)
}

pub(crate) const INTEGERS: (&str, &str) = ("iu", "integers");
pub(crate) const NUMBERS: (&str, &str) = ("iuf", "real numbers");

/// `found` must be `expected`, but for a last axis of 1 on either.
pub(crate) fn check_shape(what: &str, found: &[usize], expected: &[usize]) -> PyResult<()> {
    let is_longer = |long: &[usize], short: &[usize]| {
        !short.is_empty() && long.strip_suffix(&[1]) == Some(short)
    };
    if found == expected || is_longer(found, expected) || is_longer(expected, found) {
        return Ok(());
    }
    Err(value_error(format_args!("{what} must have the shape {expected:?}, and not {found:?}")))
}
