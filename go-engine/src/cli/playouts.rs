//! The `playouts` command.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use clap::Args;
use go_core::{Batch, Job, Komi, Position, Size, Totals};
use go_engine::Search;
use serde_json::json;

use crate::options::{self, Options};
use crate::records;

const DEFAULT_COUNT: u64 = 1_000_000;

/// The first round under a time limit. A GPU takes no longer for it than for one playout.
const FIRST_ROUND: u64 = 64;

#[derive(Args)]
pub(crate) struct Playouts {
    /// The size of the board, from 2 to 19 [default: the record's, else 9]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// How many playouts to play; --playouts means the same [default without --seconds: 1000000]
    #[arg(long, value_name = "N", value_parser = options::count())]
    count: Option<u64>,
    /// White's compensation, in points [default: the record's, else 7.5]
    #[arg(long, value_name = "K")]
    komi: Option<Komi>,
    /// Start from the end of this record's main line
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
}

impl Playouts {
    fn start(&self, options: &Options) -> anyhow::Result<(Position, Komi)> {
        let Some(path) = &self.sgf else {
            return Ok((
                Position::new(self.size.unwrap_or(Size::NINE)),
                self.komi.unwrap_or_default(),
            ));
        };
        let record = records::open(path)?;
        let end = records::advance(records::start(&record, path, options.rules)?, path, None)?;
        let size = end.game().size();
        ensure!(
            self.size.is_none_or(|wanted| wanted == size),
            "--size differs from the record's, {size}"
        );
        Ok((*end.game().position(), records::komi(self.komi, &end)?.unwrap_or_default()))
    }

    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        ensure!(
            options.playouts_per_candidate.is_none(),
            "playouts makes no search; say how many to play with --count"
        );
        ensure!(self.count.and(options.playouts).is_none(), "give --count or --playouts, not both");
        ensure!(
            !options.cluster.is_set(),
            "playouts makes no search, and so has no use for a cluster"
        );
        let (start, komi) = self.start(options)?;
        // These batches are as large as those of flat search.
        let mut backend =
            options.backend.builder(Search::Flat, NonZeroUsize::MIN)?.build_backend()?;
        let (policy, seed) = (options.policy.unwrap_or_default(), options.seed.unwrap_or(0));
        let most = if options.seconds.is_some() { Batch::MAX_PLAYOUTS } else { DEFAULT_COUNT };
        let most = self.count.or(options.playouts).unwrap_or(most);
        let (mut totals, started) = (Totals::default(), Instant::now());
        while let count @ 1.. =
            next_round(totals.playouts, most, options.seconds, started.elapsed())
        {
            let jobs = [Job::new(start, count)];
            let batch = Batch::new(&jobs)?.with_komi(komi).with_policy(policy).with_seed(seed);
            totals += backend.run_one(&batch.with_first_index(totals.playouts))?;
        }
        let seconds = started.elapsed().as_secs_f64();

        // Text, since many readers of JSON round a 64-bit number.
        let digest = format!("{:016x}", totals.digest);
        let mut out = io::stdout().lock();
        if options.json {
            let report = json!({
                "playouts": totals.playouts,
                "black_wins": totals.black_wins,
                "mean_score": totals.mean_balance(),
                "mean_moves": totals.mean_moves(),
                "digest": digest,
                "seconds": seconds,
                "backend": backend.name(),
            });
            return Ok(writeln!(out, "{report}")?);
        }
        let (size, count) = (start.size(), totals.playouts);
        let percent = 100.0 * totals.black_wins as f64 / count as f64;
        writeln!(out, "playouts    {count} on {size}x{size}, {policy}")?;
        writeln!(out, "black wins  {} ({percent:.2}%) at komi {komi}", totals.black_wins)?;
        writeln!(out, "mean score  {:+.2} for Black, before komi", totals.mean_balance())?;
        writeln!(out, "mean moves  {:.2}", totals.mean_moves())?;
        writeln!(out, "digest      {digest}")?;
        let rate = count as f64 / seconds;
        Ok(writeln!(out, "time        {seconds:.3} s, {rate:.0} a second on {}", backend.name())?)
    }
}

/// The playouts to play next. Under a time limit each round at most doubles those `done`, and takes about
/// the time that is left.
fn next_round(done: u64, most: u64, time: Option<Duration>, elapsed: Duration) -> u64 {
    let affordable = match time {
        None => most,
        Some(_) if done == 0 => FIRST_ROUND,
        Some(time) if elapsed >= time => 0,
        Some(time) => {
            let to_come = done as f64 * (time - elapsed).div_duration_f64(elapsed);
            (to_come as u64).clamp(FIRST_ROUND.min(done), done)
        }
    };
    affordable.min(most - done)
}
