//! Values each position of a game, and finds the mistakes.

use go_core::{Color, Game, Komi, Move};
use go_engine::{Analysis, Engine, EngineError, Variation};
use go_sgf::{NodeId, Replay};

/// The least share of wins that a mistake throws away. Less is within a search's noise.
const LEAST_LOSS: f64 = 0.05;

/// The most candidates that are kept for a position.
const CANDIDATES: usize = 8;

/// How many mistakes count as the biggest.
const BIGGEST: usize = 5;

/// The most moves of a variation that are shown. Later ones rest on few playouts.
const DEPTH: usize = 8;

/// A position, and the move that led to it if the whole game is under review.
pub(super) struct Reviewed {
    /// The moves that have been played.
    pub(super) number: usize,
    pub(super) analysis: Analysis,
    pub(super) played: Option<Played>,
}

pub(super) struct Played {
    pub(super) node: NodeId,
    pub(super) color: Color,
    pub(super) play: Move,
    pub(super) mistake: Option<Mistake>,
}

pub(super) struct Mistake {
    pub(super) better: Variation,
    /// How much more of the mover's playouts the better move wins, and by how many points more.
    pub(super) loss: f64,
    pub(super) points: f64,
}

pub(super) fn position(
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

fn search(engine: &mut Engine, game: &Game, komi: Komi) -> Result<Analysis, EngineError> {
    engine.analyze(game, game.position().to_move(), komi)
}

/// Plays the record's next move, from the position that `before` values.
pub(super) fn next_move(
    engine: &mut Engine,
    replay: &mut Replay<'_>,
    before: &Reviewed,
) -> anyhow::Result<Option<Reviewed>> {
    let Some((node, (color, play))) = replay.next_node().zip(replay.advance()?) else {
        return Ok(None);
    };
    let after = position(engine, replay, before.analysis.komi)?;
    let mistake = mistake(engine, replay.game(), &before.analysis, &after.analysis)?;
    Ok(Some(Reviewed { played: Some(Played { node: node.id(), color, play, mistake }), ..after }))
}

/// A search favours the side to move, so a drop from one position to the next may be no one's fault. It
/// is a mistake only if the position after the better move, searched in the same way, is clearly better.
fn mistake(
    engine: &mut Engine,
    game: &Game,
    before: &Analysis,
    after: &Analysis,
) -> anyhow::Result<Option<Mistake>> {
    // After stones were set up there is no last move, and nothing to compare.
    let (Some((color, play)), Some(better)) = (game.moves().next_back(), before.variations.first())
    else {
        return Ok(None);
    };
    if better.play == play || before.win_rate(color) - after.win_rate(color) < LEAST_LOSS {
        return Ok(None);
    }
    let mut other = game.clone();
    other.undo();
    other.play(color, better.play)?;
    other.set_to_move(after.color);
    let instead = search(engine, &other, after.komi)?;
    let loss = instead.win_rate(color) - after.win_rate(color);
    let points = (instead.score() - after.score()) * if color == Color::Black { 1.0 } else { -1.0 };
    Ok((loss >= LEAST_LOSS).then(|| Mistake { better: better.clone(), loss, points }))
}

/// With each one's move and its number, the worst first.
pub(super) fn biggest_mistakes(game: &[Reviewed]) -> Vec<(usize, &Played, &Mistake)> {
    let played =
        game.iter().filter_map(|reviewed| Some((reviewed.number, reviewed.played.as_ref()?)));
    let mut mistakes: Vec<_> = played
        .filter_map(|(number, played)| Some((number, played, played.mistake.as_ref()?)))
        .collect();
    mistakes.sort_by(|one, other| other.2.loss.total_cmp(&one.2.loss));
    mistakes.truncate(BIGGEST);
    mistakes
}
