//! The benchmarks of general game playing.

mod ggplib;
mod grounding;
mod matches;
mod programs;
mod repository;
mod speed;

use std::fs;
use std::path::Path;

use anyhow::Context;
use clap::Subcommand;
use gdl::{Budget, Rules};
use ggp_player::{Game, Reasoner, Settings};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Playouts a second on one core beside ggplib's, and the share of them that UCT keeps
    #[command(
        after_help = "Example:\n  bench ggp speed gdl/games/four-in-a-row.kif --peer ggplib=PATH"
    )]
    Speed(speed::Speed),
    /// The time that each game takes to ground, and its network's size
    #[command(after_help = "Example:\n  bench ggp grounding gdl/games/*.kif")]
    Grounding(grounding::Grounding),
    /// Random games a second in two builds of ggp-player
    #[command(
        after_help = "Example:\n  bench ggp programs chess.kif --ours target/release/ggp-player --base PATH"
    )]
    Programs(programs::Programs),
    /// Matches against another player, under a game manager
    #[command(
        after_help = "Example:\n  bench ggp matches gdl/games/hex.kif --ours target/release/ggp-player --opponent PATH --manager PATH"
    )]
    Matches(matches::Matches),
}

impl Command {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        match self {
            Self::Speed(speed) => speed.run(),
            Self::Grounding(grounding) => grounding.run(),
            Self::Programs(programs) => programs.run(),
            Self::Matches(matches) => matches.run(),
        }
    }
}

pub(crate) fn name(sheet: &Path) -> String {
    sheet.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn rules(sheet: &Path) -> anyhow::Result<Rules> {
    let read = || anyhow::Ok(String::from_utf8_lossy(&fs::read(sheet)?).parse()?);
    read().with_context(|| sheet.display().to_string())
}

/// Reads a sheet, and waits until its network is ready.
pub(crate) fn grounded(sheet: &Path) -> anyhow::Result<Game> {
    let mut settings = Settings::default();
    settings.reasoner = Reasoner::Network;
    let game = Game::new(rules(sheet)?, &settings);
    game.wait(&Budget::default()).with_context(|| sheet.display().to_string())?;
    Ok(game)
}
