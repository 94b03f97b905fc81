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
    #[arg(value_name = "GAME.kif", required = true)]
    sheets: Vec<PathBuf>,
    /// The most time for each
    #[arg(long, value_name = "N", default_value_t = 10)]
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
        for sheet in &self.sheets {
            let (game, start) = (super::name(sheet), Instant::now());
            let budget = Budget::default()
                .with_deadline(start + Duration::from_secs(self.seconds.into()))
                .with_memory(usize::from(self.memory) << 20);
            let network = Network::ground(&super::rules(sheet)?, &budget);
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
