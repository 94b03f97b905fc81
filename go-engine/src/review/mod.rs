//! Reviews a game record: the value of each position, the mistakes, an annotated copy, pictures and a page.
//!
//! ```
//! use go_core::{Komi, Scalar};
//! use go_engine::review::{self, Effort, Page, Ranking};
//! use go_engine::{Engine, Settings};
//! use go_sgf::{Collection, Replay};
//!
//! let record = Collection::read_from(&b"(;SZ[5];B[aa];W[cc])"[..])?;
//! let mut engine = Engine::new(Scalar, Settings::default());
//! engine.settings_mut().playouts = Some(500);
//!
//! let replay = Replay::new(record.first())?;
//! let game = review::whole_game(&mut engine, &replay, Komi::default(), Effort::Even, || ())?;
//! assert_eq!(game.len(), 3);
//! for finding in review::findings(&game, Ranking::Points, None) {
//!     println!("{}", review::words::finding(&finding));
//! }
//! let mut page = Page::default();
//! page.add("A short game", &record, &game);
//! assert!(page.to_html().contains("A short game"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod annotate;
mod findings;
mod mistakes;
mod own_lines;
mod page;
mod passes;
pub mod picture;
mod summary;
pub mod words;

use go_core::{Board, Color, Game, IllegalMove, Komi, Move};
use go_sgf::{GameError, NodeId, Replay};

use crate::{Analysis, Count, Engine, EngineError};
pub use findings::{Finding, Ranking, findings};
pub use mistakes::{Mistake, biggest_mistakes};
pub use page::Page;
pub use passes::{Effort, whole_game};
pub use summary::{Course, Phase, Summary};

/// A search is shown at most this many of the last moves, so that its cost does not grow with the record's length.
const HISTORY: usize = 400;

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
    /// The stones.
    pub board: Board,
    /// The count, if [`whole_game`] found the game finished here. The analysis then has its score, its winner and its
    /// ownership.
    pub count: Option<Box<Count>>,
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
    /// How far its player's lead fell. It is 0 if that rose, or if the move was the engine's own choice.
    pub points_lost: f64,
    /// How far its player's win rate fell, or 0 in those cases.
    pub win_rate_lost: f64,
    /// What it cost, if another move was clearly better.
    pub mistake: Option<Mistake>,
    /// Whether the record sets up stones after it, so that the next position is not its doing.
    precedes_setup: bool,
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
    Ok(Reviewed {
        number: replay.moves_played(),
        analysis,
        played: None,
        board: *replay.game().board(),
        count: None,
    })
}

/// Reviews the position that `replay` has come to, and then the one after each move that is left.
/// Each is searched once, when the iterator comes to it, and its mistakes are those of win rate.
/// `komi` includes any points for a handicap.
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
    let Some(mut played) = advance(replay)? else { return Ok(None) };
    let after = position(engine, replay, before.komi)?;
    played.measure(before, &after.analysis);
    played.mistake = mistakes::find(engine, replay.game(), &played, before, &after.analysis)?;
    Ok(Some(Reviewed { played: Some(played), ..after }))
}

/// Plays the record's next move, which has not been judged yet.
fn advance(replay: &mut Replay<'_>) -> Result<Option<Played>, GameError> {
    Ok(replay.next_node().zip(replay.advance()?).map(|(node, (color, play))| Played {
        node: node.id(),
        color,
        play,
        points_lost: 0.0,
        win_rate_lost: 0.0,
        mistake: None,
        precedes_setup: replay.game().move_count() == 0,
    }))
}

fn search(engine: &mut Engine, game: &Game, komi: Komi) -> Result<Analysis, EngineError> {
    engine.analyze(&game.recent(HISTORY), game.position().to_move(), komi)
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
