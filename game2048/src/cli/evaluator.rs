//! The evaluator that the options choose.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use game2048::{Network, Settings, Solver, SolverError};

use crate::options::Options;

pub(crate) enum Evaluator {
    Heuristic,
    Learned(Arc<Network>),
}

impl Evaluator {
    pub(crate) fn load(options: &Options) -> anyhow::Result<Self> {
        match options.is_learned()? {
            true => Ok(Self::Learned(Arc::new(network(options.weights.as_deref())?))),
            false => Ok(Self::Heuristic),
        }
    }

    pub(crate) fn solver(&self, settings: Settings) -> Result<Solver, SolverError> {
        match self {
            Self::Heuristic => Solver::new(settings),
            Self::Learned(network) => Solver::with_evaluator(settings, network.clone()),
        }
    }
}

/// The network in a file, or else the built-in one.
pub(crate) fn network(path: Option<&Path>) -> anyhow::Result<Network> {
    let Some(path) = path else { return Ok(Network::built_in()?) };
    Network::open(path).with_context(|| format!("cannot read the weights {path:?}"))
}
