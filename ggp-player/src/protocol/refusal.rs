//! The answer to a message that cannot be followed.

use gdl::RulesError;

use crate::PlayError;

/// Why a message is not answered. It has changed nothing, except that legal moves in it count.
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
