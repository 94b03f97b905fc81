//! Records as they really arrive, and as they are written.

mod dialects;
mod encodings;
mod formats;
mod games;
mod memory;
mod published;
mod round_trip;
mod syntax;

use go_core::{Color, Game};
use go_sgf::{Collection, Replay};

fn read(bytes: impl AsRef<[u8]>) -> Collection {
    let bytes = bytes.as_ref();
    Collection::read(bytes).unwrap_or_else(|error| panic!("{}: {error}", bytes.escape_ascii()))
}

/// The record as it is written, without what every record has.
fn clean(bytes: impl AsRef<[u8]>) -> String {
    let written = read(bytes).to_string().replace("FF[4]CA[UTF-8]", "");
    written.replace("\n;", ";").replace("\n(", "(").trim_end().to_owned()
}

fn play(record: &Collection) -> Replay<'_> {
    let mut replay = Replay::new(record.first()).unwrap();
    replay.advance_to(usize::MAX).unwrap();
    replay
}

/// Black's and White's, each sorted as text.
fn stones(game: &Game) -> [String; 2] {
    Color::BOTH.map(|color| {
        let mut names = Vec::from_iter(game.board().stones(color).iter().map(|at| at.to_string()));
        names.sort();
        names.join(" ")
    })
}
