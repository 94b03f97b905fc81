//! Reviews a game record: the value of each position, the mistakes, an annotated copy and pictures.
//!
//! ```
//! use go_core::{Komi, Scalar};
//! use go_engine::{Engine, Settings, review};
//! use go_sgf::{Collection, Replay};
//!
//! let record = Collection::read_from(&b"(;SZ[5];B[aa];W[cc])"[..])?;
//! let mut engine = Engine::new(Scalar, Settings::default());
//! engine.settings_mut().playouts = Some(500);
//!
//! let replay = Replay::new(record.first())?;
//! let game = review::game(&mut engine, replay, Komi::default()).collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(game.len(), 3);
//! for (number, played, mistake) in review::biggest_mistakes(&game) {
//!     println!("move {number}, {}: {} is better", played.play, mistake.better.play);
//! }
//! let svg = review::picture::graph("A short game", &game);
//! assert!(svg.contains("A short game"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod annotate;
mod findings;
mod mistakes;
pub mod picture;
pub mod words;

use go_core::{Color, Game, IllegalMove, Komi, Move};
use go_sgf::{GameError, NodeId, Replay};

use crate::{Analysis, Engine, EngineError};
pub use mistakes::{Mistake, biggest_mistakes};

/// The most candidates that are kept for a position.
const CANDIDATES: usize = 8;

/// The most moves of a variation that are kept. Later ones rest on few playouts.
const DEPTH: usize = 8;

/// A position that has been searched.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reviewed {
    /// How many moves have been played.
    pub number: usize,
    /// What the search found.
    pub analysis: Analysis,
    /// The move that led here, if the whole game is under review.
    pub played: Option<Played>,
}

/// A move of the record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played {
    /// The node that holds it.
    pub node: NodeId,
    /// Who made it.
    pub color: Color,
    /// The move.
    pub play: Move,
    /// What it cost, if another move was clearly better.
    pub mistake: Option<Mistake>,
}

/// Reviews the position that `replay` has come to. `komi` includes any points for a handicap.
pub fn position(
    engine: &mut Engine,
    replay: &Replay<'_>,
    komi: Komi,
) -> Result<Reviewed, EngineError> {
    let mut analysis = search(engine, replay.game(), komi)?;
    analysis.variations.truncate(CANDIDATES);
    analysis.variations.shrink_to_fit();
    analysis.variations.iter_mut().for_each(|variation| variation.follow_up.truncate(DEPTH - 1));
    Ok(Reviewed { number: replay.moves_played(), analysis, played: None })
}

/// Reviews the position that `replay` has come to, and then the one after each move that is left.
/// Each is searched when the iterator comes to it. `komi` includes any points for a handicap.
pub fn game(
    engine: &mut Engine,
    mut replay: Replay<'_>,
    komi: Komi,
) -> impl Iterator<Item = Result<Reviewed, ReviewError>> {
    let (mut before, mut has_failed) = (None, false);
    std::iter::from_fn(move || {
        let next = match &before {
            _ if has_failed => return None,
            None => position(engine, &replay, komi).map_err(ReviewError::from),
            Some(before) => next_move(engine, &mut replay, before).transpose()?,
        };
        has_failed = next.is_err();
        before = next.as_ref().ok().map(|reviewed| reviewed.analysis.clone());
        Some(next)
    })
}

/// Plays and reviews the record's next move. `before` is the analysis of the position before it.
fn next_move(
    engine: &mut Engine,
    replay: &mut Replay<'_>,
    before: &Analysis,
) -> Result<Option<Reviewed>, ReviewError> {
    let Some((node, (color, play))) = replay.next_node().zip(replay.advance()?) else {
        return Ok(None);
    };
    let after = position(engine, replay, before.komi)?;
    let mistake = mistakes::find(engine, replay.game(), before, &after.analysis)?;
    Ok(Some(Reviewed { played: Some(Played { node: node.id(), color, play, mistake }), ..after }))
}

fn search(engine: &mut Engine, game: &Game, komi: Komi) -> Result<Analysis, EngineError> {
    engine.analyze(game, game.position().to_move(), komi)
}

/// Why a review stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReviewError {
    /// The record cannot be played.
    #[error(transparent)]
    Record(#[from] GameError),
    /// A search failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The engine suggested an illegal move, which is a fault in this crate.
    #[error("the engine suggested an illegal move: {0}")]
    IllegalSuggestion(#[from] IllegalMove),
}
