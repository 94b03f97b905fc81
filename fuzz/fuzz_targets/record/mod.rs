//! What must hold for any bytes that are given as a record, in any format.

use go_core::{Game, Komi};
use go_sgf::{Collection, GameError, Replay};

/// Whatever is read can be written and read back the same, and is played or refused in one line.
/// Returns the game, if there is one.
pub fn check(bytes: &[u8]) -> Option<Game> {
    let outcome = Collection::read(bytes).map_err(|error| error.to_string()).and_then(|record| {
        let copy = Collection::read(record.to_string().as_bytes()).unwrap();
        assert_eq!(copy, record);
        let played = play(&record);
        assert_eq!(play(&copy), played);
        played.map_err(|error| error.to_string())
    });
    assert!(!outcome.as_ref().is_err_and(|message| message.contains(char::is_control)));
    outcome.ok().map(|(game, ..)| game)
}

/// The game, its handicap stones, and its komi if that can be read.
fn play(record: &Collection) -> Result<(Game, usize, Option<Komi>), GameError> {
    let mut replay = Replay::new(record.first())?;
    replay.advance_to(usize::MAX)?;
    let (handicap, komi) = (replay.handicap_stones(), replay.komi().ok().flatten());
    Ok((replay.into_game(), handicap, komi))
}
