//! The `play` command.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::time::Duration;

use clap::{Args, value_parser};
use game2048::{Summary, WideBoard};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::evaluator::Evaluator;
use crate::games::{Record, Setup, play_many, play_one};
use crate::options::{Options, seconds};
use crate::screen::Live;
use crate::{human, log};

#[derive(Args)]
pub(crate) struct Play {
    /// How many games to play. More than one get a progress bar and a summary
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    games: u64,
    /// Stop each game after this many moves [default: play to the end]
    #[arg(long, value_name = "N")]
    moves: Option<u64>,
    /// Wait this long after each move of a live game
    #[arg(long, value_name = "S", value_parser = seconds)]
    delay: Option<Duration>,
    /// Play yourself, with the arrow keys. H gives a hint
    #[arg(long, conflicts_with_all = ["games", "delay"])]
    human: bool,
    /// Start from this board, with a score of 0: 16 hex ranks, or 16 tiles in quotes
    #[arg(long, value_name = "BOARD", allow_hyphen_values = true)]
    board: Option<WideBoard>,
}

impl Play {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        // 32 bits are easy to type again, and exact in any reader of JSON.
        let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
        let setup = Setup {
            board: self.board.unwrap_or_default(),
            four_odds: options.settings().four_odds,
            moves: self.moves.unwrap_or(u64::MAX),
        };
        let evaluator = Evaluator::load(options)?;
        match self.games {
            1 => Ok(print(&self.one(options, &evaluator, seed, setup)?, options.json)?),
            _ => self.many(options, &evaluator, seed, setup),
        }
    }

    fn one(
        &self,
        options: &Options,
        evaluator: &Evaluator,
        seed: u64,
        setup: Setup,
    ) -> anyhow::Result<Record> {
        let solver = evaluator.solver(options.settings())?;
        let live = (!options.json && Live::is_possible()).then(Live::new).transpose()?;
        if self.human {
            return human::play(&solver, evaluator, seed, setup, live);
        }
        let Some(mut live) = live else { return play_one(&solver, seed, setup, |_| Ok(())) };
        live.draw(&setup.start(seed).game)?;
        let record = play_one(&solver, seed, setup, |game| {
            live.update(game)?;
            std::thread::sleep(self.delay.unwrap_or_default());
            Ok(())
        })?;
        live.draw(&record.game)?;
        Ok(record)
    }

    fn many(
        &self,
        options: &Options,
        evaluator: &Evaluator,
        seed: u64,
        setup: Setup,
    ) -> anyhow::Result<()> {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} games, {eta} to go")?;
        let bar = ProgressBar::new(self.games).with_style(style);
        bar.tick();
        let mut summary = Summary::default();
        let report = |record: Record| {
            summary.add_wide(&record.game);
            bar.suspend(|| print(&record, options.json))
        };
        let outcome = play_many(
            evaluator,
            options.settings(),
            (seed, self.games),
            setup,
            || bar.inc(1),
            report,
        );
        bar.finish_and_clear();
        outcome?;
        // Each line of JSON is a game.
        match options.json {
            true => log(describe(&summary)),
            false => writeln!(io::stdout(), "\n{}", describe(&summary))?,
        }
        Ok(())
    }
}

fn print(Record { seed, game, nodes, time }: &Record, as_json: bool) -> io::Result<()> {
    let (score, moves, board, seconds) =
        (game.score(), game.moves(), game.board(), time.as_secs_f64());
    let tile = board.max_tile();
    let line = match as_json {
        true => json!({
            "seed": seed, "score": score, "moves": moves, "max_tile": tile,
            "board": board.to_string(), "nodes": nodes, "seconds": seconds,
        })
        .to_string(),
        false => format!(
            "seed {seed}: score {score}, largest tile {tile}, {moves} moves in {seconds:.2} s, board {board}"
        ),
    };
    writeln!(io::stdout(), "{line}")
}

fn describe(summary: &Summary) -> String {
    let (games, mean, median) = (summary.games(), summary.mean(), summary.median());
    let [low, high] = summary.interval();
    let mut text = format!(
        "{games} games: mean score {mean:.0} (95%: {low:.0} to {high:.0}), median {median:.0}"
    );
    for (tile, share) in summary.reached() {
        text += &format!("\nreached {tile:5}: {:5.1}%", 100.0 * share);
    }
    text
}
