//! The `perft` command.

use std::time::{Duration, Instant};

use anyhow::Context;
use clap::Args;
use gdl::Budget;
use ggp_player::Reasoner;

use crate::options::Options;
use crate::sheet::Sheet;

#[derive(Args)]
pub(crate) struct Perft {
    #[command(flatten)]
    sheet: Sheet,
    /// The joint moves in each sequence
    #[arg(long, value_name = "N")]
    depth: u32,
}

impl Perft {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let mut settings = options.settings();
        let deadline = settings.time.map(|time| Instant::now() + time);
        // The interpreter gets the other half, in case grounding fails.
        let share = if settings.reasoner == Reasoner::Network { 1 } else { 2 };
        settings.grounding_time =
            settings.grounding_time.min(settings.time.map_or(Duration::MAX, |time| time / share));
        let game = self.sheet.game(&settings, None)?;
        let mut machine = game.machine();
        machine.set_budget(game.budget().with_deadline(deadline));
        let budget = Budget::default().with_memory(settings.memory / 2).with_deadline(deadline);
        let gdl::Perft { sequences, terminal, .. } = gdl::perft(&mut *machine, self.depth, &budget)
            .with_context(|| format!("cannot count to depth {}", self.depth))?;
        anyhow::ensure!(sequences < u128::MAX, "the count is over the limit of 128 bits");
        // By hand, since a JSON value holds only 64 bits.
        let (depth, reasoner) = (self.depth, machine.name());
        let row = format!(
            r#"{{"depth":{depth},"sequences":{sequences},"terminal":{terminal},"reasoner":"{reasoner}"}}"#
        );
        options.print(row, format_args!("{sequences} sequences, {terminal} terminal"))
    }
}
