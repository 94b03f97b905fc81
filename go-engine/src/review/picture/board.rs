//! One position's picture: the stones, who is likely to own each point, and the candidates.

use go_core::{Color, Move, Point, Position, Size};

use super::svg::{Anchor, FAINT, INK, Picture, Place, RED, size_to_fit};
use crate::Variation;
use crate::review::{Reviewed, words};

const MARGIN: f64 = 20.0;
const SIDE: f64 = 640.0;
const TOP: f64 = 68.0;

/// The wood outside the outermost stones, where the coordinates stand.
const BORDER: f64 = 24.0;

/// A point whose ownership is nearer to 0 than this is left unmarked.
const MIN_OWNERSHIP: f64 = 0.15;

/// A candidate with fewer than `best one's playouts / MIN_PLAYOUTS_DIVISOR` is left out, since its win
/// rate is mostly noise.
const MIN_PLAYOUTS_DIVISOR: u64 = 200;

struct Canvas {
    picture: Picture,
    size: Size,
    /// The distance between lines.
    gap: f64,
}

/// Draws a reviewed position with its candidates. `ownership` gives each point's, from 1 if Black is sure
/// to own it to -1 if White is.
pub fn board(
    title: &str,
    position: &Position,
    reviewed: &Reviewed,
    ownership: impl Fn(Point) -> f64,
) -> String {
    let (Reviewed { number, analysis, .. }, size) = (reviewed, position.size());
    let side = words::side(analysis.color);
    let mut picture = Picture::new(SIDE + 2.0 * MARGIN, TOP + SIDE + 52.0);
    picture.text((MARGIN, 24.0), Anchor::Start, size_to_fit(title, SIDE, 17.0), INK, title);
    let pass = analysis
        .variations
        .first()
        .filter(|best| best.play == Move::Pass)
        .map(|_| ". Best is to pass");
    let state = format!(
        "After move {number}, {side} to play: {}{}",
        words::standing(analysis),
        pass.unwrap_or("")
    );
    picture.text((MARGIN, 48.0), Anchor::Start, 14.0, INK, &state);
    let circles = format!(
        "Circles: {side}'s win rate and the playouts after each candidate. The best is blue."
    );
    for (y, key) in
        [(18.0, &*circles), (36.0, "Squares: who is likely to own a point. The larger, the surer.")]
    {
        picture.text((MARGIN, TOP + SIDE + y), Anchor::Start, 12.0, FAINT, key);
    }

    let mut canvas = Canvas { picture, size, gap: (SIDE - 2.0 * BORDER) / size.get() as f64 };
    canvas.grid();
    size.points().for_each(|point| canvas.point(position, point, ownership(point)));
    let least =
        analysis.variations.first().map_or(0, |best| best.totals.playouts / MIN_PLAYOUTS_DIVISOR);
    for (rank, variation) in analysis.variations.iter().enumerate() {
        if variation.totals.playouts >= least {
            canvas.candidate(variation, analysis.color, rank == 0);
        }
    }
    canvas.picture.finish()
}

impl Canvas {
    fn place(&self, point: Point) -> Place {
        let offset = |lines: usize| BORDER + self.gap * (lines as f64 + 0.5);
        (MARGIN + offset(point.column()), TOP + offset(self.size.get() - 1 - point.row()))
    }

    fn grid(&mut self) {
        self.picture.rectangle((MARGIN, TOP), (SIDE, SIDE), "#dfb772", 1.0);
        let (near, far) = (BORDER + self.gap / 2.0, SIDE - BORDER - self.gap / 2.0);
        for point in self.size.points().filter(|point| point.column() == point.row()) {
            let ((x, y), name) = (self.place(point), point.to_string());
            self.picture.line([(x, TOP + near), (x, TOP + far)], "#5d4722", 1.0);
            self.picture.line([(MARGIN + near, y), (MARGIN + far, y)], "#5d4722", 1.0);
            for edge in [BORDER / 2.0 + 1.0, SIDE - BORDER / 2.0 - 1.0] {
                self.picture.text((x, TOP + edge), Anchor::Middle, 12.0, "#5d4722", &name[..1]);
                self.picture.text((MARGIN + edge, y), Anchor::Middle, 12.0, "#5d4722", &name[1..]);
            }
        }
        for point in self.size.points().filter(|&point| is_star(point, self.size)) {
            self.picture.circle(self.place(point), 3.0, "#5d4722", "none");
        }
    }

    /// A stone has a square only if it is likely to be captured.
    fn point(&mut self, position: &Position, point: Point, ownership: f64) {
        let (place @ (x, y), stone) = (self.place(point), position.board().stone(point));
        let paint = |color| if color == Color::Black { "#111" } else { "#fff" };
        if let Some(color) = stone {
            self.picture.circle(place, 0.47 * self.gap, paint(color), "#111");
        }
        for owner in Color::BOTH.into_iter().filter(|&owner| stone != Some(owner)) {
            let certainty = if owner == Color::Black { ownership } else { -ownership };
            let side = 0.45 * self.gap * certainty;
            if certainty >= MIN_OWNERSHIP {
                self.picture.rectangle(
                    (x - side / 2.0, y - side / 2.0),
                    (side, side),
                    paint(owner),
                    0.85,
                );
            }
        }
        if position.last_move() == Some(point.into()) {
            self.picture.circle(place, 0.11 * self.gap, RED, "none");
        }
    }

    fn candidate(
        &mut self,
        variation @ Variation { play, totals, .. }: &Variation,
        color: Color,
        is_best: bool,
    ) {
        let Some(place @ (x, y)) = play.point().map(|point| self.place(point)) else { return };
        self.picture.circle(
            place,
            0.47 * self.gap,
            if is_best { "#6ec6ff" } else { "#b5e0a8" },
            INK,
        );
        let rate = format!("{:.0}%", 100.0 * variation.win_rate(color));
        let playouts = match totals.playouts {
            few @ ..1000 => few.to_string(),
            many @ ..1_000_000 => format!("{}k", many / 1000),
            most => format!("{}M", most / 1_000_000),
        };
        self.picture.text((x, y - 0.11 * self.gap), Anchor::Middle, 0.32 * self.gap, INK, &rate);
        self.picture.text(
            (x, y + 0.21 * self.gap),
            Anchor::Middle,
            0.25 * self.gap,
            INK,
            &playouts,
        );
    }
}

fn is_star(point: Point, size: Size) -> bool {
    let side = size.get();
    let is_corner = |line: usize| line.min(side - 1 - line) == if side < 13 { 2 } else { 3 };
    let is_middle = |line: usize| 2 * line + 1 == side;
    let lines = [point.column(), point.row()];
    let count = |test: &dyn Fn(usize) -> bool| lines.into_iter().filter(|&line| test(line)).count();
    side >= 7
        && matches!(
            (count(&is_corner), count(&is_middle), side),
            (2, ..) | (_, 2, _) | (1, 1, 15..)
        )
}
