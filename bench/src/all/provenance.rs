//! Where a figure came from: the CPU, and the commit.

use std::fs;
use std::process::Command;

use serde_json::{Map, Value, json};

pub(super) fn stamp(commit: Option<String>) -> Value {
    let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get());
    let cores = if cores == 1 { "1 core".to_owned() } else { format!("{cores} cores") };
    json!({
        "cpu": format!("{}, {cores}, {}", cpu().as_deref().unwrap_or("an unknown CPU"), go_simd::Isa::widest()),
        "commit": commit.or_else(checked_out).as_deref().unwrap_or("an unknown commit"),
    })
}

fn checked_out() -> Option<String> {
    let git =
        |words: &[&str]| output("git", &[&["-C", env!("CARGO_MANIFEST_DIR")], words].concat());
    let commit = git(&["describe", "--always", "--exclude=*"])?;
    // A run rewrites the docs, which changes no figure.
    let changes = git(&["status", "--porcelain", "--", "..", ":!../docs"]);
    Some(if changes.is_some() { commit + " with changes" } else { commit })
}

/// Adds the experiment, the CPU and the commit to `row`.
pub(super) fn stamped(experiment: &str, is_quick: bool, stamp: &Value, row: Value) -> Value {
    let parts =
        [json!({ "experiment": experiment }), row, stamp.clone(), json!({ "quick": is_quick })];
    Map::from_iter(parts.iter().filter_map(Value::as_object).flat_map(Map::clone)).into()
}

fn cpu() -> Option<String> {
    let linux = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = linux.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    name.map(|(_, name)| name.to_owned())
        .or_else(|| output("sysctl", &["-n", "machdep.cpu.brand_string"]))
}

/// What a program prints, if it succeeds and prints anything.
fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program)
        .args(arguments)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned()).filter(|text| !text.is_empty())
}
