//! The `ggp programs` command: two builds of `ggp-player` play random games in turn.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use clap::Args;
use serde_json::json;

use crate::race::{Turn, printed_rate, take_turns};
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
            let records = take_turns(field.into(), self.report.rounds)?;
            let (game, ratio) = (super::name(sheet), records[1].ratio_to(&records[0]));
            let [base, ours] = [0, 1].map(|index| records[index].rate().median);
            let row = match self.report.json {
                true => json!({ "game": game, "base_rate": base, "rate": ours, "ratio": ratio.median, "quartiles": ratio.quartiles }).to_string(),
                false => format!("{game:24}{base:14.1}{ours:14.1} games a second  {ratio}"),
            };
            writeln!(io::stdout(), "{row}")?;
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
