//! A command's arguments, and the ways in which a command fails.

use std::{fmt::Display, str::FromStr};

use go_core::{Move, Size};

use super::excerpt;
use crate::EngineError;

/// What follows the `?` of a reply.
pub(super) struct Failure {
    pub(super) message: String,
    /// GTP fixes the words of some messages, and controllers compare them whole. The cause of such a
    /// failure goes to the log.
    pub(super) cause: Option<String>,
}

impl Failure {
    pub(super) fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), cause: None }
    }

    pub(super) fn standard(message: &str, cause: impl Display) -> Self {
        Self { message: message.to_owned(), cause: Some(cause.to_string()) }
    }
}

impl From<EngineError> for Failure {
    fn from(error: EngineError) -> Self {
        Self::new(format_args!("the search failed: {error}"))
    }
}

pub(super) fn parse<T: FromStr<Err: Display>>(word: &str) -> Result<T, Failure> {
    word.parse().map_err(|why| Failure::new(format_args!("syntax error: {}: {why}", excerpt(word))))
}

/// A pass, or a point on a board of `size`.
pub(super) fn vertex(word: &str, size: Size) -> Result<Move, Failure> {
    match parse(word)? {
        Move::Play(point) if !size.contains(point) => Err(Failure::new(format_args!(
            "invalid vertex: {point} is off the {size}x{size} board"
        ))),
        vertex => Ok(vertex),
    }
}

pub(super) fn size(word: &str) -> Result<Size, Failure> {
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        word.parse().map_err(|why| Failure::standard("unacceptable size", why))
    } else {
        parse(word)
    }
}

pub(super) fn count(word: &str) -> Result<u32, Failure> {
    let refusal = || format!("syntax error: {}: a count is a whole number, from 0", excerpt(word));
    word.parse().map_err(|_| Failure::new(refusal()))
}
