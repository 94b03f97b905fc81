//! The benchmarks of ggp-merge, on 9x9 Go or a game in GDL. Those that need Redis start their own
//! server.

mod cost;
mod duel;
mod fit;
mod journal;
mod leaves;
mod lineup;
mod plot;
mod pool;
mod shared_tree;
mod strength;
mod subject;
mod throughput;

use clap::Subcommand;
use go_engine::{Engine, NetworkEvaluator, Settings, built_in_network};
use go_simd::Simd;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Playouts a second from 1, 2 and 8 worker processes, and the share of time spent on merging
    #[command(
        after_help = "Examples:\n  bench merge throughput\n  bench merge throughput --gdl gdl/games/four-in-a-row.kif"
    )]
    Throughput(throughput::Throughput),
    /// The time to read many workers' snapshots and decide, and the price of one tree for all
    #[command(after_help = "Example:\n  bench merge cost --workers 64")]
    Cost(cost::Cost),
    /// The budget that one search needs to play level with a team
    #[command(
        after_help = "Examples:\n  bench merge strength --minutes 60 --svg strength.svg\n  bench merge strength --team top:8 --playouts 5000 --games 240 --journal games.jsonl"
    )]
    Strength(strength::Strength),
    /// One game of `strength`
    #[command(hide = true)]
    Duel(duel::Duel),
    /// One of the processes of `throughput`
    #[command(hide = true)]
    Worker {
        url: String,
        #[command(flatten)]
        subject: subject::Subject,
        #[arg(long)]
        network: bool,
    },
}

impl Command {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        match self {
            Self::Throughput(throughput) => throughput.run(),
            Self::Cost(cost) => cost.run(),
            Self::Strength(strength) => strength.run(),
            Self::Duel(duel) => duel.run(),
            Self::Worker { url, subject, network } => pool::work(url, subject, *network),
        }
    }
}

/// An engine on one thread.
fn engine(playouts: Option<u64>, seed: u64) -> Engine {
    let mut settings = Settings::default();
    (settings.playouts, settings.seed) = (playouts, seed);
    Engine::new(Simd::widest(), settings)
}

/// An engine on one thread, with the built-in network.
fn with_network(visits: Option<u64>, seed: u64) -> Engine {
    let mut engine = engine(None, seed).with_evaluator(NetworkEvaluator::new(built_in_network()));
    engine.settings_mut().visits = visits;
    engine
}

/// The task that an engine posts for the empty 9x9 board, with its legal moves and a search's children.
fn opening() -> anyhow::Result<(ggp_merge::Task, Vec<ggp_merge::Child>)> {
    use ggp_merge::{Progress, Rule, Search, Task, Team};

    let (sender, receiver) = std::sync::mpsc::channel();
    let mut helper = engine(None, 0);
    let recorder = move |task: &Task, progress: &Progress<'_>| {
        let children = helper.search(task, progress)?;
        sender.send((Task::new(task.position.clone()), children.clone()))?;
        Ok(children)
    };
    let mut leader = engine(Some(20_000), 0)
        .with_team(Team::new().with_sharing(false).with_helpers([recorder]), Rule::Visits);
    leader.choose(
        &go_core::Game::new(go_core::Size::NINE),
        go_core::Color::Black,
        go_core::Komi::default(),
    )?;
    Ok(receiver.try_recv()?)
}
