//! A review's lines of JSON.

use std::collections::HashMap;
use std::path::Path;

use go_core::Color;
use go_engine::Variation;
use go_engine::review::{Course, Finding, Mistake, Phase, Reviewed};
use serde_json::{Value, json};

/// One for each move.
pub(super) fn moves<'a>(
    file: &'a Path,
    game: &'a [Reviewed],
    findings: &[Finding<'_>],
) -> impl Iterator<Item = Value> + use<'a> {
    let ranked = findings
        .iter()
        .zip(1_usize..)
        .flat_map(|(finding, rank)| finding.misses.iter().map(move |&number| (number, rank)));
    let (ranks, course) = (HashMap::<_, _>::from_iter(ranked), Course::of(game));
    game.iter().filter(|one| one.played.is_some()).map(move |one| {
        let mut row = position(file, one);
        row["finding"] = json!(ranks.get(&one.number));
        row["turning_point"] =
            matches!(course, Course::Turned { number, .. } if number == one.number).into();
        row
    })
}

pub(super) fn position(
    file: &Path,
    Reviewed { number, analysis, played, board, count, .. }: &Reviewed,
) -> Value {
    let moves =
        |variation: &Variation| Vec::from_iter(variation.moves().map(|play| play.to_string()));
    let candidate = |variation: &Variation| {
        json!({
            "vertex": variation.play.to_string(),
            "winrate": variation.win_rate(Color::Black),
            "score": variation.score,
            "playouts": variation.totals.playouts,
            "variation": moves(variation),
        })
    };
    let mistake = |Mistake { better, loss, points, .. }: &Mistake| json!({ "loss": loss, "points": points, "better": better.play.to_string(), "variation": moves(better) });
    let played = played.as_ref();
    json!({
        "move": number,
        "color": played.map(|played| played.color.to_string()),
        "vertex": played.map(|played| played.play.to_string()),
        "winrate": analysis.win_rate(Color::Black),
        "score": analysis.score(),
        "to_move": analysis.color.to_string(),
        "candidates": Vec::from_iter(analysis.variations.iter().map(candidate)),
        "mistake": played.and_then(|played| played.mistake.as_ref()).map(mistake),
        "points_lost": played.map(|played| played.points_lost),
        "winrate_lost": played.map(|played| played.win_rate_lost),
        "phase": Phase::of(*number, board.size()).name(),
        "counted": count.is_some(),
        "file": file.to_string_lossy(),
    })
}
