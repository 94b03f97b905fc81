#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod collection;
mod edit;
mod game_error;
mod header;
mod node;
mod points;
mod read;
mod replay;
mod value;
mod write;

pub use collection::{Collection, NodeId};
pub use game_error::GameError;
pub use node::{Node, Property};
pub use read::ReadError;
pub use replay::Replay;
pub use value::Value;
