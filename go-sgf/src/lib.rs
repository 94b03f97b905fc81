#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod collection;
mod cursor;
mod edit;
mod game_error;
mod handicap;
mod header;
mod node;
mod points;
mod read;
mod replay;
mod setup;
mod tree;
mod value;
mod write;

pub use collection::Collection;
pub use game_error::{GameError, UnknownRules};
pub use handicap::fixed_handicap;
pub use node::{Node, Property};
pub use read::ReadError;
pub use replay::Replay;
pub use tree::NodeId;
pub use value::Value;
