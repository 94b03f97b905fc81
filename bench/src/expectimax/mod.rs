//! The benchmarks of game2048.

mod games;
mod learning;
mod model;
mod nneonneo;
mod plot;
mod scaling;
mod speed;
mod strength;
mod tdl;

use std::num::NonZeroUsize;

use clap::Subcommand;
use game2048::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// CPU time for files of boards on one thread, and how often both choose the same move
    #[command(after_help = "Example:\n  bench 2048 speed early.tsv --peer nneonneo=2048.so")]
    Speed(speed::Speed),
    /// Scores and CPU time a move over whole games, with the same seeds for both
    #[command(after_help = "Example:\n  bench 2048 strength --depth 3 --peer nneonneo=depth2.so")]
    Strength(strength::Strength),
    /// Scores at equal time a move, after both sides have trained from nothing for equal CPU time
    #[command(
        after_help = "Example:\n  bench 2048 learning --seconds 600 --peer tdl2048=TDL2048/2048"
    )]
    Learning(learning::Learning),
    /// Each strategy's speed-up on a game's first moves: measured here, and modelled to 128 cores
    #[command(after_help = "Example:\n  bench 2048 scaling --svg scaling.svg")]
    Scaling(scaling::Scaling),
}

impl Command {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        match self {
            Self::Speed(speed) => speed.run(),
            Self::Strength(strength) => strength.run(),
            Self::Learning(learning) => learning.run(),
            Self::Scaling(scaling) => scaling.run(),
        }
    }
}

fn one_thread() -> Settings {
    let mut settings = Settings::default();
    settings.threads = NonZeroUsize::MIN;
    settings
}
