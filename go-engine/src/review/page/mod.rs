//! A review as one HTML page, which needs nothing else. The script and the styles are the files beside this one.

use go_core::{Board, Color, Point};
use go_sgf::Collection;
use serde_json::{Value, json};

use super::{Course, Finding, Phase, Ranking, Reviewed, Summary, findings, own_lines, words};
use crate::Variation;

/// Each needs only those before it. They become one module, so their imports are left out.
const SCRIPTS: [&str; 6] = [
    include_str!("dom.js"),
    include_str!("words.js"),
    include_str!("board.js"),
    include_str!("graph.js"),
    include_str!("panels.js"),
    include_str!("main.js"),
];

/// Ownership is written as a letter: from `a` for White, through `k`, to `u` for Black.
const OWNERSHIP_STEPS: f32 = 10.0;

/// A page, to which games are added.
#[derive(Clone, Debug, Default)]
pub struct Page {
    games: Vec<Value>,
    /// The list that it opens with, or null for the usual one.
    list: Value,
}

impl Page {
    /// Has it open with the first `count` findings in this order, and with those of one `player` or of both.
    #[must_use]
    pub fn with_list(self, ranking: Ranking, player: Option<Color>, count: usize) -> Self {
        let ranking = if ranking == Ranking::Points { "points" } else { "winRate" };
        let player = player.map_or("both".into(), |player| player.to_string());
        Self { list: json!({ "ranking": ranking, "player": player, "count": count }), ..self }
    }

    /// Adds a reviewed `game`, or one reviewed position. Its comments come from `record`.
    pub fn add(&mut self, title: &str, record: &Collection, game: &[Reviewed]) {
        let Some(first) = game.first() else { return };
        let list =
            |ranking, player| Vec::from_iter(findings(game, ranking, player).iter().map(finding));
        let lists = |ranking| json!({ "both": list(ranking, None), "black": list(ranking, Some(Color::Black)), "white": list(ranking, Some(Color::White)) });
        let summary = |(color, phase): (Color, Phase)| {
            let Summary { moves, best_moves, mistakes, points_lost } =
                Summary::of(game, color, phase);
            json!({
                "color": color.to_string(), "phase": phase.name(), "moves": moves, "bestMoves": best_moves,
                "mistakes": mistakes, "pointsLost": round(points_lost),
            })
        };
        let parts =
            Color::BOTH.into_iter().flat_map(|color| Phase::ALL.map(|phase| (color, phase)));
        let turned =
            if let Course::Turned { number, .. } = Course::of(game) { Some(number) } else { None };
        self.games.push(json!({
            "title": title,
            "size": first.board.size().get(),
            "story": words::story(record.first(), game),
            "turned": turned,
            "positions": Vec::from_iter(game.iter().map(|one| position(record, one))),
            "findings": { "points": lists(Ranking::Points), "winRate": lists(Ranking::WinRate) },
            "summary": Vec::from_iter(parts.map(summary)),
        }));
    }

    /// Whether it has no game.
    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    /// The page's HTML.
    pub fn to_html(&self) -> String {
        let lines = SCRIPTS
            .iter()
            .flat_map(|script| script.lines())
            .filter(|line| !line.starts_with("import "));
        // Without a `<`, no name or comment can end the element that holds it.
        let games =
            json!({ "games": self.games, "list": self.list }).to_string().replace('<', "\\u003c");
        include_str!("page.html")
            .replace("<!-- styles -->", &format!("<style>\n{}</style>", include_str!("page.css")))
            .replace(
                "<!-- script -->",
                &format!(
                    "<script type=\"module\">\n{}\n</script>",
                    Vec::from_iter(lines).join("\n")
                ),
            )
            .replace(
                "<!-- games -->",
                &format!("<script type=\"application/json\" id=\"games\">{games}</script>"),
            )
    }
}

fn position(
    record: &Collection,
    Reviewed { number, analysis, played, board, count }: &Reviewed,
) -> Value {
    let letter = |owner: &f32| char::from(b'a' + ((owner + 1.0) * OWNERSHIP_STEPS).round() as u8);
    let node = played
        .as_ref()
        .map(|played| record.node(played.node))
        .or((*number == 0).then(|| record.first()));
    let comment = node.and_then(|node| node.text("C")).map(|text| own_lines::remove(&text));
    let played = played.as_ref().map(|played| {
        json!({
            "color": played.color.to_string(), "vertex": played.play.to_string(), "pointsLost": round(played.points_lost),
            "winRateLost": round(played.win_rate_lost), "isMistake": played.mistake.is_some(),
        })
    });
    json!({
        "number": number,
        "stones": stones(board),
        "toMove": analysis.color.to_string(),
        "winRate": round(analysis.win_rate(Color::Black)),
        "score": round(analysis.score()),
        "isCounted": count.is_some(),
        "ownership": analysis.ownership.as_ref().map(|ownership| String::from_iter(ownership.mean.iter().map(letter))),
        "candidates": Vec::from_iter(analysis.variations.iter().map(candidate)),
        "played": played,
        "comment": comment.unwrap_or_default(),
    })
}

/// From the top left, in reading order.
fn stones(board: &Board) -> String {
    let points = (0..).map_while(|index| Point::from_index(index, board.size()));
    let has = |color, point| board.stones(color).contains(point);
    points
        .map(|point| {
            if has(Color::Black, point) {
                'X'
            } else if has(Color::White, point) {
                'O'
            } else {
                '.'
            }
        })
        .collect()
}

fn candidate(variation: &Variation) -> Value {
    json!({
        "line": Vec::from_iter(variation.moves().map(|play| play.to_string())),
        "winRate": round(variation.win_rate(Color::Black)),
        "score": round(variation.score),
        "visits": variation.totals.playouts,
    })
}

fn finding(finding: &Finding<'_>) -> Value {
    json!({ "number": finding.number, "misses": finding.misses, "text": words::finding(finding) })
}

fn round(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}
