//! Runs a race and prints its table.

use std::io::{self, Write};

use clap::{Args, value_parser};
use go_core::Size;
use serde_json::{Value, json};

use crate::race::{Clock, Entrant, Record, Turn, race, take_turns};

#[derive(Args, Clone)]
pub(crate) struct Report {
    /// How often each entrant is timed
    #[arg(long, value_name = "N", default_value_t = 11, value_parser = value_parser!(u32).range(1..))]
    pub(crate) rounds: u32,
    /// Print one JSON object a line
    #[arg(long)]
    pub(crate) json: bool,
    /// The name of the GPU that is measured, if one is.
    #[arg(skip)]
    pub(crate) gpu: Option<String>,
}

impl Report {
    /// The ratios refer to the first entrant. `skipped` has names and reasons.
    pub(crate) fn compare(
        &self,
        size: Size,
        clock: Clock,
        entrants: Vec<Entrant>,
        skipped: &[(String, &str)],
    ) -> anyhow::Result<()> {
        Ok(self.print(size, ("playouts", clock), &race(entrants, self.rounds)?, skipped)?)
    }

    /// Races two builds of a program, and prints a row under the `key` and `name` of the work.
    pub(crate) fn compare_builds(
        &self,
        (key, name): (&str, &str),
        counted: &str,
        [base, ours]: [Turn<'_>; 2],
    ) -> anyhow::Result<()> {
        let records = take_turns(vec![base, ours], self.rounds)?;
        let [base, ours] = [0, 1].map(|index| records[index].rate().median);
        let ratio = records[1].ratio_to(&records[0]);
        let row = match self.json {
            true => json!({
                key: name, "base_rate": base, "rate": ours,
                "ratio": ratio.median, "quartiles": ratio.quartiles,
            })
            .to_string(),
            false => format!("{name:32}{base:14.1}{ours:14.1} {counted} a second  {ratio}"),
        };
        Ok(writeln!(io::stdout(), "{row}")?)
    }

    pub(crate) fn with_gpu(&self, mut row: Value) -> Value {
        self.gpu.iter().for_each(|gpu| row["gpu"] = gpu.as_str().into());
        row
    }

    pub(crate) fn print(
        &self,
        size: Size,
        (counted, clock): (&str, Clock),
        records: &[Record],
        skipped: &[(String, &str)],
    ) -> io::Result<()> {
        let (mut out, base) = (io::stdout().lock(), &records[0]);
        let unit = if matches!(clock, Clock::Cpu) { "CPU-second" } else { "second" };
        let width = records.iter().fold(24, |width, record| record.name.len().max(width));
        if !self.json {
            let (rounds, base) = (self.rounds, &base.name);
            writeln!(out, "\n{size}x{size}, median of {rounds} rounds (quartiles)")?;
            writeln!(out, "{:width$}{:>24}  ratio to {base}", "", format!("{counted} per {unit}"))?;
        }
        for record in records {
            let (name, rate, ratio) = (&record.name, record.rate().median, record.ratio_to(base));
            if self.json {
                let row = json!({
                    "size": size.get(), "name": name, "rate": rate, "per": unit,
                    "base": base.name, "ratio": ratio.median, "quartiles": ratio.quartiles,
                });
                writeln!(out, "{}", self.with_gpu(row))?;
            } else {
                writeln!(out, "{name:width$}{rate:24.0}  {ratio}")?;
            }
        }
        skipped.iter().try_for_each(|(name, reason)| match self.json {
            true => {
                let row = json!({ "size": size.get(), "name": name, "skipped": reason });
                writeln!(out, "{}", self.with_gpu(row))
            }
            false => writeln!(out, "{name:width$}{:>24}  {reason}", "skipped"),
        })
    }
}
