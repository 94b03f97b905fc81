//! Boards and games that go past 32768.

mod board;
mod game;

pub use board::WideBoard;
pub use game::WideGame;

#[cfg(feature = "learned")]
pub(crate) use board::halve_above;
