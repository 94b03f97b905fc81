//! What is thought of a move before any playout, as a number of playouts won or lost.

use go_core::{Board, Color, Move, PointSet, Position, Size, shapes};

use super::ladder;
use super::node::{Node, edge_of};
use super::tuning::prior;
use crate::shape::line_of;

/// Lets the node choose the pass, and every legal move that does not fill an eye.
pub(super) fn open_moves(node: &mut Node) {
    let position = node.position;
    let (board, color, size) = (position.board(), position.to_move(), position.size());
    let empty = board.empty_points();
    let mut priors = Priors::default();

    priors.favor(shapes::points(board, color), prior::SHAPE);
    if let Some(last) = position.last_move().and_then(Move::point) {
        // Distance is counted with each group as one point.
        let mut reached = board.group(last);
        for wins in prior::NEAR {
            let ring = reached.neighbors() - reached;
            priors.favor(ring & empty, wins);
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
        let edge = edge_of(size, point.into());
        let wins = prior::EVEN + priors.wins[edge];
        node.open(edge, wins, wins + prior::EVEN + priors.losses[edge] + losses);
    }
    node.open(edge_of(size, Move::Pass), prior::PASS.0, prior::PASS.0 + prior::PASS.1);
}

/// Each move's odds before any playout, as a share of all moves' odds.
pub(crate) fn prior_shares(position: Position) -> impl Fn(Move) -> f64 {
    let (mut node, size) = (Node::unused(), position.size());
    node.reset(position);
    open_moves(&mut node);
    let odds = move |edge| node.mean(edge).map_or(0.0, |mean| f64::from(mean / (1.0 - mean)));
    let all: f64 = (0..=size.area()).map(&odds).sum();
    move |play| odds(edge_of(size, play)) / all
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
    fn favor(&mut self, points: PointSet, wins: f32) {
        points.iter().for_each(|point| self.wins[edge_of(points.size(), point.into())] += wins);
    }

    fn doubt(&mut self, points: PointSet, losses: f32) {
        points.iter().for_each(|point| self.losses[edge_of(points.size(), point.into())] += losses);
    }

    /// Captures, escapes and ladders.
    fn weigh_groups(&mut self, board: &Board, color: Color) {
        let empty = board.empty_points();
        for owner in Color::BOTH {
            for group in board.groups(owner) {
                let liberties = group.neighbors() & empty;
                let stake = prior::ATARI[usize::from(group.len() > 1)];
                match (liberties.len(), owner == color) {
                    (1, false) => self.favor(liberties, stake),
                    (1, true) if ladder::running_fails(board, group) => {
                        self.doubt(liberties, stake)
                    }
                    (1, true) => self.favor(liberties, stake),
                    (2, false) => self
                        .favor(ladder::working_ataris(board, group), stake * prior::LADDER_SHARE),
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
            let edge = edge_of(size, point.into());
            match line_of(point, size.get()) {
                1 | 2 if size.get() >= 7 => self.losses[edge] += prior::OPEN_EDGE,
                3 => self.wins[edge] += prior::OPEN_EDGE,
                _ => {}
            }
        }
    }
}
