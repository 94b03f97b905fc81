//! Worker processes that report their CPU time, and how much of it went on merging.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, thread};

use anyhow::Context;
use cpu_time::ProcessTime;
use ggp_merge::{Cluster, Progress, Task, Worker};
use test_redis::{Process, Server};

use super::subject::Subject;

/// The seconds that a process has used so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    pub(super) cpu: f64,
    /// The CPU time outside searches, and the wall time of publishing inside them.
    pub(super) merging: f64,
}

/// Worker processes in a cluster group of their own.
pub(super) struct WorkerPool {
    pub(super) cluster: Cluster,
    processes: Vec<Process>,
}

impl WorkerPool {
    pub(super) fn start(server: &Server, count: usize, subject: &Subject) -> anyhow::Result<Self> {
        let url = format!("{}?group={count}", server.url());
        let start = |_| {
            let mut command = Command::new(env::current_exe()?);
            command.args(["merge", "worker", &url]).args(subject.arguments());
            command.stdin(Stdio::piped()).stdout(Stdio::piped());
            command.spawn().map(Process)
        };
        let processes = (0..count).map(start).collect::<io::Result<_>>()?;
        server.await_workers(&format!("ggp-merge:{}:{count}", subject.game()), count);
        Ok(Self { cluster: Cluster::new(&url, subject.game())?, processes })
    }

    pub(super) fn times(&mut self) -> anyhow::Result<Vec<Times>> {
        let ask = |Process(child): &mut Process| {
            writeln!(child.stdin.as_mut().context("no stdin")?)?;
            let mut line = String::new();
            BufReader::new(child.stdout.as_mut().context("no stdout")?).read_line(&mut line)?;
            let (cpu, merging) = line.trim().split_once(' ').context("a worker has ended")?;
            Ok(Times { cpu: cpu.parse()?, merging: merging.parse()? })
        };
        self.processes.iter_mut().map(ask).collect()
    }
}

/// Serves until stdin ends, and answers each line there with its times.
pub(super) fn work(url: &str, subject: &Subject) -> anyhow::Result<()> {
    let (mut worker, mut engine) =
        (Worker::new(Cluster::new(url, subject.game())?), subject.searcher());
    let (searching, stop) = (Mutex::new(0.0), AtomicBool::new(false));
    let mut search = |task: &Task, progress: &Progress<'_>| {
        let start = ProcessTime::try_now()?;
        let children = engine.search(task, progress);
        *searching.lock().expect("nothing panics") +=
            start.try_elapsed()?.saturating_sub(progress.time_publishing()).as_secs_f64();
        children
    };
    thread::scope(|scope| {
        scope.spawn(|| worker.serve_until(&mut search, &stop));
        let outcome = io::stdin().lines().try_for_each(|_| {
            let cpu = ProcessTime::try_now()?.as_duration().as_secs_f64();
            writeln!(io::stdout(), "{cpu} {}", cpu - *searching.lock().expect("nothing panics"))
        });
        stop.store(true, Relaxed);
        Ok(outcome?)
    })
}
