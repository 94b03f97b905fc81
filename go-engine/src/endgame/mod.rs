//! The end of a game: dead stones, counting, passing and resigning.

pub(crate) mod count;
mod dame;
mod dead;
pub(crate) mod evaluated;
mod eyes;
mod last_moves;
mod life;
mod map;
pub(crate) mod ownership;
pub(crate) mod passing;
mod resigning;
pub(crate) mod sacrifice;
pub(crate) mod status;
mod threats;
