//! How a board is likely to be counted: its dead stones, and whether anything is left to play for.

use std::time::Instant;

use go_core::{Backend, BackendError, Batch, Board, Color, Game, Job, Komi, Point, PointSet};
use go_core::{PointTotals, Policy, Position, Scalar, Totals};

use crate::EngineError;
use crate::endgame::count::Count;
use crate::endgame::dead;
use crate::endgame::map::OwnershipMap;
use crate::endgame::sacrifice::is_sound;

/// The playouts with each side to move. A share then has a standard error of about 1%.
const PLAYOUTS: u64 = 1024;

/// This many are played even when no time is left.
const MIN_PLAYOUTS: u64 = 8;

/// By the area count, a single stone owns the whole board. So with only one colour on the board, an area
/// is secure only if the ownership of each point is above this.
const OWNERSHIP_WITHOUT_BORDER: f64 = 0.8;

/// Who is likely to own each point. The policy and the seed are fixed, so without a deadline the same
/// board always gets the same estimate.
pub(crate) struct OwnershipEstimate {
    board: Board,
    /// The board without its dead stones.
    cleared: Board,
    map: OwnershipMap,
}

impl OwnershipEstimate {
    pub(crate) fn new(
        backend: &mut dyn Backend,
        board: &Board,
        deadline: Option<Instant>,
    ) -> Result<Self, EngineError> {
        let (started, mut done) = (Instant::now(), 0);
        let mut points = PointTotals::default();
        // Each batch doubles the playouts, and so takes as long as all before it.
        let has_time = || deadline.is_none_or(|end| Instant::now() + started.elapsed() < end);
        while done == 0 || (done < PLAYOUTS && has_time()) {
            let count = done.max(MIN_PLAYOUTS);
            let jobs =
                Color::BOTH.map(|color| Job::new(Position::from_board(*board, color), count));
            let batch = Batch::new(&jobs)?.with_policy(Policy::Pattern).with_first_index(2 * done);
            let (mut totals, mut parts) = ([Totals::default(); 2], vec![PointTotals::default(); 2]);
            match backend.run_with_points(&batch, &mut totals, &mut parts) {
                Err(BackendError::Unsupported(_)) => {
                    Scalar.run_with_points(&batch, &mut totals, &mut parts)?
                }
                outcome => outcome?,
            }
            BackendError::check_results(&batch, &totals, &parts)?;
            parts.iter().for_each(|part| points += part);
            done += count;
        }
        let share = |color, point| points.owned(color, point) as f64 / points.playouts() as f64;
        let ownership = |point| share(Color::Black, point) - share(Color::White, point);
        Ok(Self::from_ownership(board, ownership, deadline))
    }

    /// From any estimate of `ownership`, such as a network's: 1 for Black's points, -1 for White's.
    pub(crate) fn from_ownership(
        board: &Board,
        ownership: impl Fn(Point) -> f64,
        deadline: Option<Instant>,
    ) -> Self {
        let map = OwnershipMap::new(board, ownership);
        Self { board: *board, cleared: dead::clear(board, &map, deadline), map }
    }

    /// The count of `game`, which has reached this estimate's board.
    pub(crate) fn count(&self, game: &Game, komi: Komi) -> Count {
        debug_assert_eq!(game.board(), &self.board);
        let cleared = if game.rules().friendly_pass { &self.cleared } else { &self.board };
        Count::new(game, komi, cleared, &self.map)
    }

    /// From 1 if `color` always ends up owning `point`, to -1 if the opponent does.
    pub(crate) fn ownership(&self, color: Color, point: Point) -> f64 {
        self.map.get(color, point)
    }

    /// The board without its dead stones.
    pub(crate) fn cleared(&self) -> &Board {
        &self.cleared
    }

    /// Whether `color` has no dead stone left to capture, and no neutral point left to take.
    pub(crate) fn is_finished_for(&self, color: Color) -> bool {
        let is_worth_taking = |point| is_sound(&self.board, color, point);
        self.cleared.stones(!color) == self.board.stones(!color)
            && !neutral_points(&self.cleared).iter().any(is_worth_taking)
    }

    /// Whether both sides have living stones. Those of one colour alone surround the whole board.
    pub(super) fn has_border(&self) -> bool {
        Color::BOTH.iter().all(|&color| !self.cleared.stones(color).is_empty())
    }

    /// Whether every neutral point lies beside a stone, so that no area is left open.
    pub(crate) fn has_closed_borders(&self) -> bool {
        let stones = !self.cleared.empty_points();
        (neutral_points(&self.cleared) - stones.neighbors()).is_empty()
    }

    /// Whether each side keeps every point of its area more often than it loses it.
    pub(crate) fn is_secure(&self) -> bool {
        let areas = self.cleared.ownership();
        let needed = if self.has_border() { 0.0 } else { OWNERSHIP_WITHOUT_BORDER };
        let keeps_all =
            |color| areas.area(color).iter().all(|point| self.map.get(color, point) > needed);
        Color::BOTH.into_iter().all(keeps_all)
    }
}

pub(crate) fn neutral_points(board: &Board) -> PointSet {
    let ownership = board.ownership();
    !(ownership.area(Color::Black) | ownership.area(Color::White))
}
