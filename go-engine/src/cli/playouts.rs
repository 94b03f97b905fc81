//! The `playouts` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use clap::Args;
use go_core::{Backend, Batch, Job, Komi, Position, Size};
use serde_json::json;

use crate::options::{self, Options};
use crate::records;

#[derive(Args)]
pub(crate) struct Playouts {
    /// The size of the board, from 2 to 19 [default: the record's, else 9]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// How many playouts to play
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = options::count())]
    count: u64,
    /// White's compensation, in points [default: the record's, else 7.5]
    #[arg(long, value_name = "K")]
    komi: Option<Komi>,
    /// Start from the end of this record's main line
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
}

impl Playouts {
    fn start(&self) -> anyhow::Result<(Position, Komi)> {
        let Some(path) = &self.sgf else {
            return Ok((
                Position::new(self.size.unwrap_or(Size::NINE)),
                self.komi.unwrap_or_default(),
            ));
        };
        let record = records::open(path)?;
        let end = records::replay(&record, path, usize::MAX)?;
        let size = end.game().size();
        ensure!(
            self.size.is_none_or(|wanted| wanted == size),
            "--size differs from the record's, {size}"
        );
        Ok((*end.game().position(), records::komi(self.komi, &end)?.unwrap_or_default()))
    }

    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        ensure!(
            !options.limits_search(),
            "playouts makes no search; say how many to play with --count"
        );
        ensure!(
            !options.cluster.is_set(),
            "playouts makes no search, and so has no use for a cluster"
        );
        let (start, komi) = self.start()?;
        let mut backend = options.backend.choose(std::num::NonZeroUsize::MIN)?.into_measured();
        let jobs = [Job::new(start, self.count)];
        let batch = Batch::new(&jobs)?.with_komi(komi).with_seed(options.seed.unwrap_or(0));
        let batch = batch.with_policy(options.policy.unwrap_or_default());
        let started = Instant::now();
        let totals = backend.run_one(&batch)?;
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
        let (size, count, policy) = (start.size(), self.count, batch.policy());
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
