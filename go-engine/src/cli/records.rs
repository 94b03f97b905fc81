//! The record that a command is given.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use go_core::{Komi, Ruleset};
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

/// The first game of the record from `path`, before its first move. `rules` replace its own.
pub(crate) fn start<'a>(
    record: &'a Collection,
    path: &Path,
    rules: Option<Ruleset>,
) -> anyhow::Result<Replay<'a>> {
    let replay = Replay::new(record.first()).with_context(|| format!("cannot play {path:?}"))?;
    if let (None, Err(unknown)) = (rules, replay.ruleset()) {
        log(format_args!(
            "warning: {unknown}; taking {} rules, and --rules sets others",
            replay.game().rules()
        ));
    }
    let rules = rules.unwrap_or(replay.game().rules());
    Ok(replay.with_rules(rules))
}

/// The game after the moves that `--move` asks for, or at its end.
pub(crate) fn advance<'a>(
    mut replay: Replay<'a>,
    path: &Path,
    moves: Option<usize>,
) -> anyhow::Result<Replay<'a>> {
    replay
        .advance_to(moves.unwrap_or(usize::MAX))
        .with_context(|| format!("cannot play {path:?}"))?;
    let played = replay.moves_played();
    ensure!(
        moves.is_none_or(|moves| moves == played),
        "--move is past the game's last move, {played}"
    );
    Ok(replay)
}

/// The one that is `given`, or else the record's.
pub(crate) fn komi(given: Option<Komi>, replay: &Replay<'_>) -> anyhow::Result<Option<Komi>> {
    given.map_or_else(|| replay.komi().context("give the komi with --komi"), |komi| Ok(Some(komi)))
}

/// The one that is `given`, or the record's, or else the usual one, with a line in the log.
pub(crate) fn komi_or_usual(given: Option<Komi>, replay: &Replay<'_>) -> anyhow::Result<Komi> {
    Ok(komi(given, replay)?.unwrap_or_else(|| {
        let usual = replay.usual_komi();
        log(format_args!(
            "the record gives no komi, so it is taken as {usual}; --komi sets another"
        ));
        usual
    }))
}
