#![doc = include_str!("../README.md")]

pub mod arena;
mod decision;
mod engine;
mod failover;
mod flat;
pub mod gtp;
mod outlook;
mod settings;
mod shape;
mod turn;

pub use decision::{Candidate, Choice, Decision};
pub use engine::{Engine, EngineError};
pub use settings::{Search, Settings};
