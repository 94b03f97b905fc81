//! The `release` command: two builds of `go-engine` do the same work in turn, on one thread.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::{Args, value_parser};
use go_core::{Game, Policy, Size};
use go_engine::gtp::Client;

use crate::race::{Turn, printed_rate};
use crate::report::Report;
use crate::search::middle_game;

/// Each size and policy, with its count of playouts in thousandths of `--playouts`. All take about as long.
const PLAYOUTS: [(Size, Policy, u64); 5] = [
    (Size::NINE, Policy::Uniform, 7000),
    (Size::THIRTEEN, Policy::Uniform, 1600),
    (Size::NINETEEN, Policy::Uniform, 400),
    (Size::NINE, Policy::Pattern, 2000),
    (Size::NINETEEN, Policy::Pattern, 160),
];

const TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Args)]
pub(crate) struct Release {
    /// The go-engine that is measured
    #[arg(long, value_name = "PATH")]
    ours: PathBuf,
    /// The go-engine that it is compared with
    #[arg(long, value_name = "PATH")]
    base: PathBuf,
    /// The playouts of each search. The other work is scaled to take about as long
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = value_parser!(u64).range(1..1 << 32))]
    playouts: u64,
    #[command(flatten)]
    report: Report,
}

impl Release {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        for (size, policy, share) in PLAYOUTS {
            let count = (self.playouts * share).div_ceil(1000);
            let options = format!(
                "playouts --threads 1 --json --size {size} --policy {policy} --count {count}"
            );
            self.compare(&format!("`{policy}` on {size}x{size}"), |program| {
                let mut command = Command::new(program);
                command.args(options.split(' '));
                Ok((String::new(), Box::new(move || printed_rate(&mut command))))
            })?;
        }
        let game = middle_game(Size::NINE)?;
        let work = format!("The playout search at move {}", game.move_count());
        self.compare(&work, |program| self.searches(program, &game))
    }

    fn compare(
        &self,
        work: &str,
        turn: impl Fn(&Path) -> anyhow::Result<Turn<'static>>,
    ) -> anyhow::Result<()> {
        self.report.compare_builds(
            ("work", work),
            "playouts",
            [turn(&self.base)?, turn(&self.ours)?],
        )
    }

    /// Each turn chooses a move with a new tree. Without a time limit, a search makes all its playouts.
    fn searches(&self, program: &Path, game: &Game) -> anyhow::Result<Turn<'static>> {
        let playouts = self.playouts;
        let options = format!("gtp --threads 1 --seed 1 --playouts {playouts}");
        let mut engine = Client::start(program, &Vec::from_iter(options.split(' ')))?;
        let moves = game.moves().map(|(color, play)| format!("play {color} {play}"));
        for command in
            [format!("boardsize {}", game.size()), "komi 7.5".to_owned()].into_iter().chain(moves)
        {
            engine
                .ask(&command, TIMEOUT)
                .with_context(|| format!("{program:?} cannot set up the game"))?;
        }
        let command = format!("reg_genmove {}", game.position().to_move());
        let run = move || {
            let started = Instant::now();
            engine.ask(&command, TIMEOUT)?;
            Ok(playouts as f64 / started.elapsed().as_secs_f64())
        };
        Ok((String::new(), Box::new(run)))
    }
}
