//! The strength speed-up: by what factor one search's budget must grow to play level with a team.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::{Args, value_parser};
use rayon::prelude::*;
use serde_json::json;

use super::duel::{Duel, Outcome};
use super::fit::{self, Estimate, Match};
use super::journal::Journal;
use super::lineup::{Lineup, Sharing};
use super::plot;
use super::subject::Subject;

/// The budgets of a team's opponents, as multiples of its guessed speed-up.
const LADDER: [f64; 3] = [0.5, 1.0, 2.0];

#[derive(Args)]
pub(crate) struct Strength {
    /// Each worker's playouts for a move, or its visits with `leaves`
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(2..1 << 32))]
    playouts: u64,
    /// A team to measure, such as `top:8` or `root:4:vote`; repeat it for more. It shares the `root`, the `top`
    /// of its trees, one whole `tree`, or the `leaves` for a network
    #[arg(long, value_name = "SHARING:WORKERS[:RULE]")]
    team: Vec<Lineup>,
    /// It plays rounds of two games for each pairing until this time is up
    #[arg(long, value_name = "N", default_value_t = 60)]
    minutes: u32,
    /// Stop sooner, once each team has played this many games
    #[arg(long, value_name = "N")]
    games: Option<u32>,
    /// Runs with different seeds share no game
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Keep each game's result in this file, and play none again that it has. Delete it when the search changes
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Draw the speed-ups in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: Subject,
}

pub(super) struct Standing {
    pub(super) team: Lineup,
    matches: [Match; 3],
    total: Outcome,
}

impl Standing {
    /// The guess only places the opponents: `workers ^ power`.
    fn new(team: Lineup, is_go: bool) -> Self {
        let power = match team.sharing {
            Sharing::Root if is_go => 0.35,
            Sharing::Root | Sharing::Top => 0.8,
            Sharing::Tree | Sharing::Leaves => 0.9,
        };
        let factor = |step: f64| (10.0 * step * (team.workers as f64).powf(power)).round() / 10.0;
        let matches = LADDER.map(|step| Match { factor: factor(step), games: 0, wins: 0.0 });
        Self { team, matches, total: Outcome::default() }
    }

    pub(super) fn speed_up(&self) -> Option<Estimate> {
        fit::break_even_factor(&self.matches)
    }
}

impl Strength {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let is_go = self.subject.ground()?.is_none();
        let journal = self.journal.as_deref().map(Journal::open).transpose()?.unwrap_or_default();
        let mut standings =
            Vec::from_iter(self.teams(is_go).into_iter().map(|team| Standing::new(team, is_go)));
        let (start, time) = (Instant::now(), Duration::from_secs(60) * self.minutes);

        // Each game has its team's place and its opponent's. They come round by round, while there is time.
        let (ladders, each_round) = (
            Vec::from_iter(standings.iter().map(|one| (one.team, one.matches))),
            2 * LADDER.len() as u32,
        );
        let round = |round: u32| {
            let games = ladders
                .iter()
                .enumerate()
                .flat_map(|(place, ladder)| (0..each_round).map(move |game| (place, ladder, game)));
            let duels = Vec::from_iter(games.map(|(place, &(team, matches), game)| {
                let (step, side, subject) =
                    (game as usize / 2, game as u8 % 2, self.subject.clone());
                let seed = (u64::from(self.seed) << 32) + 2 * u64::from(round * each_round + game);
                let alone = (matches[step].factor * self.playouts as f64) as u64;
                (place, step, Duel { team, each: self.playouts, alone, side, seed, subject })
            }));
            let is_free = duels.iter().all(|(.., duel)| journal.has(&duel.name()));
            (round == 0 || is_free || start.elapsed() < time).then(|| {
                if !is_free {
                    crate::log(format_args!("each team has begun {} games", round * each_round));
                }
                duels
            })
        };
        let rounds = 0..self.games.map_or(u32::MAX, |games| games.div_ceil(each_round));
        let play = |(place, step, duel): (usize, usize, Duel)| {
            anyhow::Ok((place, step, journal.outcome(duel.name(), || duel.play_in_a_process())?))
        };
        for (place, step, outcome) in rounds
            .map_while(round)
            .flatten()
            .par_bridge()
            .map(play)
            .collect::<Result<Vec<_>, _>>()?
        {
            let Standing { matches, total, .. } = &mut standings[place];
            (matches[step].games, matches[step].wins) =
                (matches[step].games + 1, matches[step].wins + outcome.wins);
            total.add(outcome);
        }
        standings.iter().try_for_each(|standing| self.print(standing))?;
        let Some(file) = &self.svg else { return Ok(()) };
        let svg = plot::speed_ups(&self.subject.title(), self.playouts, &standings)?;
        fs::write(file, svg).with_context(|| format!("cannot write {}", file.display()))
    }

    fn teams(&self, is_go: bool) -> Vec<Lineup> {
        let ways = [Sharing::Root, Sharing::Top].into_iter().chain(is_go.then_some(Sharing::Tree));
        match self.team[..] {
            [] => ways
                .flat_map(|sharing| [2, 8].map(|workers| Lineup::new(sharing, workers)))
                .collect(),
            _ => self.team.clone(),
        }
    }

    fn print(&self, standing: &Standing) -> io::Result<()> {
        let (mut out, Standing { team, matches, total }, speed_up) =
            (io::stdout().lock(), standing, standing.speed_up());
        let [ours, theirs] = [0, 1].map(|side| total.cpu_seconds[side] / total.moves[side]);
        if self.json {
            let matches = matches.map(|Match { factor, games, wins }| json!({ "factor": factor, "games": games, "wins": wins }));
            let row = json!({
                "workers": team.workers, "sharing": team.sharing.name(), "rule": team.merging_rule().map(|rule| rule.name()),
                "playouts": self.playouts, "matches": matches,
                "speed_up": speed_up.map(|found| found.factor), "interval": speed_up.map(|found| found.interval),
                "cpu_seconds_per_move": { "ours": ours, "opponent": theirs },
            });
            return writeln!(out, "{row}");
        }
        match speed_up {
            Some(Estimate { factor, interval: [low, high] }) => {
                write!(out, "{team}: {factor:.2} (95%: {low:.2} to {high:.2})")?
            }
            None => write!(out, "{team}: no estimate")?,
        }
        for Match { factor, games, wins } in matches {
            write!(out, "; {wins} of {games} against {factor}x")?;
        }
        writeln!(out, "; {ours:.4} CPU seconds a move, against {theirs:.4}")
    }
}
