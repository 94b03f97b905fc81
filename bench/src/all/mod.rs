//! The `all` command: runs each experiment of the [`plan`], and makes the docs' [`tables`] from its rows.

mod gpu_counts;
mod markdown;
mod plan;
mod provenance;
mod reports;
mod results;
mod setting;
mod tables;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use serde_json::Value;

use plan::PLAN;
use results::Results;
use setting::{Peer, Setting};

#[derive(Args)]
pub(crate) struct All {
    /// Take a few minutes instead of a few hours. The figures are rough
    #[arg(long, conflicts_with = "docs")]
    quick: bool,
    /// Run only this experiment; repeat it for more
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(PLAN.iter().map(|one| one.name)))]
    only: Vec<String>,
    /// Something to measure beside or with; repeat it for more. docs/benchmarks.md lists them
    #[arg(long, value_name = "NAME=PATH")]
    peer: Vec<Peer>,
    /// The folder of public 2048 boards and GDL games
    #[arg(long, value_name = "DIR", default_value = "../shared")]
    shared: PathBuf,
    /// What `game2048 train` made, for the experiment `2048-trained`
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Keep the games of `merge-strength` in this file, so that a run which was stopped can go on
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Put the results, tables and plots in these docs
    #[arg(long, value_name = "DIR")]
    docs: Option<PathBuf>,
    /// The commit that this program was built from, if it runs away from its checkout
    #[arg(long, value_name = "TEXT")]
    commit: Option<String>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl All {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let mut results = self.docs.as_deref().map(Results::read).transpose()?.unwrap_or_default();
        let images = self.docs.as_ref().map(|docs| docs.join("images"));
        let setting = Setting {
            is_quick: self.quick,
            peers: &self.peer,
            shared: &self.shared,
            weights: self.weights.as_deref(),
            journal: self.journal.as_deref(),
            images,
        };
        let (stamp, mut out, mut failures) =
            (provenance::stamp(self.commit.clone()), io::stdout(), Vec::new());
        for experiment in PLAN
            .iter()
            .filter(|one| self.only.is_empty() || self.only.iter().any(|name| name == one.name))
        {
            let name = experiment.name;
            crate::log(format_args!("running {name}"));
            let rows = experiment.run(&setting);
            failures.extend(rows.iter().any(|row| row["failed"] == true).then_some(name));
            let rows = Vec::from_iter(
                rows.into_iter().map(|row| provenance::stamped(name, self.quick, &stamp, row)),
            );
            let has_figures = rows.iter().any(|row| row["skipped"].is_null());
            match (self.json, has_figures) {
                (true, _) => rows.iter().try_for_each(|row| writeln!(out, "{row}"))?,
                (false, true) => {
                    for table in experiment.tables {
                        writeln!(out, "## {}\n\n{}", table.name, table.render(&rows))?;
                    }
                }
                (false, false) => writeln!(
                    out,
                    "## {name}\n\nSkipped: {}.\n",
                    markdown::text(&rows[0]["skipped"])
                )?,
            }
            let gap = experiment.absent_peer(&setting).or_else(|| skipped_command(&rows));
            match gap.filter(|_| !results.of(name).is_empty()) {
                Some(why) => crate::log(format_args!("warning: the docs keep their {name}: {why}")),
                None if has_figures => results.replace(name, rows),
                None => {}
            }
            self.docs.as_deref().map(|docs| results.write(docs)).transpose()?;
        }
        match self.json {
            true => reports::rows(&results).try_for_each(|row| writeln!(out, "{row}"))?,
            false => write!(out, "## reports\n\n{}", reports::table(&results))?,
        }
        anyhow::ensure!(failures.is_empty(), "these failed: {}", failures.join(", "));
        Ok(())
    }
}

/// Why a whole command was skipped, if one was. A skipped row that has a name stands for one
/// entrant only.
fn skipped_command(rows: &[Value]) -> Option<String> {
    let unnamed = rows.iter().filter(|row| row["name"].is_null());
    unnamed.filter_map(|row| row["skipped"].as_str()).next().map(String::from)
}
