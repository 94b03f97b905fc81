//! The rule sheet that a command is given.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Args;
use gdl::kif::MAX_BYTES;
use gdl::{Budget, Rules};
use ggp_player::{Game, Reasoner, Settings};

#[derive(Args)]
pub(crate) struct Sheet {
    /// The rule sheet, or - for stdin
    #[arg(value_name = "GAME.kif")]
    path: PathBuf,
}

impl Sheet {
    /// Reads and validates the sheet, and logs its warnings.
    pub(crate) fn rules(&self) -> anyhow::Result<Rules> {
        let (name, mut bytes) = (self.path.display(), Vec::new());
        let file: io::Result<Box<dyn Read>> = match self.path.to_str() {
            Some("-") => Ok(Box::new(io::stdin())),
            _ => File::open(&self.path).map(|file| Box::new(file) as _),
        };
        file.and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {name}"))?;
        ensure!(bytes.len() <= MAX_BYTES, "{name} is over the limit of {} MiB", MAX_BYTES >> 20);
        // UTF-8, unless a byte-order mark says UTF-16. Other bytes do no harm in a comment.
        let rules: Rules = encoding_rs::UTF_8.decode(&bytes).0.parse().context(name.to_string())?;
        rules.warnings().iter().for_each(|warning| crate::warn(format_args!("{name}: {warning}")));
        Ok(rules)
    }

    /// The game, once grounding has succeeded or failed. After `patience` it is returned while
    /// grounding goes on, unless the settings require a network.
    pub(crate) fn game(
        &self,
        settings: &Settings,
        patience: Option<Duration>,
    ) -> anyhow::Result<Game> {
        let game = Game::new(self.rules()?, settings);
        let patience = patience.filter(|_| settings.reasoner == Reasoner::Auto);
        let budget = Budget::default().with_deadline(patience.map(|time| Instant::now() + time));
        game.wait(&budget).with_context(|| self.path.display().to_string())?;
        match game.grounding() {
            Some(Err(error)) => {
                crate::warn(format_args!("using the interpreter, since grounding failed: {error}"))
            }
            None if patience.is_some() => {
                crate::warn("starting on the interpreter, since grounding has not ended")
            }
            _ => {}
        }
        Ok(game)
    }
}
