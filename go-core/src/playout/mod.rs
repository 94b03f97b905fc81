//! The playout, written once for any number of lanes.
//!
//! Read [`step`] first: it draws one candidate in every lane and plays it. [`survey`] finds the
//! candidates, [`breath`] finds captures and suicide, and [`driver`] keeps the lanes full.
//! [`pattern`] is the step of the policy of that name.

mod breath;
mod driver;
mod finished;
mod grid;
mod packed;
mod pattern;
mod queue;
mod solo;
mod step;
mod survey;

pub use driver::play;
pub use finished::Playout;
pub use packed::{PackedEnding, PackedPosition};
pub use solo::{SizeClass, Solo};
