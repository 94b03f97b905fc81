//! The answer to a message that cannot be followed.

use gdl::RulesError;

use crate::PlayError;

/// Why a message is refused. A refused message changes nothing, except that a legal joint move in
/// it is still made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl Refusal {
    pub(super) fn new(reason: impl Into<String>) -> Self {
        Self(reason.into())
    }
}

impl From<RulesError> for Refusal {
    fn from(error: RulesError) -> Self {
        Self(error.to_string())
    }
}

impl From<PlayError> for Refusal {
    fn from(error: PlayError) -> Self {
        Self(error.to_string())
    }
}
