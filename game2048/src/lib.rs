#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(any(feature = "std", test))]
extern crate std;

mod board;
mod direction;
mod evaluator;
mod game;
mod heuristic;
mod line;
#[cfg(feature = "learned")]
mod network;
mod random;
mod search;
#[cfg(feature = "rayon")]
mod solver;
mod spawn;
#[cfg(feature = "std")]
mod summary;
mod tables;
mod text;
#[cfg(feature = "learned")]
mod train;
mod value;
mod wide;

pub use board::{Board, Spawn};
pub use direction::Direction;
pub use evaluator::{Evaluator, FromFn};
pub use game::{Game, IllegalMove};
pub use heuristic::Heuristic;
#[cfg(feature = "learned")]
pub use network::{Network, WeightsError};
pub use search::{Depth, Evaluation, Expectimax, Mode, Slot};
#[cfg(feature = "rayon")]
#[doc(hidden)]
pub use solver::trace;
#[cfg(feature = "rayon")]
pub use solver::{Settings, Solver, SolverError, Strategy};
pub use spawn::FourOdds;
#[cfg(feature = "std")]
pub use summary::Summary;
#[cfg(feature = "std")]
pub use text::batch::{BadBoard, Boards, WideBoards};
pub use text::{Excerpt, ParseBoardError};
#[cfg(feature = "learned")]
pub use train::Trainer;
pub use value::Value;
pub use wide::{WideBoard, WideGame};
