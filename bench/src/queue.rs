//! The `queue` command, which is a model. The search and the queue are the real ones, and the device is not.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use go_core::{
    Backend, BackendError, Batch, Color, Game, Komi, LeafQueue, PointCounts, PointTotals, Policy,
    Size, Totals,
};
use go_cuda::Kernel;
use go_cuda::device::{JobSums, Launch, LaunchJob};
use go_cuda::host::leaves::Leaves;
use go_cuda::host::pipeline::{Collected, Device, Wanted};
use go_cuda::host::queue::{Failure, SLOTS};
use go_engine::{Engine, Settings};
use go_simd::{Simd, Threaded};
use serde_json::json;

use crate::race::Spread;
use crate::search::middle_game;

/// The `pattern` playouts a second that an H200 was measured to play on 9x9.
const RATE: f64 = 88_400_000.0;

/// From the end of a launch's work until its results are back.
const DELAY: Duration = Duration::from_millis(1);

#[derive(Args)]
pub(crate) struct Queue {
    /// How many cores the search uses [default: all]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The time of each search
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(10..))]
    milliseconds: u64,
    /// How many searches of each position
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Queue {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let cores = self.threads.map_or_else(thread::available_parallelism, Ok)?;
        for game in [Game::new(Size::NINE), middle_game(Size::NINE)?] {
            let rounds = (0..self.rounds).map(|_| self.search(cores, &game));
            let rounds = rounds.collect::<anyhow::Result<Vec<_>>>()?;
            let [busy, leaves, playouts] =
                [0, 1, 2].map(|field| Spread::of(rounds.iter().map(|one| one[field])));
            let (moves, leaves, playouts) = (game.move_count(), leaves.median, playouts.median);
            let line = match self.json {
                true => json!({
                    "move": moves, "busy": busy.median, "quartiles": busy.quartiles,
                    "leaves": leaves, "playouts_in_launch": playouts,
                })
                .to_string(),
                false => format!(
                    "a model, at move {moves} on {cores} cores: busy {busy}, {leaves:.0} leaves a second, \
                     {playouts:.0} playouts a launch"
                ),
            };
            writeln!(io::stdout(), "{line}")?;
        }
        Ok(())
    }

    /// The share of a whole search in which the device works, its jobs a second, and the playouts in a launch.
    fn search(&self, cores: NonZeroUsize, game: &Game) -> anyhow::Result<[f64; 3]> {
        let log = Arc::new(Mutex::new(Log {
            free_at: Instant::now(),
            playouts: 0,
            jobs: 0,
            launches: 0,
        }));
        let handles = (0..SLOTS).map(|_| StandIn::new(&log));
        let mut settings = Settings::default();
        settings.time = Some(Duration::from_millis(self.milliseconds));
        let mut engine = Engine::new(OnlyQueue(Leaves::new(handles, Kernel::Thread)), settings)
            .with_fallback(Box::new(Threaded::new(Simd::widest(), cores)), |_| {});
        let started = Instant::now();
        engine.analyze(game, game.position().to_move(), Komi::default())?;
        let (seconds, log) =
            (started.elapsed().as_secs_f64(), log.lock().unwrap_or_else(PoisonError::into_inner));
        let playouts = log.playouts as f64;
        Ok([playouts / RATE / seconds, log.jobs as f64 / seconds, playouts / log.launches as f64])
    }
}

struct Log {
    /// The device works through its launches in turn, until this time.
    free_at: Instant,
    playouts: u64,
    jobs: u64,
    launches: u64,
}

/// Takes the time that a GPU would, and makes up its results. They differ from leaf to leaf, so the tree has lines
/// of some depth, as a real one does.
struct StandIn {
    log: Arc<Mutex<Log>>,
    hasher: RandomState,
    back_at: Instant,
    sums: Vec<JobSums>,
    counts: Vec<PointCounts>,
}

impl StandIn {
    fn new(log: &Arc<Mutex<Log>>) -> Self {
        let (hasher, sums, counts) = Default::default();
        Self { log: Arc::clone(log), hasher, back_at: Instant::now(), sums, counts }
    }
}

impl Device for StandIn {
    fn games_at_once(&mut self, _: Size, _: Policy) -> Result<u32, Failure> {
        Ok((RATE * DELAY.as_secs_f64()) as u32)
    }

    fn submit(
        &mut self,
        _: usize,
        launch: Launch,
        _: Policy,
        _: Wanted,
        jobs: &[LaunchJob],
    ) -> Result<(), Failure> {
        let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        log.free_at = log.free_at.max(Instant::now())
            + Duration::from_secs_f64(f64::from(launch.games) / RATE);
        log.playouts += u64::from(launch.games);
        (log.jobs, log.launches) = (log.jobs + jobs.len() as u64, log.launches + 1);
        self.back_at = log.free_at + DELAY;
        drop(log);

        self.sums.clear();
        self.counts.clear();
        for (job, start) in jobs.iter().zip([0].into_iter().chain(jobs.iter().map(|job| job.end))) {
            let playouts = job.end - start;
            // Black wins from 35% to 65% of them. Each colour is first on each point in a quarter.
            let black = playouts
                * (35 + self.hasher.hash_one(job.index_offset.wrapping_add(start)) % 31)
                / 100;
            let wins = [black, playouts - black];
            self.sums.push([wins[0], wins[1], 100 * playouts, 7 * playouts, 0]);
            for color in Color::BOTH {
                let won = wins[color.index()] / 4;
                let word = |is_won| PointCounts::of_one(false, true, is_won).to_bits();
                let counts =
                    PointCounts::from_bits(won * word(true) + (playouts / 4 - won) * word(false));
                self.counts.resize(self.counts.len() + launch.size.area(), counts);
            }
        }
        Ok(())
    }

    fn collect(&mut self, _: usize) -> Result<Collected<'_>, Failure> {
        thread::sleep(self.back_at.saturating_duration_since(Instant::now()));
        Ok(Collected { sums: &self.sums, counts: &self.counts, endings: &[], elapsed: DELAY })
    }
}

struct OnlyQueue(Leaves<StandIn>);

impl Backend for OnlyQueue {
    fn name(&self) -> &str {
        "stand-in"
    }

    fn run_with_points(
        &mut self,
        _: &Batch<'_>,
        _: &mut [Totals],
        _: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        Err(BackendError::Unsupported("the stand-in serves only a tree search"))
    }

    fn queue(&self) -> Option<&(dyn LeafQueue + Sync)> {
        Some(&self.0)
    }
}
