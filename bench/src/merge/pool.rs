//! Worker processes that report their CPU time, and how much of it went on merging.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{env, thread};

use anyhow::Context;
use cpu_time::{ProcessTime, ThreadTime};
use ggp_merge::{Cluster, Progress, Task, Worker};
use test_redis::{Process, Server};

use super::subject::Subject;

/// What a process has done so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Times {
    /// Its CPU seconds.
    pub(super) cpu: f64,
    /// Those outside the searching thread's searches, and the wall time of publishing and sharing inside them.
    pub(super) merging: f64,
    pub(super) exchanges: f64,
}

/// Worker processes in a cluster group of their own.
pub(super) struct WorkerPool {
    pub(super) cluster: Cluster,
    processes: Vec<Process>,
}

impl WorkerPool {
    pub(super) fn start(
        server: &Server,
        count: usize,
        subject: &Subject,
        network: bool,
    ) -> anyhow::Result<Self> {
        let url = format!("{}?group={count}", server.url());
        let start = |_| {
            let mut command = Command::new(env::current_exe()?);
            command
                .args(["merge", "worker", &url])
                .args(subject.arguments())
                .args(network.then_some("--network"));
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
            let [cpu, merging, exchanges] =
                serde_json::from_str(&line).context("a worker has ended")?;
            Ok(Times { cpu, merging, exchanges })
        };
        self.processes.iter_mut().map(ask).collect()
    }
}

/// Serves until stdin ends, and answers each line there with its times.
pub(super) fn work(url: &str, subject: &Subject, network: bool) -> anyhow::Result<()> {
    let mut worker = Worker::new(Cluster::new(url, subject.game())?);
    let mut engine =
        if network { Box::new(super::with_network(None, 0)) } else { subject.searcher() };
    let (searched, stop) = (Mutex::new((0.0, 0)), AtomicBool::new(false));
    let mut search = |task: &Task, progress: &Progress<'_>| {
        let start = ThreadTime::try_now()?;
        let children = engine.search(task, progress);
        let (seconds, exchanges) = &mut *searched.lock().expect("nothing panics");
        *seconds += start.try_elapsed()?.saturating_sub(progress.time_publishing()).as_secs_f64();
        *exchanges += progress.exchanges();
        children
    };
    thread::scope(|scope| {
        scope.spawn(|| worker.serve_until(&mut search, &stop));
        let outcome = io::stdin().lines().try_for_each(|_| {
            let cpu = ProcessTime::try_now()?.as_duration().as_secs_f64();
            let (searching, exchanges) = *searched.lock().expect("nothing panics");
            writeln!(io::stdout(), "[{cpu}, {}, {exchanges}]", cpu - searching)
        });
        stop.store(true, Relaxed);
        Ok(outcome?)
    })
}
