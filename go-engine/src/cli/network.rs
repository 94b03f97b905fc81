//! The options that give the engine a network.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, bail, ensure};
use clap::{Args, ValueEnum};
use go_engine::Puct;
use go_engine::go_net::Network;

use crate::{log, options};

#[derive(Args)]
#[command(next_help_heading = "Network")]
pub(crate) struct NetworkOptions {
    /// Search with this KataGo network, a .bin.gz or .txt.gz file
    #[arg(long, global = true, value_name = "FILE")]
    network: Option<PathBuf>,
    /// What values a position. auto takes the network, unless an option of the playout search is given
    #[arg(long, global = true, value_enum, default_value_t)]
    evaluator: EvaluatorName,
    /// The most visits for a move or a position [default without another limit: a second or two's worth]
    #[arg(long, global = true, value_name = "N", value_parser = options::count())]
    pub(crate) visits: Option<u64>,
    /// Change numbers of the search, such as exploration=1.2,temperature=0.5
    #[arg(long, global = true, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = parameter)]
    puct: Vec<(String, f32)>,
    /// Games that are played at once share one copy of the weights.
    #[arg(skip)]
    loaded: OnceLock<Option<Network>>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum EvaluatorName {
    #[default]
    Auto,
    Playouts,
    Network,
}

impl NetworkOptions {
    /// The network to search with, or `None` for playouts. `playout_option` is one that the command line names.
    pub(crate) fn choose(&self, playout_option: Option<&str>) -> anyhow::Result<Option<&Network>> {
        if let Some(loaded) = self.loaded.get() {
            return Ok(loaded.as_ref());
        }
        let asks_for_playouts = match (self.evaluator, playout_option) {
            (EvaluatorName::Network, _) if self.network.is_none() => {
                bail!("--evaluator network needs --network FILE")
            }
            (EvaluatorName::Network, _) => None,
            (EvaluatorName::Playouts, _) => Some("--evaluator playouts"),
            (EvaluatorName::Auto, option) => option,
        };
        let is_tuned = self.visits.is_some() || !self.puct.is_empty();
        let network = match (&self.network, asks_for_playouts) {
            (Some(_), None) => Some(self.open()?),
            (Some(_), Some(option)) => {
                log(format_args!(
                    "warning: the network is not used, because {option} asks for playouts"
                ));
                None
            }
            (None, _) => {
                ensure!(!is_tuned, "--visits and --puct go with --network FILE");
                None
            }
        };
        Ok(self.loaded.get_or_init(|| network).as_ref())
    }

    pub(crate) fn open(&self) -> anyhow::Result<Network> {
        let path = self.network.as_ref().context("give a network with --network FILE")?;
        Network::open(path).with_context(|| format!("cannot read the network {path:?}"))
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
