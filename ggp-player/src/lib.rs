#![doc = include_str!("../README.md")]

mod arena;
mod decision;
mod game;
mod helper;
#[cfg(feature = "server")]
mod http;
mod machine;
mod native;
mod player;
mod position;
mod protocol;
mod puzzle;
mod reasoner;
mod root_stats;
mod searcher;
mod searchers;
mod settings;
mod signals;
mod tree;

pub use arena::{Contestant, Record, play_match};
pub use decision::{Decision, PlayError};
pub use game::Game;
pub use helper::Helper;
#[cfg(feature = "server")]
pub use http::Server;
pub use native::{GameState, NativeHelper, NativePlayer};
pub use player::Player;
pub use protocol::{Host, Refusal};
pub use settings::{Reasoner, Settings};
