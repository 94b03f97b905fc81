//! The report's experiment: the playouts that more nodes bring to one decision.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use clap::Args;
use ggp_merge::{Key, Progress, Task, Team};
use serde_json::json;
use test_redis::Server;

use super::pool::WorkerPool;
use super::subject::{Searcher, Subject};
use crate::race::Spread;
use crate::report::Report;

const WORKERS: [usize; 3] = [1, 2, 8];

#[derive(Args)]
pub(crate) struct Throughput {
    /// The time for a move
    #[arg(long, value_name = "N", default_value_t = 1000)]
    milliseconds: u64,
    /// Measure the visits of one tree, whose leaves the workers evaluate with the built-in network
    #[arg(long, conflicts_with = "gdl")]
    network: bool,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    report: Report,
}

/// One move's playouts a second, by the wall clock and by the workers' CPU time, and the share of
/// that time spent on merging.
struct Sample {
    by_wall: f64,
    by_own_cpu: f64,
    merging: f64,
    /// In a second of a worker's CPU time.
    exchanges: f64,
}

impl Throughput {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        if self.network {
            return super::leaves::throughput(
                &WORKERS,
                Duration::from_millis(self.milliseconds),
                &self.subject,
                &self.report,
            );
        }
        let (server, openings) = (Server::start(&[])?, self.subject.openings()?);
        let cores = std::thread::available_parallelism()?.get();
        let mut pools = Vec::new();
        for count in WORKERS {
            let pool = WorkerPool::start(&server, count, &self.subject, false)?;
            pools.push((count, Team::new().with_cluster(pool.cluster.clone()), pool, Vec::new()));
        }
        let (mut separate_engines, mut apart) =
            ([(); 3].map(|()| self.subject.searcher()), Vec::new());
        // The first round only grows the workers' memory.
        for round in 0..=self.report.rounds {
            let (task, legal) = &openings[round as usize % openings.len()];
            for (count, team, pool, samples) in &mut pools {
                // Workers that share cores get longer, so that all grow trees of one size.
                let time = Duration::from_millis(self.milliseconds) * count.div_ceil(cores) as u32;
                let sample = sample(
                    team,
                    pool,
                    &task.clone().with_time(time).with_seed(round.into()),
                    legal,
                )?;
                samples.extend((round > 0).then_some(sample));
            }
            let task = task.clone().with_time(Duration::from_millis(self.milliseconds));
            let (two, one) = separate_engines.split_at_mut(2);
            let gain = without_cluster(two, &task, legal)? / without_cluster(one, &task, legal)?;
            apart.extend((round > 0).then_some(gain));
        }

        let mut out = io::stdout().lock();
        if !self.report.json {
            writeln!(
                out,
                "Median of {} moves (quartiles), as ratios to one worker",
                self.report.rounds
            )?;
            writeln!(
                out,
                "workers  playouts/s  by the wall clock     projected from own CPU  % merging, exchanges a second"
            )?;
        }
        for (count, .., samples) in &pools {
            let ratio = |rate: fn(&Sample) -> f64| {
                Spread::of(samples.iter().zip(&pools[0].3).map(|(own, one)| rate(own) / rate(one)))
            };
            let (wall, projected) =
                (ratio(|sample| sample.by_wall), ratio(|sample| sample.by_own_cpu));
            let rate = Spread::of(samples.iter().map(|sample| sample.by_wall)).median;
            // With too few cores it is too high, since it includes waiting for one.
            let merging = Spread::of(samples.iter().map(|sample| 100.0 * sample.merging));
            let exchanges = Spread::of(samples.iter().map(|sample| sample.exchanges)).median;
            if self.report.json {
                let row = json!({
                    "workers": count, "rate": rate, "ratio": wall.median, "projected_ratio": projected.median,
                    "percent_merging": merging.median, "exchanges_per_second": exchanges,
                });
                writeln!(out, "{row}")?;
            } else {
                writeln!(
                    out,
                    "{count:7}{rate:12.0}  {wall}  {projected}    {merging}, {exchanges:.0}"
                )?;
            }
        }
        let apart = Spread::of(apart.into_iter());
        Ok(match self.report.json {
            true => writeln!(out, "{}", json!({ "separate_engines": 2, "ratio": apart.median })),
            false => writeln!(
                out,
                "Two engines that share nothing, the most that this machine allows: {apart}"
            ),
        }?)
    }
}

/// The playouts that some engines make at once, each by itself.
fn without_cluster(engines: &mut [Searcher], task: &Task, legal: &[Key]) -> anyhow::Result<f64> {
    std::thread::scope(|scope| {
        let search =
            |engine: &mut Searcher| Team::new().search(&mut **engine, task, legal.iter().copied());
        let searches: Vec<_> =
            engines.iter_mut().map(|engine| scope.spawn(move || search(engine))).collect();
        let levels =
            searches.into_iter().map(|search| search.join().expect("a search does not panic"));
        levels.map(|level| Ok(level.map_err(|error| anyhow!(error))?.visits() as f64)).sum()
    })
}

/// The coordinator makes no playouts itself, and counts only what reaches it in time.
fn sample(
    team: &mut Team,
    pool: &mut WorkerPool,
    task: &Task,
    legal: &[Key],
) -> anyhow::Result<Sample> {
    let mut idle = |task: &Task, _: &Progress<'_>| {
        std::thread::sleep(task.time.unwrap_or_default());
        Ok(Vec::new())
    };
    let (before, start) = (pool.times()?, Instant::now());
    let level =
        team.search(&mut idle, task, legal.iter().copied()).map_err(|error| anyhow!(error))?;
    let (seconds, after) = (start.elapsed().as_secs_f64(), pool.times()?);
    ensure!(
        level.workers() == after.len(),
        "only {} of {} workers answered",
        level.workers(),
        after.len()
    );
    let spent = |part: fn(&super::pool::Times) -> f64| {
        after.iter().map(part).sum::<f64>() - before.iter().map(part).sum::<f64>()
    };
    let (playouts, cpu) = (level.visits() as f64, spent(|times| times.cpu));
    Ok(Sample {
        by_wall: playouts / seconds,
        by_own_cpu: playouts / (cpu / after.len() as f64),
        merging: spent(|times| times.merging) / cpu,
        exchanges: spent(|times| times.exchanges) / cpu,
    })
}
