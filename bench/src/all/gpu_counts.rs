//! The GPU kernels' instructions as ptx-sim counts them, and their registers as `ptxas` assigns them.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::setting::Setting;

const PTX: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../go-cuda/ptx/kernels.ptx");

/// Each kernel and policy, its entry in the PTX, and enough playouts to keep the warps full.
const KERNELS: [(&str, &str, &str, &str); 5] = [
    ("thread", "uniform", "thread_small_uniform", "60000|2000"),
    ("thread", "liberty", "thread_small_liberty", "16000|500"),
    ("thread", "pattern", "thread_small_pattern", "16000|500"),
    ("block", "uniform", "block_uniform", "600|8"),
    ("block", "liberty", "block_liberty", "160|8"),
];

pub(super) fn rows(setting: &Setting<'_>) -> anyhow::Result<Vec<Value>> {
    let tools: Result<Vec<_>, _> =
        ["ptx-sim", "go-engine-cuda", "ptxas"].iter().map(|name| setting.peer(name)).collect();
    let (simulator, engine, ptxas) = match tools {
        Ok(tools) => (tools[0], tools[1], tools[2]),
        Err(missing) => return Ok(vec![json!({ "skipped": missing })]),
    };
    let assembled =
        log(ptxas, |command| command.args(["-v", "-arch=sm_90", "-o", "/dev/null", PTX]))?;
    let row = |(kernel, policy, entry, count): (&str, &str, &str, &str)| {
        let count = setting.scaled(count);
        let options = [
            "playouts",
            "--backend",
            "cuda",
            "--kernel",
            kernel,
            "--policy",
            policy,
            "--count",
            count,
        ];
        let launches =
            log(simulator, |command| command.env("PTX_SIM_STATS", "1").arg(engine).args(options))?;
        let playouts: f64 = count.parse()?;
        let [threads, warps] = ["thread_instructions=", "warp_instructions="].map(|key| {
            let words = launches
                .lines()
                .filter(|line| line.contains(entry))
                .flat_map(str::split_whitespace);
            words.filter_map(|word| word.strip_prefix(key)?.parse::<f64>().ok()).sum::<f64>()
                / playouts
        });
        ensure!(warps > 0.0, "ptx-sim counted no launch of {entry}");
        let report = assembled
            .split_once(&format!("properties for {entry}\n"))
            .context("ptxas left out a kernel")?
            .1;
        let before = |unit: &str| {
            report.split_once(unit)?.0.split_whitespace().next_back()?.parse::<u32>().ok()
        };
        Ok(json!({
            "kernel": kernel, "policy": policy, "playouts": playouts, "thread_instructions": threads,
            "warp_instructions": warps, "lanes": threads / warps, "registers": before(" registers"),
            "stack_bytes": before(" bytes stack frame"), "spill_bytes": before(" bytes spill stores"),
        }))
    };
    KERNELS.into_iter().map(row).collect()
}

/// What a program writes to stderr.
fn log(
    program: &Path,
    prepare: impl FnOnce(&mut Command) -> &mut Command,
) -> anyhow::Result<String> {
    let output = prepare(&mut Command::new(program))
        .output()
        .with_context(|| format!("cannot run {program:?}"))?;
    let log = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(output.status.success(), "{program:?} ended with {}: {log}", output.status);
    Ok(log)
}
