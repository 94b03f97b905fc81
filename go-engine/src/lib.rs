#![doc = include_str!("../README.md")]

pub mod arena;
mod endgame;
mod engine;
mod evaluate;
pub mod gtp;
mod interval;
pub mod review;
mod rules;
mod search;

pub use endgame::count::Count;
pub use endgame::status::Status;
pub use engine::analysis::{Analysis, PredictedOwnership, Variation};
pub use engine::builder::{BackendKind, BuildError, Builder, GpuKernel};
pub use engine::clock::{Clock, Overtime};
pub use engine::decision::{Candidate, Choice, Decision, Teamwork};
pub use engine::level::{Level, LevelError};
pub use engine::settings::{Search, Settings};
pub use engine::{Engine, EngineError};
// Public only for this package's program.
#[doc(hidden)]
pub use evaluate::Failover;
pub use evaluate::evaluator::{Evaluation, Evaluator, EvaluatorError, Leaf};
pub use evaluate::network::{NetworkEvaluator, built_in_network};
pub use ggp_merge;
pub use go_net;
pub use gtp::handicap::fixed as fixed_handicap;
pub use rules::{ParseRulesError, Rules, full_komi};
pub use search::puct::{Puct, PuctError};
