//! Go in the plainest code, and the suite that holds every backend equal to it.
//!
//! [`NaivePosition`], [`NaiveGame`] and [`play_out`] use arrays and a stack, and no bit tricks. From `go-core` they
//! take the generator, the pictures of shapes, and types for their inputs and outputs, but no rule.

pub mod arbitrary;
pub mod conformance;
mod game;
mod lockstep;
mod pattern;
mod playout;
mod rules;

pub use game::NaiveGame;
pub use lockstep::{check_actions, check_game, check_position, size_for_fuzzing};
pub use pattern::{fits_shape, pattern_move};
pub use playout::{NaivePlayout, draw_order, play_out};
pub use rules::NaivePosition;
