#![doc = include_str!("../README.md")]

mod env;
mod error;
mod gdl_games;
mod go;
mod options;
#[allow(unsafe_code)]
mod pool;
mod shard;
mod tiles;
#[allow(unsafe_code)]
mod unpack;
#[allow(unsafe_code)]
mod vectors;

pub use env::{Env, Outputs, Shape};
pub use error::Error;
pub use go::{GO_PLANES, GoRules, observe_go};
pub use go_simd::Isa;
pub use options::{Autoreset, Options};
pub use tiles::{DIRECTIONS, IdleSlide, TILE_PLANES};
pub use {game2048, gdl, go_core};
