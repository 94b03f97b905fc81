//! The findings in words, alike in the terminal, the pictures and the comments.

use go_core::{Color, Komi};
use go_sgf::{Node, Replay};

use super::{Course, Finding, Mistake, Reviewed};
use crate::{Analysis, Variation};

/// The most characters of a player's name.
const NAME_LENGTH: usize = 24;

/// Who played, on what board and with what komi. `root` is the game's first node.
pub fn title(root: Node<'_>, replay: &Replay<'_>, komi: Komi) -> String {
    let player = |property, side: &str| match root.text(property).as_deref().map(one_line) {
        Some(name) if !name.is_empty() && name != side => format!("{name} ({side})"),
        _ => side.to_owned(),
    };
    let (black, white, size) = (player("PB", "Black"), player("PW", "White"), replay.game().size());
    let handicap = match replay.handicap() {
        0 => String::new(),
        stones => format!(", handicap {stones}"),
    };
    format!("{black} against {white}, {size}x{size}{handicap}, komi {komi}")
}

/// Shortens a name, and blanks its control characters and those that change the direction of text.
fn one_line(name: &str) -> String {
    let is_command = |symbol: char| {
        symbol.is_control() || matches!(symbol, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let name = name.replace(is_command, " ");
    let name = name.trim();
    match name.char_indices().nth(NAME_LENGTH) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.to_owned(),
    }
}

/// `Black` or `White`.
pub fn side(color: Color) -> &'static str {
    if color == Color::Black { "Black" } else { "White" }
}

/// A share from 0 to 1, such as `52.3%`.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Black's `lead`, as a result is written.
pub fn score(lead: f64) -> String {
    format!("{}+{:.1}", if lead < 0.0 { 'W' } else { 'B' }, lead.abs())
}

/// Black's win rate and the score.
pub fn standing(analysis: &Analysis) -> String {
    format!(
        "Black wins {}, score {}",
        percent(analysis.win_rate(Color::Black)),
        score(analysis.score())
    )
}

/// The variation's moves, with spaces between them.
pub fn line(variation: &Variation) -> String {
    Vec::from_iter(variation.moves().map(|play| play.to_string())).join(" ")
}

/// What a mistake loses, such as `loses 12.0% and 3.5 points`.
pub fn cost(mistake: &Mistake) -> String {
    let points = if mistake.points >= 0.05 {
        format!(" and {:.1} points", mistake.points)
    } else {
        String::new()
    };
    format!("loses {}{points}", percent(mistake.loss))
}

/// A finding in a line, such as `Move 31, Black D4, loses 12.0% and 3.5 points. Better: E5`.
pub fn finding(finding @ Finding { number, played, mistake, .. }: &Finding<'_>) -> String {
    let (side, cost, better) = (side(played.color), cost(mistake), mistake.better.play);
    let repeats = repeats(finding).map_or(String::new(), |repeats| format!(". {repeats}"));
    format!("Move {number}, {side} {}, {cost}. Better: {better}{repeats}", played.play)
}

/// How often a finding's point was missed, if that was more than once.
pub fn repeats(Finding { misses, .. }: &Finding<'_>) -> Option<String> {
    let [first, .., last] = misses[..] else { return None };
    Some(format!("Missed {} times, from move {first} to {last}", misses.len()))
}

/// Some sentences on where a reviewed `game` turned, and how it ended. `root` is its first node.
pub fn story(root: Node<'_>, game: &[Reviewed]) -> Vec<String> {
    let [first, .., last] = game else { return Vec::new() };
    let course = match Course::of(game) {
        Course::Close => "The game was still close at its last move.".into(),
        Course::LedThroughout(winner) => format!("{} led from the start.", side(winner)),
        Course::Turned { winner, number } => {
            let (before, after) =
                (&game[number - first.number - 1].analysis, &game[number - first.number]);
            let play =
                after.played.as_ref().map_or(String::new(), |played| played.play.to_string());
            let (from, to) = (score(before.score()), score(after.analysis.score()));
            format!(
                "The game turned for {} at move {number}, {} {play}: from {from} to {to}.",
                side(winner),
                side(!winner)
            )
        }
    };
    let end = match &last.count {
        Some(count) => format!("The count is {}.", count.score),
        None => format!(
            "It stood at about {} after move {}.",
            score(last.analysis.score()),
            last.number
        ),
    };
    let result = root
        .text("RE")
        .map(|result| one_line(&result))
        .filter(|result| !["", "?"].contains(&result.as_str()));
    [course, end]
        .into_iter()
        .chain(result.map(|result| format!("The record says {result}.")))
        .collect()
}
