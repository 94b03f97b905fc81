//! Richard Emslie's ggplib, through its own benchmark.

use std::path::Path;
use std::process::{self, Command};
use std::{env, fs};

use anyhow::{Context, ensure};

pub(super) const NAME: &str = "ggplib";

/// `program` runs ggplib's `scripts/perf_test.py` with the arguments that it gets: a rule sheet, a
/// file for the result, and whole seconds. That times playouts alone, in C++, by the wall clock.
pub(super) fn rate(program: &Path, sheet: &Path, seconds: u64) -> anyhow::Result<f64> {
    let result = env::temp_dir().join(format!("ggplib-{}", process::id()));
    let (mut command, name) = (Command::new(program), program.display());
    fs::File::create_new(&result).with_context(|| format!("cannot create {}", result.display()))?;
    let output = command.arg(sheet).arg(&result).arg(seconds.to_string()).output();
    let report = fs::read_to_string(&result);
    fs::remove_file(&result)?;
    let status = output.with_context(|| format!("cannot run {name}"))?.status;
    ensure!(status.success(), "{name} ended with {status}");
    parse_rate(&report?).with_context(|| format!("{name} reported no rate"))
}

fn parse_rate(report: &str) -> Option<f64> {
    let field = |name| report.lines().find_map(|line| line.strip_prefix(name)?.parse::<f64>().ok());
    Some(1000.0 * field("numRollouts=")? / field("millisecondsTaken=")?)
        .filter(|rate| rate.is_normal())
}

#[cfg(test)]
mod tests {
    use super::parse_rate;

    #[test]
    fn the_rate_is_of_whole_games() {
        let report = "millisecondsTaken=2000\nnumStateChanges=900\nnumRollouts=50\n";
        assert_eq!(parse_rate(report), Some(25.0));
        assert_eq!(parse_rate("errorMessage=no"), None);
    }
}
