//! The options that put the player in a cluster, and the `worker` command.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use ggp_merge::{Rule, Team, Weight};
use ggp_player::Settings;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Share {
    Top,
    Root,
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub(crate) struct ClusterOptions {
    /// Share each search with the workers on a Redis or Valkey server: redis://HOST[:PORT], or
    /// rediss:// for TLS. A password may come from REDIS_PASSWORD
    // A plain string, since clap quotes a value that it refuses, and this one may hold a password.
    #[arg(long, global = true, value_name = "URL")]
    cluster: Option<String>,
    /// How the merged threads and workers choose a move [default: mean]
    #[arg(long, global = true, value_name = "RULE")]
    #[arg(value_parser = PossibleValuesParser::new(Rule::ALL.iter().map(|rule| rule.name())).try_map(|name| name.parse::<Rule>()))]
    pub(crate) merge: Option<Rule>,
    /// What the searches share as they go: the tops of their trees, or nothing until their roots are merged
    /// [default: top]
    #[arg(long, global = true, value_enum, value_name = "PART")]
    pub(crate) share: Option<Share>,
    /// How much this process's playouts and votes count in the merge [default: 1]
    #[arg(long, global = true, value_name = "W")]
    pub(crate) weight: Option<Weight>,
}

impl ClusterOptions {
    pub(crate) fn is_set(&self) -> bool {
        self.cluster.is_some()
            || self.merge.is_some()
            || self.share.is_some()
            || self.weight.is_some()
    }
}

fn team() -> Team {
    Team::new().with_warnings(|warning| crate::warn(warning))
}

#[cfg(feature = "cluster")]
impl ClusterOptions {
    /// Makes a team for each player, which leads the cluster if there is one.
    pub(crate) fn teams(&self) -> anyhow::Result<impl Fn() -> Team + Send + Sync + use<>> {
        let cluster = self.cluster()?;
        Ok(move || cluster.clone().into_iter().fold(team(), Team::with_cluster))
    }

    /// Serves until the program is ended.
    pub(crate) fn work(&self, settings: &Settings) -> anyhow::Result<()> {
        let cluster = self.cluster()?.ok_or(anyhow::anyhow!("a worker needs --cluster URL"))?;
        let worker = ggp_merge::Worker::new(cluster.clone()).with_weight(settings.weight);
        crate::log(format_args!("worker {}, for {cluster}", worker.id()));
        worker
            .with_warnings(|warning| crate::warn(warning))
            .serve(&mut ggp_player::Helper::new(settings))
    }

    fn cluster(&self) -> anyhow::Result<Option<ggp_merge::Cluster>> {
        let cluster =
            self.cluster.as_ref().map(|url| ggp_merge::Cluster::new(url, ggp_player::Helper::GAME));
        Ok(cluster.transpose()?.map(ggp_merge::Cluster::with_password_from_env))
    }
}

#[cfg(not(feature = "cluster"))]
impl ClusterOptions {
    const MISSING: &str = "this build has no cluster support; build one with the feature `cluster`";

    pub(crate) fn teams(&self) -> anyhow::Result<fn() -> Team> {
        anyhow::ensure!(self.cluster.is_none(), Self::MISSING);
        Ok(team)
    }

    pub(crate) fn work(&self, _: &Settings) -> anyhow::Result<()> {
        anyhow::bail!(Self::MISSING)
    }
}
