//! The Go Text Protocol, version 2: a [`Server`] for our engine, and a [`Client`] for another.

mod arguments;
mod client;
mod commands;
mod cpu_time;
mod genmove;
pub(crate) mod handicap;
mod info;
mod lines;
mod pondering;
mod process;
mod rules;
mod server;
mod session;
mod setup;
mod stream_options;
mod streaming;
mod time;

pub use client::{Client, ClientError};
// Public only for this package's program.
#[doc(hidden)]
pub use lines::{Line, Lines, MAX_LINE};
pub use server::Server;

/// The start of some text from outside, quoted and escaped, to show in a one-line message.
fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
