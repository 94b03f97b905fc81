//! What equal training is worth, beside TDL2048+.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, value_parser};
use cpu_time::ThreadTime;
use game2048::{FourOdds, Network, Solver, Trainer};

use super::games::{self, Scores, Training};
use super::tdl::{self, Tdl};

/// Enough to train tables of the built-in network's size.
const MEMORY: usize = 64 << 20;

#[derive(Args)]
pub(crate) struct Learning {
    /// Each side's training, on one thread
    #[arg(long, value_name = "N", default_value_t = 600)]
    seconds: u64,
    /// The peer's depths, where 1 is no search. Our limit for a move is the mean time that it took at each
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "2,3", value_parser = value_parser!(u8).range(2..=6))]
    plies: Vec<u8>,
    /// Games for each side at each depth
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u32).range(2..))]
    games: u32,
    /// tdl2048=PATH, its program. Without it we play at 100 µs a move
    #[arg(long, value_name = "NAME=PATH", value_parser = tdl::path)]
    peer: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Learning {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let (folder, time) = (tempfile::tempdir()?, Duration::from_secs(self.seconds.max(1)));
        let peer = self
            .peer
            .as_deref()
            .map(|program| Tdl { program, weights: folder.path().join("weights.w") });
        // Side by side, so that noise affects both alike.
        let (ours, its) = std::thread::scope(|scope| {
            let its = scope.spawn(|| peer.as_ref().map(|peer| peer.train(time)).transpose());
            (train(time), its.join().expect("running the peer does not panic"))
        });
        let (network, training) = ours?;
        let Some((peer, its_training)) = peer.zip(its?) else {
            self.play(&network, Duration::from_micros(100))?.print(
                "game2048",
                Some(training),
                self.json,
            )?;
            return Ok(games::print_skipped("TDL2048+", self.json)?);
        };
        for &plies in &self.plies {
            let its = peer.play(plies, self.games)?;
            its.print(&format!("TDL2048+, {plies} plies"), Some(its_training), self.json)?;
            self.play(&network, its.time_a_move())?.print("game2048", Some(training), self.json)?;
        }
        Ok(())
    }

    fn play(&self, network: &Arc<Network>, time: Duration) -> anyhow::Result<Scores> {
        let mut settings = super::one_thread();
        settings.time = Some(time);
        let solver = Solver::with_evaluator(settings, network.clone())?;
        let games = (1..=self.games).map(|seed| games::play_ours(seed.into(), &solver));
        Ok(Scores::of(&games.collect::<anyhow::Result<Vec<_>>>()?))
    }
}

fn train(time: Duration) -> anyhow::Result<(Arc<Network>, Training)> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        let start = ThreadTime::try_now()?;
        let mut trainer =
            Trainer::new(Network::untrained(FourOdds::default(), MEMORY)?, MEMORY, 0)?;
        while start.try_elapsed()? < time {
            trainer.learn_batch();
        }
        Ok((Arc::new(trainer.network()?), (trainer.moves(), start.try_elapsed()?)))
    })
}
