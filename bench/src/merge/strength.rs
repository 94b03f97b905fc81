//! The strength speed-up: by what factor one search's budget must grow to play level with a team.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::{Args, value_parser};
use ggp_merge::Rule;
use rayon::prelude::*;
use serde_json::json;

use super::duel::Duel;
use super::fit::{self, Estimate, Match};
use super::plot;
use super::subject::Subject;

/// In a GDL game, the budgets of a team's opponents, as multiples of the team's total playouts.
const GDL_SHARES: [f64; 3] = [0.25, 0.6, 1.5];

/// Each team's size and rule, and the budgets of its three opponents in Go, as multiples of one
/// worker's playouts.
const TEAMS: [(u64, Rule, [f64; 3]); 5] = [
    (2, Rule::Mean, [0.7, 1.4, 2.8]),
    (4, Rule::Mean, [1.0, 2.0, 4.0]),
    (8, Rule::Mean, [1.2, 2.5, 5.0]),
    (8, Rule::Visits, [0.6, 1.2, 2.5]),
    (8, Rule::Vote, [0.6, 1.2, 2.5]),
];

#[derive(Args)]
pub(crate) struct Strength {
    /// Each worker's playouts for a move
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(2..1 << 32))]
    playouts: u64,
    /// It plays rounds of two games for each pairing until this time is up
    #[arg(long, value_name = "N", default_value_t = 60)]
    minutes: u32,
    /// Runs with different seeds share no game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Draw the speed-ups in this file, after every round
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: Subject,
}

pub(super) struct Standing {
    pub(super) workers: u64,
    pub(super) rule: Rule,
    matches: [Match; 3],
}

impl Standing {
    pub(super) fn speed_up(&self) -> Option<Estimate> {
        fit::break_even_factor(&self.matches)
    }
}

impl Strength {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let game = self.subject.ground()?;
        let mut standings = TEAMS.map(|(workers, rule, in_go)| {
            let factors =
                if game.is_some() { GDL_SHARES.map(|share| share * workers as f64) } else { in_go };
            Standing {
                workers,
                rule,
                matches: factors.map(|factor| Match { factor, games: 0, wins: 0.0 }),
            }
        });
        let (start, time) = (Instant::now(), Duration::from_secs(60) * self.minutes);

        for round in 0_u64.. {
            let pairings = standings.iter_mut().flat_map(|Standing { workers, rule, matches }| {
                matches.iter_mut().map(|tally| (*workers, *rule, tally))
            });
            // The longest games go first, so that the cores finish together.
            let pairings: Vec<_> = pairings.rev().zip(0_u64..).collect();
            pairings.into_iter().par_bridge().try_for_each(
                |((workers, rule, tally), pairing)| {
                    for side in 0..2 {
                        let seed = (u64::from(self.seed) << 32)
                            + 4 * (100 * round + pairing)
                            + 2 * side as u64;
                        let alone = (tally.factor * self.playouts as f64) as u64;
                        let duel = Duel { workers, rule, each: self.playouts, alone, side, seed };
                        tally.wins +=
                            game.as_ref().map_or_else(|| duel.at_go(), |game| duel.at(game))?;
                        tally.games += 1;
                    }
                    anyhow::Ok(())
                },
            )?;
            if let Some(file) = &self.svg {
                let svg = plot::speed_ups(&self.subject.title(), self.playouts, &standings)?;
                fs::write(file, svg).with_context(|| format!("cannot write {}", file.display()))?;
            }
            let wins = standings
                .each_ref()
                .map(|standing| standing.matches.map(|tally| tally.wins.to_string()).join(" "))
                .join(", ");
            let _ = writeln!(io::stderr(), "wins in {} games each: {wins}", 2 * round + 2);
            if start.elapsed() >= time {
                break;
            }
        }
        Ok(standings.iter().try_for_each(|standing| self.print(standing))?)
    }

    fn print(&self, standing: &Standing) -> io::Result<()> {
        let (mut out, Standing { workers, rule, matches }, speed_up) =
            (io::stdout().lock(), standing, standing.speed_up());
        if self.json {
            let matches = matches.map(|Match { factor, games, wins }| json!({ "factor": factor, "games": games, "wins": wins }));
            let row = json!({
                "workers": workers, "rule": rule.name(), "matches": matches,
                "speed_up": speed_up.map(|found| found.factor), "interval": speed_up.map(|found| found.interval),
            });
            return writeln!(out, "{row}");
        }
        match speed_up {
            Some(Estimate { factor, interval: [low, high] }) => write!(
                out,
                "{workers} workers, {rule:6}: {factor:.2} (95%: {low:.2} to {high:.2})"
            )?,
            None => write!(out, "{workers} workers, {rule:6}: no estimate")?,
        }
        for Match { factor, games, wins } in matches {
            write!(out, "; {wins} of {games} against {factor}x")?;
        }
        writeln!(out)
    }
}
