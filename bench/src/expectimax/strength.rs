//! Whole games, beside nneonneo's from the same seeds.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::{Args, value_parser};
use game2048::{Depth, Evaluator, Heuristic, Network, Solver};
use rayon::prelude::*;

use super::games::{self, Played, Scores};
use super::nneonneo::{self, Nneonneo};

#[derive(Args)]
pub(crate) struct Strength {
    /// Our depth. A network chooses its own without a limit. The peer's is fixed when it is built
    #[arg(long, value_name = "N", required_unless_present_any = ["microseconds", "learned", "weights"])]
    depth: Option<u8>,
    /// Our time for a move, in which the search deepens
    #[arg(long, value_name = "N")]
    microseconds: Option<u64>,
    /// Play with the built-in network, and not the heuristic
    #[arg(long)]
    learned: bool,
    /// Play with the network in this file
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Games for each side
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(2..))]
    games: u32,
    /// The first game's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// nneonneo=PATH, its shared library
    #[arg(long, value_name = "NAME=PATH", value_parser = nneonneo::path)]
    peer: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Strength {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let peer = self.peer.as_deref().map(Nneonneo::load).transpose()?;
        let evaluator: Arc<dyn Evaluator + Send> = match &self.weights {
            Some(path) => Arc::new(Network::open(path)?),
            None if self.learned => Arc::new(Network::built_in()?),
            None => Arc::new(Heuristic),
        };
        let mut settings = super::one_thread();
        let depth = |depth| Depth::new(depth).context("the depth is too large");
        settings.depth = self.depth.map(depth).transpose()?;
        settings.time = self.microseconds.map(Duration::from_micros);
        // A core plays both players' games in turn, so that noise affects both alike.
        let both = |index: u32| -> anyhow::Result<(Played, Option<Played>)> {
            let seed = self.seed.wrapping_add(index.into());
            let ours = games::play_ours(
                seed,
                &Solver::with_evaluator(settings.clone(), evaluator.clone())?,
            )?;
            let its =
                peer.as_ref().map(|peer| games::play(seed, |board| peer.choose(board.narrow())));
            Ok((ours, its.transpose()?))
        };
        let games = (0..self.games).into_par_iter().with_max_len(1).map(both);
        let (ours, its): (Vec<_>, Vec<_>) = games.collect::<anyhow::Result<_>>()?;
        Scores::of(&ours).print("game2048", None, self.json)?;
        match its.into_iter().collect::<Option<Vec<_>>>() {
            Some(its) => Scores::of(&its).print("nneonneo", None, self.json)?,
            // It is the heuristic's peer.
            None if self.learned || self.weights.is_some() => {}
            None => games::print_skipped("nneonneo", self.json)?,
        }
        Ok(())
    }
}
