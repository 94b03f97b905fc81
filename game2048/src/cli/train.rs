//! The `train` command.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Args;
use game2048::{Network, Trainer};
use serde_json::json;
use tempfile::NamedTempFile;

use crate::options::Options;
use crate::{evaluator, log};

/// How long it learns if it is given no limit.
const DEFAULT_TIME: Duration = Duration::from_secs(3600);
/// The time between checkpoints, and so the most that a kill can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(60);
const REPORT_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Args)]
pub(crate) struct Train {
    /// Where the network goes. If the file is there, training goes on from it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Learn for so long by the clock [default: 60, or no limit with --moves]
    #[arg(long, value_name = "M", value_parser = minutes)]
    minutes: Option<Duration>,
    /// Stop once the network has learned from so many moves in all. That gives the same file on any threads
    #[arg(long, value_name = "N")]
    moves: Option<u64>,
    /// Start a new file from nothing, and not from the built-in network or --weights
    #[arg(long, conflicts_with = "weights")]
    from_scratch: bool,
    /// Leave out the trainer's state, which is six sevenths of the file and lets training go on exactly
    #[arg(long)]
    weights_only: bool,
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    let time =
        text.parse().ok().and_then(|minutes: f64| Duration::try_from_secs_f64(60.0 * minutes).ok());
    time.ok_or("a time is a finite number of minutes, 0 or more")
}

impl Train {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let start = Instant::now();
        if self.weights_only && self.out.is_file() {
            let network = evaluator::network(Some(&self.out))?;
            // With nothing to learn, the file must not grow, and a trainer would enlarge its tables.
            if self.is_finished(start, network.moves()) {
                self.save(|file| Ok(network.write(file)?))?;
                return self.report(options, network.moves(), 0, start);
            }
        }
        let mut trainer = self.start(options)?;
        trainer.set_four_odds(options.four_odds.unwrap_or(trainer.four_odds()));
        let is_stopped = stop_on_signal()?;
        // A path that cannot be written fails now, and not after the work.
        match self.out.exists() {
            true => drop(self.draft().with_context(|| format!("cannot write {:?}", self.out))?),
            false => self.save(|file| Ok(trainer.write(file)?))?,
        }
        let first_moves = trainer.moves();
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(options.settings().threads.get()).build();
        pool.context("cannot start the threads")?
            .install(|| self.learn(&mut trainer, start, &is_stopped))?;
        self.save(|file| match self.weights_only {
            true => Ok(trainer.network()?.write(file)?),
            false => Ok(trainer.write(file)?),
        })?;
        self.report(options, trainer.moves(), trainer.moves() - first_moves, start)
    }

    /// Whether either limit is reached, for a network that has learned from so many `moves`.
    fn is_finished(&self, start: Instant, moves: u64) -> bool {
        let time = self.minutes.or(self.moves.is_none().then_some(DEFAULT_TIME));
        time.is_some_and(|time| start.elapsed() >= time)
            || self.moves.is_some_and(|limit| moves >= limit)
    }

    fn report(
        &self,
        options: &Options,
        moves: u64,
        new_moves: u64,
        start: Instant,
    ) -> anyhow::Result<()> {
        let seconds = start.elapsed().as_secs_f64();
        let line = match options.json {
            true => json!({ "file": self.out.to_string_lossy(), "moves": moves, "new_moves": new_moves, "seconds": seconds }).to_string(),
            false => format!("{:?} has learned from {moves} moves, {new_moves} of them in the last {seconds:.0} s", self.out),
        };
        Ok(writeln!(io::stdout(), "{line}")?)
    }

    fn start(&self, options: &Options) -> anyhow::Result<Trainer> {
        let (settings, seed) = (options.settings(), options.seed.unwrap_or(0));
        let resume = || {
            // A device or a pipe could be neither read to its end nor replaced.
            ensure!(self.out.is_file(), "it is not a file");
            Ok(Trainer::read(File::open(&self.out)?, settings.memory, seed)?)
        };
        if self.out.exists() {
            let trainer = resume().with_context(|| format!("cannot go on from {:?}", self.out))?;
            log(format_args!(
                "Going on from {:?}, which has learned from {} moves.",
                self.out,
                trainer.moves()
            ));
            return Ok(trainer);
        }
        let new = || {
            let network = match self.from_scratch {
                true => Network::untrained(settings.four_odds, settings.memory)?,
                false => evaluator::network(options.weights.as_deref())?,
            };
            anyhow::Ok(Trainer::new(network, settings.memory, seed)?)
        };
        new().context("cannot start to train")
    }

    fn learn(
        &self,
        trainer: &mut Trainer,
        start: Instant,
        is_stopped: &AtomicBool,
    ) -> anyhow::Result<()> {
        let (mut saved, mut reported, mut reported_moves) =
            (Instant::now(), Instant::now(), trainer.moves());
        while !self.is_finished(start, trainer.moves()) && !is_stopped.load(Relaxed) {
            trainer.learn_batch();
            if reported.elapsed() >= REPORT_INTERVAL {
                let rate =
                    (trainer.moves() - reported_moves) as f64 / reported.elapsed().as_secs_f64();
                let reached = trainer
                    .take_progress()
                    .map(|(tile, chance)| format!("{tile} {:.1}%", 100.0 * chance));
                log(format_args!(
                    "{:5.1} min: {:.0}M moves, {:.2}M a second; without a search it reaches {}",
                    start.elapsed().as_secs_f64() / 60.0,
                    trainer.moves() as f64 / 1e6,
                    rate / 1e6,
                    reached.join(", ")
                ));
                (reported, reported_moves) = (Instant::now(), trainer.moves());
            }
            if saved.elapsed() >= SAVE_INTERVAL {
                self.save(|file| Ok(trainer.write(file)?))?;
                saved = Instant::now();
            }
        }
        Ok(())
    }

    /// Replaces the file whole, or not at all.
    fn save(&self, write: impl FnOnce(&File) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let save = || {
            let (draft, path) = self.draft()?;
            write(draft.as_file())?;
            draft.as_file().sync_all()?;
            draft.persist(path)?;
            anyhow::Ok(())
        };
        save().with_context(|| format!("cannot write {:?}", self.out))
    }

    /// An empty file, which is removed unless it is kept, and the path that it is to replace.
    fn draft(&self) -> io::Result<(NamedTempFile, PathBuf)> {
        // A link stays, and the file that it leads to is replaced.
        let path = self.out.canonicalize().unwrap_or_else(|_| self.out.clone());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let draft = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |draft| File::create_new(draft))?;
        if let Ok(old) = fs::metadata(&path) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok((draft, path))
    }
}

/// A flag that Ctrl-C or a request to end sets, so that the work is saved.
fn stop_on_signal() -> io::Result<Arc<AtomicBool>> {
    let is_stopped = Arc::new(AtomicBool::new(false));
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register(signal, is_stopped.clone())?;
    }
    Ok(is_stopped)
}
