//! The `perft` command.

use clap::Args;
use gdl::Budget;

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
        let settings = options.settings();
        let mut machine = self.sheet.game(&settings)?.machine();
        let budget = Budget::default().with_memory(settings.memory / 2);
        let gdl::Perft { sequences, terminal, .. } =
            gdl::perft(&mut *machine, self.depth, &budget)?;
        anyhow::ensure!(sequences < u128::MAX, "the count is over the limit of 128 bits");
        // By hand, since a JSON value holds only 64 bits.
        let (depth, reasoner) = (self.depth, machine.name());
        let row = format!(
            r#"{{"depth":{depth},"sequences":{sequences},"terminal":{terminal},"reasoner":"{reasoner}"}}"#
        );
        options.print(row, format_args!("{sequences} sequences, {terminal} terminal"))
    }
}
