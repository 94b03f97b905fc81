//! The playout, written once for any number of lanes.
//!
//! Read [`step`] first: it draws one candidate move in every lane and plays it. [`neighborhood`] finds
//! the candidates, [`fill`] finds captures and suicide, and [`driver`] keeps the lanes of [`games`] busy.
//! [`pattern`] is the step of the `Pattern` policy, [`custom`] plays a closure's moves, and [`chosen`] a caller's.

mod chosen;
mod custom;
mod driver;
mod fill;
mod finished;
mod games;
mod grid;
mod marks;
mod neighborhood;
mod packed;
mod pattern;
mod queue;
mod single_lane;
mod step;

pub use chosen::{LanePosition, play_moves};
pub use custom::CustomPolicy;
pub use driver::play;
pub use finished::Playout;
pub use marks::{MarkPlace, PackedMarks};
pub use packed::{PackedEnding, PackedPosition};
pub use single_lane::{SingleLane, SizeClass};
