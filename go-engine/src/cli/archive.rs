//! The records that a match leaves.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use go_core::{Color, Komi};
use go_engine::arena::{Ending, Outcome};
use go_sgf::Collection;

use crate::output;

/// A folder that gets a record of each game of a match, and loses none that it has.
pub(crate) struct Archive {
    folder: PathBuf,
    /// The highest number in it before the match.
    earlier: u64,
}

impl Archive {
    pub(crate) fn new(folder: &Path) -> anyhow::Result<Self> {
        let open = || {
            fs::create_dir_all(folder)?;
            output::draft(&folder.join("game"), "")?;
            let number = |entry: fs::DirEntry| {
                entry
                    .file_name()
                    .to_str()?
                    .strip_prefix("game-")?
                    .strip_suffix(".sgf")?
                    .parse::<u32>()
                    .ok()
            };
            let earlier = fs::read_dir(folder)?.flatten().filter_map(number).max().unwrap_or(0);
            anyhow::Ok(Self { folder: folder.to_owned(), earlier: earlier.into() })
        };
        open().with_context(|| format!("cannot write in {folder:?}"))
    }

    /// `number` counts the match's games from 0.
    pub(crate) fn add(
        &self,
        number: u64,
        outcome: &Outcome,
        komi: Komi,
        opponent: &str,
    ) -> anyhow::Result<()> {
        let mut record = Collection::from_game(&outcome.game, komi);
        let (root, ours) = (record.first().id(), concat!("Playout ", env!("CARGO_PKG_VERSION")));
        let [black, white] =
            Color::BOTH.map(|color| if color == outcome.color { ours } else { opponent });
        let winner = if outcome.winner() == Some(Color::Black) { 'B' } else { 'W' };
        let result = match outcome.ending {
            Ending::Scored(score) => score.to_string(),
            Ending::Resigned(_) => format!("{winner}+R"),
            Ending::OutOfTime => format!("{winner}+T"),
            _ => format!("{winner}+F"),
        };
        let summary = format!("Playout: {outcome}");
        record.set_rules(root, outcome.game.rules());
        for (name, value) in [("PB", black), ("PW", white), ("RE", &result), ("GC", &summary)] {
            record.set(root, name, [value]);
        }
        let paths = (self.earlier + number + 1..)
            .map(|free| self.folder.join(format!("game-{free:04}.sgf")));
        let written = output::write_new(paths, &record.to_string());
        written
            .map(drop)
            .with_context(|| format!("cannot write game {} in {:?}", number + 1, self.folder))
    }
}
