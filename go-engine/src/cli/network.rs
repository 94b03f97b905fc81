//! The options that give the engine a network.

use std::path::PathBuf;
use std::sync::{Once, OnceLock};

use anyhow::{Context, ensure};
use clap::{Args, ValueEnum};
use go_engine::go_net::Network;
use go_engine::{Level, NetworkEvaluator, Puct, built_in_network};

use crate::{log, options};

#[derive(Args)]
#[command(next_help_heading = "Network")]
pub(crate) struct NetworkOptions {
    /// Search with this KataGo network, a .bin.gz or .txt.gz file [default: the built-in one]
    #[arg(long, global = true, value_name = "FILE")]
    network: Option<PathBuf>,
    /// What values a position. auto takes the network, unless an option of the playout search is given, or the
    /// board is too small for the built-in one
    #[arg(long, global = true, value_enum, default_value_t)]
    evaluator: EvaluatorName,
    /// The most visits for a move or a position [default without another limit: a second or two's worth]
    #[arg(long, global = true, value_name = "N", value_parser = options::count())]
    pub(crate) visits: Option<u64>,
    /// How well to play, from 1 for a beginner to 10 for full strength [default: 10]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) level: Option<Level>,
    /// Change numbers of the search, such as exploration=1.2,temperature=0.5
    #[arg(long, global = true, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = parameter)]
    puct: Vec<(String, f32)>,
    /// Games that are played at once share one copy of the weights.
    #[arg(skip)]
    loaded: OnceLock<Network>,
    #[arg(skip = Once::new())]
    warning: Once,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum EvaluatorName {
    #[default]
    Auto,
    Playouts,
    Network,
}

impl NetworkOptions {
    /// What to search with, or `None` for playouts. The command line's `playout_option` asks for playouts.
    pub(crate) fn evaluator(
        &self,
        playout_option: Option<&str>,
    ) -> anyhow::Result<Option<NetworkEvaluator>> {
        let asks_for_playouts = match self.evaluator {
            EvaluatorName::Network => None,
            EvaluatorName::Playouts => Some("--evaluator playouts"),
            EvaluatorName::Auto => playout_option,
        };
        let Some(option) = asks_for_playouts else {
            let is_named = self.network.is_some() || self.evaluator == EvaluatorName::Network;
            return Ok(Some(if is_named || self.is_tuned() {
                NetworkEvaluator::new(self.open()?)
            } else {
                NetworkEvaluator::built_in()
            }));
        };
        ensure!(
            self.level.unwrap_or_default() == Level::FULL,
            "--level needs a network, and {option} asks for playouts"
        );
        if self.network.is_some() {
            let warning =
                format!("warning: the network is not used, because {option} asks for playouts");
            self.warning.call_once(|| log(warning));
        } else {
            ensure!(
                !self.is_tuned(),
                "--visits and --puct need a network, and {option} asks for playouts"
            );
        }
        Ok(None)
    }

    fn is_tuned(&self) -> bool {
        self.visits.is_some() || !self.puct.is_empty()
    }

    /// The network that is named, or else the built-in one.
    pub(crate) fn open(&self) -> anyhow::Result<Network> {
        let Some(path) = &self.network else { return Ok(built_in_network()) };
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded.clone());
        }
        let network =
            Network::open(path).with_context(|| format!("cannot read the network {path:?}"))?;
        Ok(self.loaded.get_or_init(|| network).clone())
    }

    pub(crate) fn puct(&self) -> anyhow::Result<Puct> {
        let mut puct = Puct::default();
        self.puct.iter().try_for_each(|(name, value)| puct.set(name, *value))?;
        Ok(puct)
    }
}

fn parameter(text: &str) -> anyhow::Result<(String, f32)> {
    let (name, value) = text.split_once('=').context("the form is NAME=VALUE")?;
    let (name, value) = (name.trim().replace('-', "_"), value.trim().parse()?);
    Puct::default().set(&name, value)?;
    Ok((name, value))
}
