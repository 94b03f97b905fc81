//! The options that every command takes.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};
use go_core::{Batch, Policy, Ruleset, Size};
use go_engine::{Engine, Search, Settings};

use crate::backend::BackendOptions;
use crate::cluster::ClusterOptions;
use crate::network::NetworkOptions;

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct Options {
    /// How playouts are shared among moves [default: mcts]
    #[arg(long, global = true, value_enum)]
    search: Option<SearchName>,
    /// How playouts choose their moves [default: pattern, but uniform for playouts and on the block kernel]
    #[arg(long, global = true, value_parser = policy())]
    pub(crate) policy: Option<Policy>,
    /// The most playouts for a move [default without another limit: 100000 with pattern, else 400000. A whole
    /// game's analysis takes fewer]
    #[arg(long, global = true, value_name = "N", value_parser = count())]
    pub(crate) playouts: Option<u64>,
    /// The most playouts for each legal move. It makes flat the default search
    #[arg(long, global = true, value_name = "N", value_parser = count())]
    pub(crate) playouts_per_candidate: Option<u64>,
    /// The most time for a move
    #[arg(long, global = true, value_name = "S", value_parser = seconds)]
    pub(crate) seconds: Option<Duration>,
    /// The leaves that each thread of a tree search evaluates at once [default: 32, and up to 256 on small boards,
    /// or what suits the GPU or the network]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Settings::MAX_BATCH)))]
    batch: Option<u32>,
    /// The playouts for each leaf of a tree search [default: 1, or what keeps a GPU busy]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(Settings::MAX_PLAYOUTS_PER_LEAF)))]
    playouts_per_leaf: Option<u32>,
    /// The most memory for the search tree. When it is full, play goes on [default: 512, shared
    /// among games played at once]
    #[arg(long, global = true, value_name = "MIB", value_parser = value_parser!(u64).range(1..=1 << 20))]
    memory: Option<u64>,
    /// The time that a move may lose on its way to the clock
    #[arg(long, global = true, value_name = "S", value_parser = lag)]
    #[arg(default_value_t = Settings::default().lag.as_secs_f64())]
    lag: f64,
    /// chinese, japanese, korean, aga, new-zealand or tromp-taylor [default: a record's, else chinese]
    #[arg(long, global = true, value_name = "NAME")]
    pub(crate) rules: Option<Ruleset>,
    /// In GTP, search on the opponent's time too
    #[arg(long, global = true)]
    pub(crate) ponder: bool,
    /// Capture dead stones even after the opponent passes, for servers that count the board as it stands
    #[arg(long, global = true)]
    capture_dead: bool,
    /// Resign when the best move has less than this chance to win; 0 never resigns
    #[arg(long, global = true, value_name = "SHARE", value_parser = share)]
    #[arg(default_value_t = Settings::default().resign_below)]
    resign_below: f64,
    /// Makes a run repeatable; a tree search needs --threads 1 too [default: 0 for playouts, and random for games]
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Print one JSON object a line
    #[arg(long, global = true, help_heading = "Output")]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) network: NetworkOptions,
    #[command(flatten)]
    pub(crate) backend: BackendOptions,
    #[command(flatten)]
    pub(crate) cluster: ClusterOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum SearchName {
    Mcts,
    Flat,
}

impl Options {
    pub(crate) fn engine(&self) -> anyhow::Result<Engine> {
        self.engine_among(NonZeroUsize::MIN)
    }

    /// One of `engines` that share the machine.
    pub(crate) fn engine_among(&self, engines: NonZeroUsize) -> anyhow::Result<Engine> {
        self.cluster.lead(self.lone_engine(engines)?)
    }

    /// One of `engines` that share the machine, which leads no cluster.
    pub(crate) fn lone_engine(&self, engines: NonZeroUsize) -> anyhow::Result<Engine> {
        let builder = self.backend.builder(self.search(), engines)?;
        let evaluator = self.network.evaluator(self.playout_option())?;
        let mut engine = builder.build()?;
        if let Some(evaluator) = evaluator {
            engine = engine.with_evaluator(builder.place(evaluator)?);
        }
        let settings = engine.settings_mut();
        (settings.visits, settings.puct) = (self.network.visits, self.network.puct()?);
        settings.level = self.network.level.unwrap_or_default();
        settings.policy = self.policy.unwrap_or(settings.policy);
        settings.playouts = self.playouts;
        settings.playouts_per_candidate = self.playouts_per_candidate;
        settings.time = self.seconds;
        (settings.batch, settings.playouts_per_leaf) = (self.batch, self.playouts_per_leaf);
        settings.memory =
            self.memory.map_or(settings.memory / engines.get() as u64, |mib| mib << 20);
        settings.lag = Duration::from_secs_f64(self.lag);
        settings.captures_dead_stones = self.capture_dead;
        settings.resign_below = self.resign_below;
        // 32 bits are easy to type again, and exact in any reader of JSON.
        settings.seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
        Ok(engine)
    }

    pub(crate) fn search(&self) -> Search {
        match (self.search, self.playouts_per_candidate) {
            (Some(SearchName::Flat), _) | (None, Some(_)) => Search::Flat,
            (Some(SearchName::Mcts), _) | (None, None) => Search::Mcts,
        }
    }

    pub(crate) fn limits_search(&self) -> bool {
        self.playouts.or(self.playouts_per_candidate).or(self.network.visits).is_some()
            || self.seconds.is_some()
    }

    /// An option that is given, and only makes sense for playouts.
    fn playout_option(&self) -> Option<&'static str> {
        let given = [
            self.playouts.map(|_| "--playouts"),
            self.playouts_per_candidate.map(|_| "--playouts-per-candidate"),
            self.playouts_per_leaf.map(|_| "--playouts-per-leaf"),
            self.policy.map(|_| "--policy"),
            self.search.map(|_| "--search"),
            self.backend.playout_option(),
            self.cluster.playout_option(),
        ];
        given.into_iter().flatten().next()
    }
}

/// What an engine searches on, for a log: its network, or else its backend.
pub(crate) fn describe(engine: &Engine, size: Size) -> String {
    match engine.evaluator_on(size) {
        Some(network) if network.is_on_device() => {
            format!("the GPU, with the network {}", network.name().escape_debug())
        }
        Some(network) => format!("the network {}", network.name().escape_debug()),
        None => engine.backend_name().to_owned(),
    }
}

fn policy() -> impl TypedValueParser<Value = Policy> {
    PossibleValuesParser::new(Policy::ALL.iter().map(|policy| policy.name()))
        .try_map(|name| name.parse::<Policy>())
}

pub(crate) fn count() -> RangedU64ValueParser {
    value_parser!(u64).range(1..=Batch::MAX_PLAYOUTS)
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 1e9);
    seconds.map(Duration::from_secs_f64).ok_or("a time is a number of seconds above 0, up to 1e9")
}

fn lag(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|lag| (0.0..=3600.0).contains(lag))
        .ok_or("a lag is from 0 to 3600 seconds")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("a share is from 0 to 1")
}
