//! The `ggp grounding` command.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use gdl::{Budget, Network};
use serde_json::json;

#[derive(Args)]
pub(crate) struct Grounding {
    /// The rule sheets
    #[arg(value_name = "GAME.kif", required_unless_present = "repository")]
    sheets: Vec<PathBuf>,
    /// A checkout of ggp-org/ggp-repository, for the newest version of each of its games
    #[arg(long, value_name = "DIR")]
    repository: Option<PathBuf>,
    /// The most time for each
    #[arg(long, value_name = "N", default_value_t = 20)]
    seconds: u32,
    /// The most memory for each. The default is what a player's default gives to grounding
    #[arg(long, value_name = "MIB", default_value_t = 384)]
    memory: u16,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

impl Grounding {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let mut out = io::stdout().lock();
        if !self.json {
            writeln!(out, "{:24}{:>8}{:>8}{:>8}{:>8}", "", "seconds", "facts", "moves", "gates")?;
        }
        let published = self.repository.as_deref().map(super::repository::games).transpose()?;
        let named = self.sheets.iter().map(|sheet| (super::name(sheet), sheet.clone()));
        for (game, sheet) in named.chain(published.into_iter().flatten()) {
            let start = Instant::now();
            let budget = Budget::default()
                .with_deadline(start + Duration::from_secs(self.seconds.into()))
                .with_memory(usize::from(self.memory) << 20);
            let network = Network::ground(&super::rules(&sheet)?, &budget);
            let (seconds, sizes) = (
                start.elapsed().as_secs_f64(),
                network.map(|one| (one.facts(), one.moves(), one.gates())),
            );
            match (sizes, self.json) {
                (Ok((facts, moves, gates)), true) => {
                    let row = json!({ "game": game, "seconds": seconds, "facts": facts, "moves": moves, "gates": gates });
                    writeln!(out, "{row}")
                }
                (Ok((facts, moves, gates)), false) => {
                    writeln!(out, "{game:24}{seconds:8.3}{facts:8}{moves:8}{gates:8}")
                }
                (Err(error), true) => writeln!(
                    out,
                    "{}",
                    json!({ "game": game, "seconds": seconds, "error": error.to_string() })
                ),
                (Err(error), false) => writeln!(out, "{game:24}{seconds:8.3}  {error}"),
            }?;
        }
        Ok(())
    }
}
