//! Rewritings that keep a game the same, and give its rules fewer instances.

pub(super) mod chain;
pub(super) mod demand;
pub(super) mod split;
pub(super) mod tail_calls;
pub(super) mod unions;
