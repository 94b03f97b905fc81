//! The `ggp programs` command: two builds of `ggp-player` play random games in turn.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Args;

use crate::race::{Turn, printed_rate};
use crate::report::Report;

#[derive(Args)]
pub(crate) struct Programs {
    /// The rule sheets
    #[arg(value_name = "GAME.kif", required = true)]
    sheets: Vec<PathBuf>,
    /// The ggp-player that is measured
    #[arg(long, value_name = "PATH")]
    ours: PathBuf,
    /// The ggp-player that it is compared with
    #[arg(long, value_name = "PATH")]
    base: PathBuf,
    #[command(flatten)]
    report: Report,
}

impl Programs {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        for sheet in &self.sheets {
            let field = [&self.base, &self.ours].map(|program| -> Turn<'_> {
                (String::new(), Box::new(move || rate(program, sheet)))
            });
            self.report.compare_builds(("game", &super::name(sheet)), "games", field)?;
        }
        Ok(())
    }
}

/// Games a second on one thread, without the time to ground.
fn rate(program: &Path, sheet: &Path) -> anyhow::Result<f64> {
    let mut command = Command::new(program);
    command.arg("playouts").arg(sheet).args(["--threads", "1", "--json"]).stderr(Stdio::null());
    printed_rate(&mut command)
}
