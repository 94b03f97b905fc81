//! Łukasz Lew's libego, version 0.1.127, through its own benchmark.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, anyhow};
use go_core::Size;
use go_engine::gtp::{Client, ClientError};

use crate::race::Entrant;

pub(crate) const NAME: &str = "libego";

/// A build of libego's `engine` program. Its board size is fixed when it is compiled.
pub(crate) struct Libego {
    path: PathBuf,
    pub(crate) size: Size,
}

impl Libego {
    /// Asks the program which size it takes.
    pub(crate) fn new(path: &Path) -> anyhow::Result<Self> {
        let failed = |error| anyhow!("libego at {} {error}", path.display());
        let mut client = Client::start(path, &[""; 0]).map_err(failed)?;
        let mut sizes = Vec::new();
        for size in Size::all() {
            match client.ask(&format!("boardsize {size}"), Duration::from_secs(10)) {
                Ok(_) => sizes.push(size),
                Err(ClientError::Refused { .. }) => {}
                Err(error) => return Err(failed(error)),
            }
        }
        match sizes[..] {
            [size] => Ok(Self { path: path.to_owned(), size }),
            _ => Err(anyhow!("{} is not libego 0.1.127, which takes one size", path.display())),
        }
    }

    pub(crate) fn entrant(&self) -> Entrant {
        let path = self.path.clone();
        let run = move |count: u64| {
            let thousands = count.div_ceil(1000).to_string();
            let output = Command::new(&path).args(["--benchmark", &thousands]).output()?;
            parse_rate(&String::from_utf8_lossy(&output.stdout))
                .with_context(|| format!("{} --benchmark printed no rate", path.display()))
        };
        Entrant { name: NAME.to_owned(), run: Box::new(run) }
    }
}

/// libego times its playouts alone, in user CPU time, and prints thousands a second.
fn parse_rate(report: &str) -> Option<f64> {
    let thousands = report.lines().find_map(|line| line.trim().strip_suffix(" kpps")?.parse().ok());
    thousands.map(|rate: f64| 1000.0 * rate).filter(|rate| rate.is_normal() && *rate > 0.0)
}

#[cfg(test)]
mod tests {
    use super::parse_rate;

    #[test]
    fn the_rate_is_the_plain_one() {
        assert_eq!(parse_rate("50 kpps/GHz (x)\n9 playouts\n150.5 kpps\n"), Some(150_500.0));
        assert_eq!(parse_rate("inf kpps"), None);
        assert_eq!(parse_rate(""), None);
    }
}
