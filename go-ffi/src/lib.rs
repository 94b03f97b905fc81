//! The C functions that `include/playout.h` declares and describes.
//!
//! # Safety
//!
//! Each pointer is null, or valid for its type. An engine comes from [`playout_new`], is not yet freed,
//! and is used by one thread at a time. A position's cells are as many as the header says. A string ends
//! in a zero byte.

#![allow(unsafe_code, reason = "C passes raw pointers")]
#![allow(clippy::missing_safety_doc, reason = "the crate's own section holds for every function")]

mod backend;
mod error;
mod handle;
mod layout;
mod position;
mod result;

use std::ffi::{CStr, c_char, c_int};
use std::time::Duration;

use go_core::Policy;
use go_engine::go_net::Network;
use go_engine::{Level, NetworkEvaluator, Search, Settings};

use error::{Code, Error, guard};
use handle::Handle;
use layout::Layout;
use position::CPosition;
use result::CResult;

/// Makes an engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playout_new(
    backend: c_int,
    threads: c_int,
    engine: *mut *mut Handle,
) -> c_int {
    guard(|| {
        require(engine, "engine")?;
        let handle = Box::new(Handle::new(backend::builder(backend, threads)?)?);
        // SAFETY: it is not null, so the caller vouches for it.
        unsafe { engine.write(Box::into_raw(handle)) };
        Ok(())
    })
}

/// Frees an engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playout_free(engine: *mut Handle) {
    guard(|| {
        // SAFETY: unless it is null, it came from `Box::into_raw` and is freed only here.
        drop((!engine.is_null()).then(|| unsafe { Box::from_raw(engine) }));
        Ok(())
    });
}

/// Limits a move's playouts.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_playouts(engine: Option<&mut Handle>, playouts: u64) -> c_int {
    set(engine, |settings| &mut settings.playouts, Ok(Some(playouts).filter(|&count| count > 0)))
}

/// Limits a move's time.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_seconds(engine: Option<&mut Handle>, seconds: f64) -> c_int {
    let time = (0.0..=1e9)
        .contains(&seconds)
        .then(|| (seconds > 0.0).then(|| Duration::from_secs_f64(seconds)));
    set(engine, |settings| &mut settings.time, time.ok_or("a time is from 0 to 1e9 seconds"))
}

/// Chooses the search.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_search(engine: Option<&mut Handle>, search: c_int) -> c_int {
    let search = numbered(&[Search::Mcts, Search::Flat], search);
    set(
        engine,
        |settings| &mut settings.search,
        search.ok_or("a search is PLAYOUT_MCTS or PLAYOUT_FLAT"),
    )
}

/// Chooses the policy.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_policy(engine: Option<&mut Handle>, policy: c_int) -> c_int {
    let policy = numbered(&[Policy::Pattern, Policy::Uniform, Policy::Liberty], policy);
    let refusal = "a policy is PLAYOUT_PATTERN, PLAYOUT_UNIFORM or PLAYOUT_LIBERTY";
    set(engine, |settings| &mut settings.policy, policy.ok_or(refusal))
}

/// Sets the seed.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_seed(engine: Option<&mut Handle>, seed: u64) -> c_int {
    set(engine, |settings| &mut settings.seed, Ok(seed))
}

/// Limits the tree's memory.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_memory(engine: Option<&mut Handle>, mebibytes: u64) -> c_int {
    let bytes = (1..=1 << 20).contains(&mebibytes).then_some(mebibytes << 20);
    set(engine, |settings| &mut settings.memory, bytes.ok_or("memory is from 1 to 1048576 MiB"))
}

/// Searches with a network from a file, or with playouts again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playout_set_network(
    engine: Option<&mut Handle>,
    path: *const c_char,
) -> c_int {
    with_handle(engine, |handle| {
        if path.is_null() {
            handle.engine.set_evaluator(None);
            return Ok(());
        }
        // SAFETY: C promises a string that ends in a zero byte, and it is not used after this call.
        let path = unsafe { text(path, "path") }?;
        let refusal =
            |why| Code::Network.because(format_args!("cannot read the network {path:?}: {why}"));
        handle.set_network(NetworkEvaluator::new(Network::open(path).map_err(refusal)?))
    })
}

/// Searches with the built-in network.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_built_in_network(engine: Option<&mut Handle>) -> c_int {
    with_handle(engine, |handle| handle.set_network(NetworkEvaluator::built_in()))
}

/// Sets how well the engine plays with a network.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_level(engine: Option<&mut Handle>, level: c_int) -> c_int {
    let level = u8::try_from(level).ok().and_then(|number| Level::new(number).ok());
    set(engine, |settings| &mut settings.level, level.ok_or("a level is from 1 to 10"))
}

/// Limits a move's visits with a network.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_visits(engine: Option<&mut Handle>, visits: u64) -> c_int {
    set(engine, |settings| &mut settings.visits, Ok(Some(visits).filter(|&count| count > 0)))
}

/// Chooses the rules by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playout_set_rules(
    engine: Option<&mut Handle>,
    name: *const c_char,
) -> c_int {
    with_handle(engine, |handle| {
        // SAFETY: C promises a string that ends in a zero byte, and it is not used after this call.
        handle.rules =
            unsafe { text(name, "name") }?.parse().map_err(|why| Code::Option.because(why))?;
        Ok(())
    })
}

/// Says how many stones each side has captured before the next position.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_prisoners(
    engine: Option<&mut Handle>,
    by_black: c_int,
    by_white: c_int,
) -> c_int {
    with_handle(engine, |handle| {
        if by_black < 0 || by_white < 0 {
            return Err(Code::Option.because("prisoners are 0 or more"));
        }
        handle.prisoner_balance = Some(i64::from(by_black - by_white));
        Ok(())
    })
}

/// Whether to capture dead stones before passing.
#[unsafe(no_mangle)]
pub extern "C" fn playout_set_capture_dead(engine: Option<&mut Handle>, captures: c_int) -> c_int {
    set(engine, |settings| &mut settings.captures_dead_stones, Ok(captures != 0))
}

/// Chooses a move on a plain array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playout_genmove(
    engine: Option<&mut Handle>,
    position: Option<&CPosition>,
    result: *mut CResult,
) -> c_int {
    // SAFETY: the caller's promises are passed on.
    unsafe { genmove(Layout::Plain, engine, position, result) }
}

/// Chooses a move on GNU Go's board.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playout_genmove_gnugo(
    engine: Option<&mut Handle>,
    position: Option<&CPosition>,
    result: *mut CResult,
) -> c_int {
    // SAFETY: the caller's promises are passed on.
    unsafe { genmove(Layout::GnuGo, engine, position, result) }
}

/// Forgets the game.
#[unsafe(no_mangle)]
pub extern "C" fn playout_forget(engine: Option<&mut Handle>) -> c_int {
    with_handle(engine, |handle| {
        handle.forget();
        Ok(())
    })
}

/// The cause of this thread's last error.
#[unsafe(no_mangle)]
pub extern "C" fn playout_last_error() -> *const c_char {
    error::last()
}

unsafe fn genmove(
    layout: Layout,
    engine: Option<&mut Handle>,
    position: Option<&CPosition>,
    result: *mut CResult,
) -> c_int {
    with_handle(engine, |handle| {
        let c_position = position.ok_or_else(|| Error::null("position"))?;
        require(result, "result")?;
        require(c_position.cells, "cells")?;
        let size = c_position.size()?;
        // SAFETY: it is not null, and the caller vouches for this many cells.
        let cells = unsafe { std::slice::from_raw_parts(c_position.cells, layout.length(size)) };
        let answer = handle.genmove(layout, c_position, cells)?;
        // SAFETY: it is not null. It is only written, so it need not be initialised.
        unsafe { result.write(answer) };
        Ok(())
    })
}

/// Runs the body of a C function that needs an engine.
fn with_handle(
    engine: Option<&mut Handle>,
    body: impl FnOnce(&mut Handle) -> Result<(), Error>,
) -> c_int {
    guard(|| body(engine.ok_or_else(|| Error::null("engine"))?))
}

fn set<T>(
    engine: Option<&mut Handle>,
    field: fn(&mut Settings) -> &mut T,
    value: Result<T, &str>,
) -> c_int {
    with_handle(engine, |handle| {
        *field(handle.engine.settings_mut()) = value.map_err(|why| Code::Option.because(why))?;
        Ok(())
    })
}

/// The text of a C string, which is null or ends in a zero byte, and outlives the call that it came with.
unsafe fn text<'a>(string: *const c_char, name: &str) -> Result<&'a str, Error> {
    require(string, name)?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    unsafe { CStr::from_ptr(string) }
        .to_str()
        .map_err(|_| Code::Option.because(format_args!("{name} is not UTF-8")))
}

fn require<T>(pointer: *const T, name: &str) -> Result<(), Error> {
    if pointer.is_null() { Err(Error::null(name)) } else { Ok(()) }
}

/// The value of one of the header's enumerations.
fn numbered<T: Copy>(values: &[T], number: c_int) -> Option<T> {
    values.get(usize::try_from(number).ok()?).copied()
}
