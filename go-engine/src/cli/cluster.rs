//! The options that put the engine in a cluster, and the `worker` command.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use ggp_merge::{Rule, Weight};
use go_engine::Engine;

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
    /// How the merged searches choose a move [default: visits where trees are shared, else mean]
    #[arg(long, global = true, value_name = "RULE", value_parser = rule())]
    merge: Option<Rule>,
    /// What the searches share as they go: the tops of their trees, or nothing until their roots are merged
    /// [default: top]
    #[arg(long, global = true, value_enum, value_name = "PART")]
    share: Option<Share>,
    /// How much this engine's playouts and vote count in the merge [default: 1]
    #[arg(long, global = true, value_name = "W")]
    weight: Option<Weight>,
}

fn rule() -> impl TypedValueParser<Value = Rule> {
    PossibleValuesParser::new(Rule::ALL.iter().map(|rule| rule.name()))
        .try_map(|name| name.parse::<Rule>())
}

impl ClusterOptions {
    pub(crate) fn is_set(&self) -> bool {
        self.cluster.is_some()
            || self.merge.is_some()
            || self.share.is_some()
            || self.weight.is_some()
    }

    /// An option that is given, and only makes sense for merged playouts.
    pub(crate) fn playout_option(&self) -> Option<&'static str> {
        self.merge
            .map(|_| "--merge")
            .or(self.share.map(|_| "--share"))
            .or(self.weight.map(|_| "--weight"))
    }

    /// The engine, leading the cluster if there is one.
    pub(crate) fn lead(&self, engine: Engine) -> anyhow::Result<Engine> {
        if self.is_set() { self.join(engine) } else { Ok(engine) }
    }
}

#[cfg(feature = "cluster")]
impl ClusterOptions {
    fn join(&self, engine: Engine) -> anyhow::Result<Engine> {
        let is_sharing = self.share != Some(Share::Root);
        // Trees that are shared are nearly one tree, and choose as one does.
        let is_one_tree = is_sharing && engine.settings().search == go_engine::Search::Mcts;
        let rule = self.merge.unwrap_or(if is_one_tree { Rule::Visits } else { Rule::Mean });
        let team = ggp_merge::Team::new()
            .with_weight(self.weight.unwrap_or_default())
            .with_warnings(warn)
            .with_sharing(is_sharing);
        let cluster = self.cluster("--merge, --share and --weight go with --cluster URL")?;
        Ok(engine.with_team(team.with_cluster(cluster), rule))
    }

    /// Serves until the program is ended.
    pub(crate) fn work(&self, mut engine: Engine) -> anyhow::Result<()> {
        let cluster = self.cluster("a worker needs --cluster URL")?;
        let (address, worker) = (cluster.to_string(), ggp_merge::Worker::new(cluster));
        crate::log(format_args!(
            "worker {} on {}, for {address}",
            worker.id(),
            engine.backend_name()
        ));
        worker.with_weight(self.weight.unwrap_or_default()).with_warnings(warn).serve(&mut engine)
    }

    fn cluster(&self, if_missing: &'static str) -> anyhow::Result<ggp_merge::Cluster> {
        let url = self.cluster.as_deref().ok_or(anyhow::anyhow!(if_missing))?;
        Ok(ggp_merge::Cluster::new(url, Engine::GAME)?.with_password_from_env())
    }
}

#[cfg(feature = "cluster")]
fn warn(warning: &ggp_merge::Warning) {
    crate::log(format_args!("warning: {warning}"));
}

#[cfg(not(feature = "cluster"))]
impl ClusterOptions {
    fn join(&self, _: Engine) -> anyhow::Result<Engine> {
        anyhow::bail!("this build has no cluster support; build one with the feature `cluster`")
    }

    pub(crate) fn work(&self, engine: Engine) -> anyhow::Result<()> {
        self.join(engine).map(drop)
    }
}
