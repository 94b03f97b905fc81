//! How long a network takes to load, and the most memory that a process then needs to run it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, ensure};
use cpu_time::ProcessTime;
use go_core::{Game, Komi, Size};
use go_net::{Prediction, Query, Session};
use serde_json::{Value, json};

/// More positions than a session takes at once, so that its memory grows as far as it can.
const BATCH: usize = 16;
const MEBIBYTE: f64 = (1 << 20) as f64;

/// Runs [`measure`] in a new process, whose peak has nothing else in it.
pub(super) fn measure_apart(file: &Path, sizes: &[Size]) -> anyhow::Result<Value> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["network", "--only-load", "--json", "--network"]).arg(file);
    command.args(sizes.iter().map(|size| format!("--size={size}")));
    let output = command.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(serde_json::from_slice(&output.stdout)?)
}

pub(super) fn measure(file: &Path, sizes: &[Size]) -> anyhow::Result<Value> {
    let start = ProcessTime::try_now()?;
    let network = super::open(file)?;
    let seconds = start.try_elapsed()?.as_secs_f64();
    let mut session = Session::new(&network);
    for &size in sizes {
        let game = Game::new(size);
        session.evaluate(
            &[Query::new(&game, Komi::default()); BATCH],
            &mut vec![Prediction::default(); BATCH],
        )?;
    }
    let peak = status("VmHWM").ok().and_then(|peak| peak.strip_suffix(" kB")?.parse::<f64>().ok());
    Ok(json!({
        "network": network.name(), "load_seconds": seconds,
        "weights_mib": 4.0 * network.parameters() as f64 / MEBIBYTE, "peak_mib": peak.map(|peak| peak / 1024.0),
    }))
}

pub(super) fn describe(row: &Value) -> String {
    let [seconds, weights, peak] = ["load_seconds", "weights_mib", "peak_mib"]
        .map(|field| row[field].as_f64().unwrap_or(f64::NAN));
    format!(
        "loads in {seconds:.3} CPU-seconds, has {weights:.1} MiB of weights, and peaks at {peak:.1} MiB"
    )
}

/// A field of Linux's report on this process.
pub(super) fn status(field: &str) -> anyhow::Result<String> {
    let status = fs::read_to_string("/proc/self/status").context("this needs Linux's /proc")?;
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'));
    Ok(value.with_context(|| format!("/proc/self/status has no {field}"))?.trim().to_owned())
}
