//! Turns errors and panics into codes, and keeps their causes.

use std::cell::Cell;
use std::ffi::{c_char, c_int};
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};

const CAPACITY: usize = 512;

// It stays in one place, so that a pointer from before an error does not dangle.
thread_local!(static LAST: Cell<[u8; CAPACITY]> = const { Cell::new([0; CAPACITY]) });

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
    Network,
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
    let (mut text, length) = ([0; CAPACITY], cause.floor_char_boundary(CAPACITY - 1));
    text[..length].copy_from_slice(&cause.as_bytes()[..length]);
    LAST.set(text);
    code as c_int
}

pub(crate) fn last() -> *const c_char {
    LAST.with(|last| last.as_ptr().cast())
}
