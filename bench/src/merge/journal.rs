//! The games that have been played, in a file, so that a long experiment can go on where it stopped.
//!
//! Each line is a JSON object, with the format's `version`, the `game`'s name, and its outcome.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use serde_json::Value;

use super::duel::Outcome;

const VERSION: u64 = 1;

#[derive(Default)]
pub(super) struct Journal {
    played: HashMap<String, Outcome>,
    file: Option<File>,
}

impl Journal {
    pub(super) fn open(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            let file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
            let entry = |(line, number): (&str, u64)| {
                let row = serde_json::from_str::<Value>(line)
                    .ok()
                    .filter(|row| row["version"] == VERSION);
                let entry = row.and_then(|row| {
                    Some((row["game"].as_str()?.to_owned(), Outcome::from_json(&row)?))
                });
                entry.with_context(|| format!("line {number} is not a game of version {VERSION}"))
            };
            let played =
                io::read_to_string(&file)?.lines().zip(1..).map(entry).collect::<Result<_, _>>()?;
            anyhow::Ok(Self { played, file: Some(file) })
        };
        read().with_context(|| format!("cannot use the journal {}", path.display()))
    }

    /// The outcome of the `game`, from the file or else from `play`.
    pub(super) fn outcome(
        &self,
        game: String,
        play: impl FnOnce() -> anyhow::Result<Outcome>,
    ) -> anyhow::Result<Outcome> {
        if let Some(&outcome) = self.played.get(&game) {
            return Ok(outcome);
        }
        let outcome = play()?;
        if let Some(mut file) = self.file.as_ref() {
            let mut row = outcome.to_json();
            (row["version"], row["game"]) = (VERSION.into(), game.into());
            // One write, so that lines from several threads stay whole.
            file.write_all(format!("{row}\n").as_bytes()).context("cannot write the journal")?;
        }
        Ok(outcome)
    }

    pub(super) fn has(&self, game: &str) -> bool {
        self.played.contains_key(game)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_is_played_once_and_another_file_is_refused() {
        let (file, outcome) = (
            tempfile::NamedTempFile::new().unwrap(),
            Outcome { wins: 0.5, cpu_seconds: [1.5, 2.0], moves: [3.0, 4.0] },
        );
        Journal::open(file.path()).unwrap().outcome("one".into(), || Ok(outcome)).unwrap();
        let again = Journal::open(file.path()).unwrap();
        assert_eq!(again.outcome("one".into(), || unreachable!()).unwrap(), outcome);
        assert_eq!(again.outcome("two".into(), || Ok(Outcome::default())).unwrap().wins, 0.0);
        std::fs::write(file.path(), "notes\n").unwrap();
        assert!(format!("{:#}", Journal::open(file.path()).err().unwrap()).contains("line 1"));
    }
}
