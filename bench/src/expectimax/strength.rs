//! Whole games, beside nneonneo's from the same seeds.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::{Args, value_parser};
use cpu_time::ThreadTime;
use game2048::{Board, Depth, Direction, Game, Solver, Summary};
use rayon::prelude::*;
use serde_json::json;

use super::nneonneo::{self, Nneonneo};

#[derive(Args)]
pub(crate) struct Strength {
    /// Our depth. The peer's is fixed when it is built
    #[arg(long, value_name = "N", required_unless_present = "microseconds")]
    depth: Option<u8>,
    /// Our time for a move, in which the search deepens
    #[arg(long, value_name = "N")]
    microseconds: Option<u64>,
    /// Games for each side
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(2..))]
    games: u32,
    /// The first game's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// nneonneo=PATH, its shared library
    #[arg(long, value_name = "NAME=PATH", value_parser = nneonneo::path)]
    peer: Option<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

/// A finished game, and the CPU time that it took.
type Played = (Game, Duration);

impl Strength {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let peer = self.peer.as_deref().map(Nneonneo::load).transpose()?;
        let mut settings = super::one_thread();
        let depth = |depth| Depth::new(depth).context("the depth is too large");
        settings.depth = self.depth.map(depth).transpose()?;
        settings.time = self.microseconds.map(Duration::from_micros);
        // A core plays both players' games in turn, so that noise affects both alike.
        let both = |index: u32| -> anyhow::Result<(Played, Option<Played>)> {
            let (seed, solver) =
                (self.seed.wrapping_add(index.into()), Solver::new(settings.clone())?);
            let ours = play(seed, |board| solver.evaluate(board).best())?;
            Ok((
                ours,
                peer.as_ref().map(|peer| play(seed, |board| peer.choose(board))).transpose()?,
            ))
        };
        let games = (0..self.games).into_par_iter().with_max_len(1).map(both);
        let (ours, its): (Vec<_>, Vec<_>) = games.collect::<anyhow::Result<_>>()?;
        self.print("game2048", &ours)?;
        if let Some(its) = its.into_iter().collect::<Option<Vec<_>>>() {
            self.print("nneonneo", &its)?;
        } else if self.json {
            writeln!(io::stdout(), "{}", json!({ "name": "nneonneo", "skipped": "no --peer" }))?;
        } else {
            writeln!(io::stdout(), "nneonneo: skipped, since no --peer names it")?;
        }
        Ok(())
    }

    fn print(&self, name: &str, games: &[Played]) -> io::Result<()> {
        let mut summary = Summary::default();
        games.iter().for_each(|(game, _)| summary.add(game));
        let moves: u64 = games.iter().map(|(game, _)| game.moves()).sum();
        let time: Duration = games.iter().map(|&(_, time)| time).sum();
        let (mut out, microseconds) =
            (io::stdout().lock(), 1e6 * time.as_secs_f64() / moves as f64);
        let (count, mean, median, [low, high]) =
            (summary.games(), summary.mean(), summary.median(), summary.interval());
        if self.json {
            let row = json!({
                "name": name, "games": count, "mean": mean, "interval": [low, high],
                "median": median, "reached": summary.reached(), "microseconds": microseconds,
            });
            return writeln!(out, "{row}");
        }
        writeln!(out, "{name}: {count} games at {microseconds:.1} µs of CPU a move")?;
        writeln!(out, "  mean {mean:.0} (95%: {low:.0} to {high:.0}), median {median:.0}")?;
        let reached = summary.reached().into_iter();
        let reached: Vec<_> =
            reached.map(|(tile, share)| format!("{tile} {:.1}%", 100.0 * share)).collect();
        writeln!(out, "  reached {}", reached.join(", "))
    }
}

fn play(seed: u64, choose: impl Fn(Board) -> Option<Direction>) -> anyhow::Result<Played> {
    let (mut game, start) = (Game::new(seed), ThreadTime::try_now()?);
    while let Some(direction) = choose(game.board()) {
        game.play(direction)?;
    }
    Ok((game, start.try_elapsed()?))
}
