//! Who is likely to own each point: dead stones, and whether anything is left to play for.

use go_core::{Backend, Batch, Board, Color, Job, PointSet, PointTotals, Position, Totals};

use crate::EngineError;

/// The playouts with each side to move. A share then has a standard error of about 1%.
const PLAYOUTS: u64 = 1000;

/// A point is as good as owned when it is so at the end of this share of the playouts.
const LIKELY: f64 = 0.75;

/// Fewer stones than this may be thrown in to kill. More are not given away.
const COSTLY_SELF_ATARI: usize = 4;

/// The likely end of a board. It uses one policy and one seed, so a board has one outlook.
pub(crate) struct Outlook {
    board: Board,
    points: PointTotals,
}

impl Outlook {
    pub(crate) fn new(backend: &mut dyn Backend, board: &Board) -> Result<Self, EngineError> {
        let jobs = Color::BOTH.map(|color| Job::new(Position::from_board(*board, color), PLAYOUTS));
        let mut points = vec![PointTotals::default(); jobs.len()];
        backend.run_with_points(&Batch::new(&jobs)?, &mut [Totals::default(); 2], &mut points)?;
        let mut sum = PointTotals::default();
        points.iter().for_each(|part| sum += part);
        Ok(Self { board: *board, points: sum })
    }

    /// Whether `color` has nothing to play for: it holds all that it is likely to own, as the board
    /// stands, and every other point is likely to be the opponent's.
    pub(crate) fn is_settled_for(&self, color: Color) -> bool {
        let held = self.likely_area(color) & self.board.ownership().area(color);
        (!(held | self.likely_area(!color))).is_empty()
    }

    /// The groups that the opponent is likely to capture, and can approach.
    pub(crate) fn dead_stones(&self) -> PointSet {
        let mut dead = PointSet::empty(self.board.size());
        for color in Color::BOTH {
            let lost = self.likely_area(!color);
            for group in self.board.groups(color) {
                if (group - lost).is_empty() && self.can_approach(group, !color) {
                    dead |= group;
                }
            }
        }
        dead
    }

    fn likely_area(&self, color: Color) -> PointSet {
        let (size, needed) = (self.board.size(), LIKELY * self.points.playouts() as f64);
        let is_likely = |&point: &_| self.points.owned(color, point) as f64 >= needed;
        PointSet::from_points(size, size.points().filter(is_likely))
    }

    /// Random play breaks a seki, so playouts alone would call one side of it dead.
    fn can_approach(&self, group: PointSet, attacker: Color) -> bool {
        (group.neighbors() & self.board.empty_points()).iter().any(|liberty| {
            let mut board = self.board;
            board.place(attacker, liberty).is_ok_and(|captured| {
                !captured.is_empty()
                    || board.liberties(liberty).len() > 1
                    || board.group(liberty).len() < COSTLY_SELF_ATARI
            })
        })
    }
}
