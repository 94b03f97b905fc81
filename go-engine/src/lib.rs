#![doc = include_str!("../README.md")]

mod analysis;
pub mod arena;
mod clock;
mod decision;
mod engine;
mod failover;
mod flat;
pub mod gtp;
mod handicap;
mod interval;
mod merging;
mod outlook;
mod request;
mod rules;
mod settings;
mod shape;
mod status;
mod tree;
mod turn;

pub use analysis::{Analysis, Variation};
pub use clock::{Clock, Overtime};
pub use decision::{Candidate, Choice, Decision, Teamwork};
pub use engine::{Engine, EngineError};
// Public only for this package's program.
#[doc(hidden)]
pub use failover::Failover;
pub use ggp_merge;
pub use rules::{ParseRulesError, Rules};
pub use settings::{Search, Settings};
pub use status::Status;
