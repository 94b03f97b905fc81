//! Turns errors and panics into codes, and keeps their causes.

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

thread_local!(static LAST: RefCell<CString> = RefCell::default());

/// The header's `PLAYOUT_ERROR_…`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Code {
    Null = 1,
    Size,
    Cell,
    NoLiberty,
    Color,
    Ko,
    Komi,
    Option,
    Backend,
    Internal,
}

impl Code {
    pub(crate) fn because(self, cause: impl Display) -> Error {
        Error(self, cause.to_string())
    }
}

#[derive(Debug)]
pub(crate) struct Error(Code, String);

impl Error {
    pub(crate) fn null(name: &str) -> Self {
        Code::Null.because(format_args!("{name} is null"))
    }
}

/// Runs the body of a C function. After a panic the header tells the caller to free the engine, so no
/// broken state is seen.
pub(crate) fn guard(body: impl FnOnce() -> Result<(), Error>) -> c_int {
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    let Err(Error(code, cause)) =
        outcome.unwrap_or_else(|_| Err(Code::Internal.because("the library panicked")))
    else {
        return 0;
    };
    // It is gone while the thread exits.
    let _ = LAST.try_with(|last| last.replace(CString::new(cause).unwrap_or_default()));
    code as c_int
}

pub(crate) fn last() -> *const c_char {
    LAST.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
