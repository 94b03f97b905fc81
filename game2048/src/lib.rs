#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(any(feature = "std", test))]
extern crate std;

mod board;
mod direction;
mod game;
mod heuristic;
mod line;
mod search;
#[cfg(feature = "rayon")]
mod solver;
#[cfg(feature = "std")]
mod summary;
mod tables;
mod text;

pub use board::{Board, Spawn};
pub use direction::Direction;
pub use game::{Game, IllegalMove};
pub use heuristic::Value;
pub use search::{Depth, Evaluation, Expectimax, Mode, Slot};
#[cfg(feature = "rayon")]
#[doc(hidden)]
pub use solver::trace;
#[cfg(feature = "rayon")]
pub use solver::{Settings, Solver, SolverError, Strategy};
#[cfg(feature = "std")]
pub use summary::Summary;
#[cfg(feature = "std")]
pub use text::batch::{BadBoard, Boards};
pub use text::{Excerpt, ParseBoardError};
