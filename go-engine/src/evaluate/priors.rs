//! Heuristic priors for the playout search: each move starts with some playouts won and lost.

use go_core::{Board, Color, Move, Point, PointSet, Position, Size, shapes};

use super::ladder;

/// The priors' weights, in playouts. They were chosen on games of self-play.
mod prior {
    /// Wins, and as many losses, for every stone.
    pub(super) const EVEN: f32 = 6.0;
    /// Wins and losses for the pass.
    pub(super) const PASS: (f32, f32) = (2.0, 22.0);
    /// Wins for a 3x3 shape.
    pub(super) const SHAPE: f32 = 20.0;
    /// Wins at one, two and three steps from the last move.
    pub(super) const NEAR: [f32; 3] = [7.0, 7.0, 4.0];
    /// Losses for a self-atari.
    pub(super) const SELF_ATARI: f32 = 16.0;
    /// Wins for capturing or saving one stone, and several. Running in a lost ladder gets as many losses.
    pub(super) const ATARI: [f32; 2] = [20.0, 40.0];
    /// Starting a ladder that works gets `LADDER_SHARE * ATARI` wins.
    pub(super) const LADDER_SHARE: f32 = 0.6;
    /// With no stone within `OPEN_STEPS`: losses on the first two lines, and wins on the third.
    pub(super) const OPEN_EDGE: f32 = 12.0;
    pub(super) const OPEN_STEPS: usize = 3;
}

/// Calls `visit(move, wins, playouts)` for every legal move that does not fill an eye, and the pass.
#[inline]
pub(crate) fn for_each(position: &Position, mut visit: impl FnMut(Move, f32, f32)) {
    let (board, color, size) = (position.board(), position.to_move(), position.size());
    let empty = board.empty_points();
    let mut priors = Priors::default();

    priors.add_wins(shapes::points(board, color), prior::SHAPE);
    if let Some(last) = position.last_move().and_then(Move::point) {
        // This is the common fate graph distance: each group counts as one point.
        let mut reached = board.group(last);
        for wins in prior::NEAR {
            let ring = reached.neighbors() - reached;
            priors.add_wins(ring & empty, wins);
            reached |= ring | ring.fill(board.stones(color)) | ring.fill(board.stones(!color));
        }
    }
    priors.weigh_groups(board, color);
    priors.weigh_open_edges(board);

    for point in empty - board.eyes(color) {
        let mut losses = 0.0;
        if point.neighbors(size).filter(|&next| empty.contains(next)).count() < 2 {
            let Ok(after) = position.after(point) else { continue };
            if after.board().liberties(point).len() == 1 && after.ko().is_none() {
                losses = prior::SELF_ATARI;
            }
        }
        let index = index_of(size, point);
        let wins = prior::EVEN + priors.wins[index];
        visit(point.into(), wins, wins + prior::EVEN + priors.losses[index] + losses);
    }
    visit(Move::Pass, prior::PASS.0, prior::PASS.0 + prior::PASS.1);
}

/// The priors as a distribution: each move's odds, `wins / losses`, over the sum of all moves' odds.
pub(crate) fn probabilities(position: Position) -> impl Fn(Move) -> f64 {
    let size = position.size();
    let mut odds = vec![0.0; size.area() + 1];
    for_each(&position, |play, wins, playouts| {
        let mean = wins / playouts;
        odds[play.index(size)] = f64::from(mean / (1.0 - mean));
    });
    let sum: f64 = odds.iter().sum();
    move |play| odds[play.index(size)] / sum
}

/// The line that `point` is on, from 1 at the edge of a board with `side` lines.
pub(crate) fn line_of(point: Point, side: usize) -> usize {
    let (column, row) = (point.column(), point.row());
    (column.min(row) + 1).min(side - column.max(row))
}

fn index_of(size: Size, point: Point) -> usize {
    point.row() * size.get() + point.column()
}

struct Priors {
    wins: [f32; Size::MAX.area()],
    losses: [f32; Size::MAX.area()],
}

impl Default for Priors {
    fn default() -> Self {
        Self { wins: [0.0; _], losses: [0.0; _] }
    }
}

impl Priors {
    fn add_wins(&mut self, points: PointSet, wins: f32) {
        points.iter().for_each(|point| self.wins[index_of(points.size(), point)] += wins);
    }

    fn add_losses(&mut self, points: PointSet, losses: f32) {
        points.iter().for_each(|point| self.losses[index_of(points.size(), point)] += losses);
    }

    /// Captures, escapes and ladders.
    fn weigh_groups(&mut self, board: &Board, color: Color) {
        let empty = board.empty_points();
        for owner in Color::BOTH {
            for group in board.groups(owner) {
                let liberties = group.neighbors() & empty;
                let stake = prior::ATARI[usize::from(group.len() > 1)];
                match (liberties.len(), owner == color) {
                    (1, false) => self.add_wins(liberties, stake),
                    (1, true) if ladder::extension_fails(board, group) => {
                        self.add_losses(liberties, stake)
                    }
                    (1, true) => self.add_wins(liberties, stake),
                    (2, false) => self.add_wins(
                        ladder::working_ataris(board, group),
                        stake * prior::LADDER_SHARE,
                    ),
                    _ => {}
                }
            }
        }
    }

    /// Far from any stone, the first two lines are too low and the third is right.
    fn weigh_open_edges(&mut self, board: &Board) {
        let size = board.size();
        let mut near = !board.empty_points();
        for _ in 0..prior::OPEN_STEPS {
            near |= near.neighbors();
        }
        for point in !near {
            let index = index_of(size, point);
            match line_of(point, size.get()) {
                1 | 2 if size.get() >= 7 => self.losses[index] += prior::OPEN_EDGE,
                3 => self.wins[index] += prior::OPEN_EDGE,
                _ => {}
            }
        }
    }
}
