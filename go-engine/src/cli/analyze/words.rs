//! The findings in words, alike in the terminal, the pictures and the comments.

use go_core::{Color, Komi};
use go_engine::{Analysis, Variation};
use go_sgf::{Node, Replay};

use super::review::Mistake;

/// The most characters of a player's name.
const NAME_LENGTH: usize = 24;

pub(super) fn title(root: Node<'_>, replay: &Replay<'_>, komi: Komi) -> String {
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

/// Without what a terminal would obey, or what would turn the rest of the line around.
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

pub(super) fn side(color: Color) -> &'static str {
    if color == Color::Black { "Black" } else { "White" }
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Black's `lead`, as a result is written.
pub(super) fn score(lead: f64) -> String {
    format!("{}+{:.1}", if lead < 0.0 { 'W' } else { 'B' }, lead.abs())
}

pub(super) fn standing(analysis: &Analysis) -> String {
    format!(
        "Black wins {}, score {}",
        percent(analysis.win_rate(Color::Black)),
        score(analysis.score())
    )
}

pub(super) fn line(variation: &Variation) -> String {
    Vec::from_iter(variation.moves().map(|play| play.to_string())).join(" ")
}

pub(super) fn cost(mistake: &Mistake) -> String {
    let points = if mistake.points >= 0.05 {
        format!(" and {:.1} points", mistake.points)
    } else {
        String::new()
    };
    format!("loses {}{points}", percent(mistake.loss))
}
