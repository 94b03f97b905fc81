//! The end of a game: dead stones, counting, passing and resigning.

pub(crate) mod count;
mod dame;
mod dead;
mod eyes;
mod life;
mod map;
pub(crate) mod ownership;
pub(crate) mod passing;
pub(crate) mod sacrifice;
pub(crate) mod status;
mod threats;
