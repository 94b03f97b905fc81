//! KataGo's evaluations a second on one core, by its own count in a search and the kernel's clock.

use std::fs;
use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, bail};
use go_core::{Color, Game};

use crate::race::Turn;

const MODELS: &str = "etc/conda/test-files/katago/0/cpp/tests/models";
const NETWORKS: [&str; 2] =
    ["g170-b6c96-s175395328-d26788732.bin.gz", "g170e-b10c128-s1141046784-d204142634.bin.gz"];

/// One thread evaluates, and these counts of search threads feed it. On Eigen a batch is at most two.
const SEARCH_THREADS: [usize; 3] = [1, 2, 4];
const CONFIG: &str = "rules=chinese,logToStderr=false,logAllGTPCommunication=false,logSearchInfo=false,\
    ponderingEnabled=false,lagBuffer=0,maxTime=0.4,numEigenThreadsPerModel=1,\
    nnCacheSizePowerOfTwo=12,nnMutexPoolSizePowerOfTwo=8,requireMaxBoardSize=true";

/// b6 and b10, which come with the package.
pub(crate) fn networks(folder: &Path) -> Vec<PathBuf> {
    NETWORKS.iter().map(|name| folder.join(MODELS).join(name)).collect()
}

/// One for each setting that is worth trying. Each turn searches `game` with an empty cache.
pub(super) fn entrants(
    folder: &Path,
    network: &Path,
    game: &Game,
) -> anyhow::Result<Vec<Turn<'static>>> {
    let entrant = |&threads: &usize| -> anyhow::Result<Turn<'static>> {
        let (mut katago, color) =
            (KataGo::start(folder, network, game, threads)?, game.position().to_move());
        katago.rate(color)?;
        Ok((format!("KataGo, {threads} searching"), Box::new(move || katago.rate(color))))
    };
    SEARCH_THREADS.iter().map(entrant).collect()
}

struct KataGo {
    process: Child,
    /// Its replies and its log.
    output: BufReader<PipeReader>,
}

impl KataGo {
    fn start(folder: &Path, network: &Path, game: &Game, threads: usize) -> anyhow::Result<Self> {
        let size = game.size();
        let config = format!(
            "{CONFIG},numSearchThreads={threads},defaultBoardSize={size},maxBoardSizeForNNBuffer={size}"
        );
        let (output, writer) = io::pipe()?;
        let process = Command::new("taskset")
            .args(["--cpu-list", &first_core()?])
            .arg(folder.join("bin/katago"))
            .args(["gtp", "-config", "/dev/null", "-override-config", &config, "-model"])
            .arg(network)
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()
            .context("taskset did not start")?;
        let mut katago = Self { process, output: BufReader::new(output) };
        for (color, played) in game.moves() {
            katago.ask(&format!("play {color} {played}"))?;
        }
        Ok(katago)
    }

    /// What it logs before it replies.
    fn ask(&mut self, command: &str) -> anyhow::Result<String> {
        // If it has ended, its output says why.
        let _ = writeln!(self.process.stdin.as_ref().context("KataGo has no input")?, "{command}");
        let mut log = String::new();
        loop {
            let start = log.len();
            if self.output.read_line(&mut log)? == 0 || log[start..].starts_with('?') {
                bail!("KataGo failed at {command:?}: {}", log.trim());
            }
            if log[start..].starts_with('=') {
                return Ok(log);
            }
        }
    }

    fn rate(&mut self, color: Color) -> anyhow::Result<f64> {
        self.ask("clear_cache")?;
        let start = self.cpu_seconds()?;
        let log = self.ask(&format!("kata-search_debug {color}"))?;
        let rows = log.lines().find_map(|line| line.strip_prefix("NN rows: ")?.parse::<f64>().ok());
        Ok(rows.context("KataGo logged no count of evaluations")? / (self.cpu_seconds()? - start))
    }

    /// Its search threads last as long as it does, so the sum over its threads misses nothing.
    fn cpu_seconds(&self) -> anyhow::Result<f64> {
        let mut nanoseconds = 0;
        for thread in fs::read_dir(format!("/proc/{}/task", self.process.id()))? {
            let times = fs::read_to_string(thread?.path().join("schedstat"))?;
            nanoseconds += times.split(' ').next().unwrap_or_default().parse::<u64>()?;
        }
        Ok(nanoseconds as f64 * 1e-9)
    }
}

impl Drop for KataGo {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn first_core() -> anyhow::Result<String> {
    let cores = super::loading::status("Cpus_allowed_list")?;
    Ok(cores.chars().take_while(char::is_ascii_digit).collect())
}
