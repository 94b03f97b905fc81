//! The record that a command is given.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Context;
use go_core::Komi;
use go_sgf::{Collection, Replay};

use crate::log;

pub(crate) fn open(path: &Path) -> anyhow::Result<Collection> {
    let read = || match path == "-" {
        true => Collection::read_from(io::stdin()),
        false => Collection::read_from(File::open(path)?),
    };
    let record = read().with_context(|| format!("cannot read {path:?}"))?;
    if let games @ 2.. = record.games().count() {
        log(format_args!("{path:?} holds {games} games; taking the first"));
    }
    Ok(record)
}

/// The first game of the record from `path`, after so many `moves` or at its end.
pub(crate) fn replay<'a>(
    record: &'a Collection,
    path: &Path,
    moves: usize,
) -> anyhow::Result<Replay<'a>> {
    let play = || {
        let mut replay = Replay::new(record.first())?;
        replay.advance_to(moves).map(|()| replay)
    };
    play().with_context(|| format!("cannot play {path:?}"))
}

/// The one that is `given`, or else the record's.
pub(crate) fn komi(given: Option<Komi>, replay: &Replay<'_>) -> anyhow::Result<Option<Komi>> {
    given.map_or_else(|| replay.komi().context("give the komi with --komi"), |komi| Ok(Some(komi)))
}
