//! Pachi's `moggy` playouts, through its own benchmark.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Context;
use go_core::Size;

use crate::race::Entrant;

pub(crate) const NAME: &str = "pachi (moggy)";

/// Pachi plays 4,000 games in a turn, whatever the count.
pub(crate) fn entrant(path: &Path, size: Size) -> Entrant {
    let path = path.to_owned();
    let run = move |_| {
        let mut command = Command::new(&path);
        command.args(["--nopatterns", "--nojoseki", "--debug-level", "3"]);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut pachi =
            command.spawn().with_context(|| format!("{} did not start", path.display()))?;
        if let Some(mut input) = pachi.stdin.take() {
            // A program that has closed its input prints no rate either.
            let _ = writeln!(input, "boardsize {size}\nclear_board\ntunit moggy status");
        }
        parse_rate(&String::from_utf8_lossy(&pachi.wait_with_output()?.stderr))
            .with_context(|| format!("{} printed no rate for {size}x{size}", path.display()))
    };
    Entrant { name: NAME.to_owned(), run: Box::new(run) }
}

/// Pachi times its playouts alone, by the wall clock.
fn parse_rate(log: &str) -> Option<f64> {
    let line = log.lines().find(|line| line.starts_with("moggy status in "))?;
    let rate: u32 = line.strip_suffix(" games/s")?.rsplit(' ').next()?.parse().ok()?;
    (rate > 0).then_some(rate.into())
}

#[cfg(test)]
mod tests {
    use super::parse_rate;

    #[test]
    fn the_rate_ends_its_line() {
        assert_eq!(parse_rate("moggy status \nmoggy status in 0.4s, 9500 games/s\n"), Some(9500.0));
        assert_eq!(parse_rate("moggy status in 9s, 0 games/s"), None);
        assert_eq!(parse_rate(""), None);
    }
}
