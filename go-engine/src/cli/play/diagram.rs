//! The board in a terminal, with star points, and at the end with territory and dead stones.

use go_core::{Color, Game, Move, Point, PointSet, Size};
use go_engine::{Count, fixed_handicap};

const WOOD: &str = "\x1b[48;5;179m";
const LAST_MOVE: &str = "\x1b[48;5;173m";
const INK: [&str; 2] = ["\x1b[38;5;16m", "\x1b[38;5;231m"];
const LINES: &str = "\x1b[38;5;94m";
const RESET: &str = "\x1b[0m";

/// What a point shows.
#[derive(Clone, Copy)]
enum Mark {
    Stone(Color),
    Dead(Color),
    Territory(Color),
    Star,
    Empty,
}

impl Mark {
    fn plain(self) -> &'static str {
        match self {
            Self::Stone(color) => ["X", "O"][color.index()],
            Self::Dead(color) => ["x", "o"][color.index()],
            Self::Territory(color) => ["b", "w"][color.index()],
            Self::Star => "+",
            Self::Empty => ".",
        }
    }

    fn painted(self) -> [&'static str; 2] {
        match self {
            Self::Stone(color) => [INK[color.index()], "●"],
            Self::Dead(color) => [INK[color.index()], "×"],
            Self::Territory(color) => [INK[color.index()], "▪"],
            Self::Star => [LINES, "+"],
            Self::Empty => [LINES, "·"],
        }
    }
}

/// What the marks of a count mean.
pub(super) fn legend(has_color: bool) -> &'static str {
    if has_color {
        "▪ is territory, and × a dead stone"
    } else {
        "b and w are territory, and x and o dead stones"
    }
}

pub(super) fn draw(game: &Game, count: Option<&Count>, has_color: bool) -> String {
    let (size, stars) = (game.size(), star_points(game.size()));
    let mark = |point: Point| {
        let owns =
            |&color: &Color| count.is_some_and(|count| count.territory(color).contains(point));
        match (game.board().stone(point), Color::BOTH.into_iter().find(owns)) {
            (Some(color), _) if count.is_some_and(|count| count.status.dead.contains(point)) => {
                Mark::Dead(color)
            }
            (Some(color), _) => Mark::Stone(color),
            (None, Some(owner)) => Mark::Territory(owner),
            (None, None) if stars.contains(point) => Mark::Star,
            (None, None) => Mark::Empty,
        }
    };
    let letters = format!("{:#}", game.board()).lines().next().unwrap_or_default().to_owned();
    let (points, mut text) = (Vec::from_iter(size.points()), format!("{letters}\n"));
    let [wood, reset] = if has_color { [WOOD, RESET] } else { [""; 2] };
    for (row, points) in points.chunks(size.get()).enumerate().rev() {
        text += &format!("{:2}{wood} ", row + 1);
        for &point in points {
            if has_color {
                let is_last = game.position().last_move() == Some(Move::Play(point));
                text.extend(
                    [if is_last { LAST_MOVE } else { WOOD }]
                        .into_iter()
                        .chain(mark(point).painted()),
                );
            } else {
                text += mark(point).plain();
            }
            text.extend([wood, " "]);
        }
        text += &format!("{reset}{}\n", row + 1);
    }
    text + &letters
}

/// Only large boards have them on the sides.
fn star_points(size: Size) -> PointSet {
    let counts = if size.get() >= 15 { &[9, 4][..] } else { &[5, 4] };
    counts.iter().find_map(|&count| fixed_handicap(size, count)).unwrap_or(PointSet::empty(size))
}
