//! The `ggp speed` command. Every entrant plays from the initial state, by the wall clock, as ggplib does.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use gdl::{Interpreter, Isa, StateMachine};
use ggp_player::{Game, Player, Settings};
use serde_json::json;

use super::ggplib;
use crate::peer_path;
use crate::race::{Record, Turn, take_turns};
use crate::report::Report;

#[derive(Args)]
pub(crate) struct Speed {
    /// The rule sheets
    #[arg(value_name = "GAME.kif", required = true)]
    sheets: Vec<PathBuf>,
    /// ggplib=PATH, a program that passes its three arguments to ggplib's scripts/perf_test.py
    #[arg(long, value_name = "NAME=PATH", value_parser = |text: &str| peer_path(ggplib::NAME, text))]
    peer: Option<PathBuf>,
    /// The time of each turn. ggplib's is rounded up to whole seconds
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = value_parser!(u64).range(1..1 << 32))]
    milliseconds: u64,
    #[command(flatten)]
    report: Report,
}

impl Speed {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        self.sheets.iter().try_for_each(|sheet| self.compare(sheet))
    }

    /// The first entrant is the one that the ratios refer to. The last two are the widest network,
    /// and UCT on it.
    fn compare(&self, sheet: &Path) -> anyhow::Result<()> {
        let (game, time) = (super::grounded(sheet)?, Duration::from_millis(self.milliseconds));
        let Some(Ok(network)) = game.grounding() else { anyhow::bail!("there is no network") };
        let (mut field, mut skipped): (Vec<Turn<'_>>, _) = (Vec::new(), Vec::new());
        match &self.peer {
            Some(program) => {
                let run = || ggplib::rate(program, sheet, self.milliseconds.div_ceil(1000));
                field.push((ggplib::NAME.into(), Box::new(run)));
            }
            None => skipped.push((ggplib::NAME.to_owned(), "no --peer")),
        }
        field.push(("interpreter".into(), raw(Interpreter::new(game.rules()), time)));
        for &isa in Isa::ALL {
            match network.machine_on(isa) {
                Some(machine) => field.push((format!("network-{isa}"), raw(machine, time))),
                None => skipped.push((format!("network-{isa}"), "this CPU lacks it")),
            }
        }
        field.push(("uct".into(), uct(&game, time)));
        Ok(self.print(&super::name(sheet), &take_turns(field, self.report.rounds)?, &skipped)?)
    }

    fn print(&self, game: &str, records: &[Record], skipped: &[(String, &str)]) -> io::Result<()> {
        let (mut out, Report { rounds, json, .. }) = (io::stdout().lock(), &self.report);
        let [base, .., raw, uct] = records else {
            unreachable!("there are at least three entrants")
        };
        if !json {
            writeln!(out, "\n{game}, median of {rounds} rounds (quartiles)")?;
            writeln!(out, "{:24}{:>24}  ratio to {}", "", "playouts per second", base.name)?;
        }
        for (record, base) in records.iter().map(|record| (record, base)).chain([(uct, raw)]) {
            let (name, rate, ratio) = (&record.name, record.rate().median, record.ratio_to(base));
            if *json {
                let row = json!({
                    "game": game, "name": name, "rate": rate,
                    "base": base.name, "ratio": ratio.median, "quartiles": ratio.quartiles,
                });
                writeln!(out, "{row}")?;
            } else if std::ptr::eq(base, raw) {
                writeln!(out, "{:48}  {ratio}", format!("{name}, as a share of {}", base.name))?;
            } else {
                writeln!(out, "{name:24}{rate:24.0}  {ratio}")?;
            }
        }
        skipped.iter().try_for_each(|(name, reason)| match json {
            true => writeln!(out, "{}", json!({ "game": game, "name": name, "skipped": reason })),
            false => writeln!(out, "{name:24}{:>24}  {reason}", "skipped"),
        })
    }
}

type Run<'a> = Box<dyn FnMut() -> anyhow::Result<f64> + 'a>;

fn raw<'a>(mut machine: impl StateMachine + 'a, time: Duration) -> Run<'a> {
    Box::new(move || {
        let (state, start) = (machine.initial_state()?, Instant::now());
        let totals = gdl::play_out(&mut machine, &state, u64::MAX, Some(start + time))?;
        Ok(totals.playouts as f64 / start.elapsed().as_secs_f64())
    })
}

/// A new tree for the first role's first move. It counts only games that were played to the end.
fn uct(game: &Game, time: Duration) -> Run<'_> {
    let mut settings = Settings::default();
    Box::new(move || {
        (settings.time, settings.seed) = (Some(time), settings.seed + 1);
        let mut machine = game.machine();
        let facts = machine.initial_state().map(|state| machine.facts(&state))?;
        let (mut player, start) = (Player::new(game, &settings), Instant::now());
        Ok(player.choose(&facts, 0, None)?.playouts as f64 / start.elapsed().as_secs_f64())
    })
}
