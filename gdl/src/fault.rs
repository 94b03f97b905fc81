//! What can be wrong with a rule sheet, and what can stop a reasoner.

use std::fmt;

use crate::kif::{MAX_BYTES, MAX_DEPTH};

/// Why a text is refused, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct RulesError {
    /// The line, counted from 1, or `None` for a fault of the whole text.
    pub line: Option<u32>,
    /// The kind of fault.
    pub fault: Fault,
    message: String,
}

/// The kinds of [`RulesError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It is not KIF, or not made of sentences and rules.
    Syntax,
    /// It is too long, is nested too deeply, or has `or`s that expand too far.
    Limit,
    /// A variable is not bound by a positive literal.
    Unsafe,
    /// A fact depends on its own negation.
    Unstratified,
    /// A recursive rule could build terms without end.
    Recursion,
    /// A reserved word is misused or missing.
    Reserved,
    /// It is in GDL-II, whose players do not see the whole state.
    GdlII,
}

impl Fault {
    pub(crate) fn at(self, line: u32, message: impl Into<String>) -> RulesError {
        RulesError { line: Some(line), fault: self, message: message.into() }
    }

    pub(crate) fn anywhere(self, message: impl Into<String>) -> RulesError {
        RulesError { line: None, fault: self, message: message.into() }
    }
}

impl fmt::Display for RulesError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_with_line(formatter, self.line, &self.message)
    }
}

/// Something odd in a rule sheet that can still be played.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Warning {
    /// The line, counted from 1, or `None` for a remark on the whole sheet.
    pub line: Option<u32>,
    pub(crate) message: String,
}

impl Warning {
    pub(crate) fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_with_line(formatter, self.line, &self.message)
    }
}

fn write_with_line(
    formatter: &mut fmt::Formatter<'_>,
    line: Option<u32>,
    message: &str,
) -> fmt::Result {
    match line {
        Some(line) => write!(formatter, "line {line}: {message}"),
        None => formatter.write_str(message),
    }
}

/// Why a reasoner has no answer. The reasoner is still usable afterwards.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The [`Budget`](crate::Budget)'s deadline has passed, or its flag is set.
    #[error("the time is up")]
    Time,
    /// The [`Budget`](crate::Budget)'s memory, which is this many bytes, is not enough.
    #[error("the rules need more than the limit of {} MiB of memory", .0.div_ceil(1 << 20))]
    Memory(usize),
    /// The rules have built a term that is longer or deeper than a rule sheet may be.
    #[error(
        "the rules build a term past the limit of {MAX_DEPTH} levels or {} MiB", MAX_BYTES >> 20
    )]
    Growth,
    /// A role, move, state or fact that is not this machine's.
    #[error("{0} does not belong to this game")]
    Foreign(String),
}
