//! What the coordinator pays to merge, and what one tree for all would cost instead.

use std::hint::black_box;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{anyhow, ensure};
use clap::{Args, value_parser};
use ggp_merge::{Child, Cluster, Progress, Rule, Snapshot, Stamp, Task, Team, Worker, WorkerId};
use serde_json::json;
use test_redis::Server;

use super::shared_tree;
use crate::race::{Spread, Turn, take_turns};
use crate::report::Report;

#[derive(Args)]
pub(crate) struct Cost {
    /// Each has its own connections, and answers with a real search's root
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = value_parser!(u16).range(1..))]
    workers: u16,
    #[command(flatten)]
    report: Report,
}

impl Cost {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let (server, (task, children)) = (Server::start(&[])?, super::opening()?);
        let bytes = Snapshot::new(Stamp(u64::MAX), WorkerId(u64::MAX), 0, children.clone())
            .to_bytes()
            .len();
        let reading = self.read_and_decide(&server, &task, &children)?;

        let (mut remote, mut local) = (server.connect()?, shared_tree::Local::default());
        let field: Vec<Turn<'_>> = vec![
            ("local".into(), Box::new(|| shared_tree::rate(&mut local))),
            ("shared".into(), Box::new(|| shared_tree::rate(&mut remote))),
        ];
        let trees = take_turns(field, self.report.rounds)?;
        let (local, shared, slowdown) =
            (trees[0].rate().median, trees[1].rate().median, trees[0].ratio_to(&trees[1]));

        let (mut out, workers) = (io::stdout().lock(), self.workers);
        if self.report.json {
            let row = json!({
                "workers": workers, "snapshot_bytes": bytes, "milliseconds": reading.median,
                "local_tree_rate": local, "shared_tree_rate": shared, "slowdown": slowdown.median,
            });
            return Ok(writeln!(out, "{row}")?);
        }
        writeln!(out, "Median of {} rounds (quartiles)", self.report.rounds)?;
        writeln!(out, "{reading} ms to read {workers} snapshots of {bytes} bytes, and decide")?;
        Ok(writeln!(
            out,
            "{slowdown} times as slow with the tree on the server: {shared:.0} playouts a second, not {local:.0}"
        )?)
    }

    /// The milliseconds from the end of the coordinator's own search to its move.
    fn read_and_decide(
        &self,
        server: &Server,
        task: &Task,
        children: &[Child],
    ) -> anyhow::Result<Spread> {
        let (cluster, stop, workers) = (
            Cluster::new(&server.url(), "cost")?,
            AtomicBool::new(false),
            usize::from(self.workers),
        );
        let mut team = Team::new().with_cluster(cluster.clone());
        let round = |_| {
            let mut ended = Instant::now();
            let mut wait = |_: &Task, _: &Progress<'_>| {
                thread::sleep(Duration::from_millis(100 + 2 * workers as u64));
                ended = Instant::now();
                Ok(Vec::new())
            };
            let level = team.search(&mut wait, task, children.iter().map(|child| child.key));
            let level = level.map_err(|error| anyhow!(error))?;
            black_box(level.decide(Rule::default()));
            let milliseconds = 1e3 * ended.elapsed().as_secs_f64();
            ensure!(level.workers() == workers, "only {} workers answered", level.workers());
            Ok(milliseconds)
        };
        thread::scope(|scope| {
            for _ in 0..workers {
                let mut answer = |_: &Task, _: &Progress<'_>| Ok(children.to_vec());
                let (mut worker, stop) = (Worker::new(cluster.clone()), &stop);
                scope.spawn(move || worker.serve_until(&mut answer, stop));
            }
            server.await_workers("ggp-merge:cost:", workers);
            let times = (0..self.report.rounds).map(round).collect::<anyhow::Result<Vec<_>>>();
            stop.store(true, Relaxed);
            Ok(Spread::of(times?.into_iter()))
        })
    }
}
