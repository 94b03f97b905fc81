//! A number for each point, which says who is likely to own it at the end.

use go_core::{Board, Color, Point, PointSet, Size};

pub(super) struct OwnershipMap {
    size: Size,
    /// By [`Point::index`], from 1 for Black to -1 for White.
    values: Vec<f64>,
}

impl OwnershipMap {
    /// Takes each point's value from `estimate`, except where pass-alive stones make it certain.
    pub(super) fn new(board: &Board, estimate: impl Fn(Point) -> f64) -> Self {
        let size = board.size();
        let [black, white] = Color::BOTH.map(|color| board.pass_alive(color, false).area());
        let mut values = vec![0.0; size.area()];
        for point in size.points() {
            values[point.index(size)] = match (black.contains(point), white.contains(point)) {
                (true, _) => 1.0,
                (_, true) => -1.0,
                _ => estimate(point),
            };
        }
        Self { size, values }
    }

    /// From 1 if `color` always ends up owning `point`, to -1 if the opponent does.
    pub(super) fn get(&self, color: Color, point: Point) -> f64 {
        let for_black = self.values[point.index(self.size)];
        if color == Color::Black { for_black } else { -for_black }
    }

    /// The sum of `color`'s ownership over `points`.
    pub(super) fn sum(&self, color: Color, points: PointSet) -> f64 {
        points.iter().map(|point| self.get(color, point)).sum()
    }

    /// The points that `color` owns in at least four games of five.
    pub(super) fn likely(&self, color: Color) -> PointSet {
        let is_likely = |&point: &Point| self.get(color, point) >= 0.6;
        PointSet::from_points(self.size, self.size.points().filter(is_likely))
    }
}
