//! Plays whole games, and prints their scores.

use std::io::{self, Write};
use std::time::Duration;

use cpu_time::ThreadTime;
use game2048::{Direction, Solver, Summary, WideBoard, WideGame};
use serde_json::json;

/// A finished game, and the CPU time that it took.
pub(super) type Played = (WideGame, Duration);

pub(super) fn play(
    seed: u64,
    choose: impl Fn(WideBoard) -> Option<Direction>,
) -> anyhow::Result<Played> {
    let (mut game, start) = (WideGame::new(seed), ThreadTime::try_now()?);
    while let Some(direction) = choose(game.board()) {
        game.play(direction)?;
    }
    Ok((game, start.try_elapsed()?))
}

/// `solver` has one thread.
pub(super) fn play_ours(seed: u64, solver: &Solver) -> anyhow::Result<Played> {
    play(seed, |board| solver.choose_wide(board).map(|(direction, _)| direction))
}

/// One player's games.
#[derive(Default)]
pub(super) struct Scores {
    pub(super) summary: Summary,
    pub(super) moves: u64,
    pub(super) time: Duration,
}

/// The moves that a player learned from, and the CPU time that they took.
pub(super) type Training = (u64, Duration);

impl Scores {
    pub(super) fn of(games: &[Played]) -> Self {
        let mut scores = Self::default();
        for (game, time) in games {
            scores.summary.add_wide(game);
            scores.moves += game.moves();
            scores.time += *time;
        }
        scores
    }

    pub(super) fn time_a_move(&self) -> Duration {
        self.time.div_f64(self.moves.max(1) as f64)
    }

    pub(super) fn print(
        &self,
        name: &str,
        training: Option<Training>,
        as_json: bool,
    ) -> io::Result<()> {
        let (mut out, summary) = (io::stdout().lock(), &self.summary);
        let microseconds = 1e6 * self.time_a_move().as_secs_f64();
        let (count, mean, median, [low, high]) =
            (summary.games(), summary.mean(), summary.median(), summary.interval());
        if as_json {
            let mut row = json!({
                "name": name, "games": count, "mean": mean, "interval": [low, high],
                "median": median, "reached": summary.reached(), "microseconds": microseconds,
            });
            if let Some((moves, time)) = training {
                (row["training_moves"], row["training_seconds"]) =
                    (moves.into(), time.as_secs_f64().into());
            }
            return writeln!(out, "{row}");
        }
        writeln!(out, "{name}: {count} games at {microseconds:.1} µs of CPU a move")?;
        if let Some((moves, time)) = training {
            writeln!(out, "  trained on {moves} moves in {:.0} s of CPU", time.as_secs_f64())?;
        }
        writeln!(out, "  mean {mean:.0} (95%: {low:.0} to {high:.0}), median {median:.0}")?;
        let reached = summary
            .reached()
            .into_iter()
            .map(|(tile, share)| format!("{tile} {:.1}%", 100.0 * share));
        writeln!(out, "  reached {}", Vec::from_iter(reached).join(", "))
    }
}

pub(super) fn print_skipped(peer: &str, as_json: bool) -> io::Result<()> {
    match as_json {
        true => writeln!(io::stdout(), "{}", json!({ "name": peer, "skipped": "no --peer" })),
        false => writeln!(io::stdout(), "{peer}: skipped, since no --peer names it"),
    }
}
