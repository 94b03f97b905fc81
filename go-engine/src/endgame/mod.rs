//! The end of a game: dead stones, counting, passing and resigning.

pub(crate) mod ownership;
pub(crate) mod passing;
pub(crate) mod sacrifice;
pub(crate) mod status;
