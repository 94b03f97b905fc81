//! Go beyond the environment: games, records, playouts and the engine.

mod analysis;
mod batches;
mod callback;
mod engine;
mod game;
mod record;

pub(crate) use analysis::{GoAnalysis, GoCount};
pub(crate) use batches::{GoPlayouts, playouts};
pub(crate) use engine::GoEngine;
pub(crate) use game::GoGame;
pub(crate) use record::GoRecord;
