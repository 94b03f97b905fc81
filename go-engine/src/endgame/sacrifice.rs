//! Tells a sacrifice that kills from one that only loses stones.

use go_core::{Board, Color, Point, PointSet};

/// Whether `color` can play on `point` without a bad self-atari, such as one that breaks a seki. A
/// self-atari is sound if it captures, or is a throw-in of up to two stones. A larger one must be nakade:
/// a killing shape, with all the enemy stones around it in atari.
pub(crate) fn is_sound(board: &Board, color: Color, point: Point) -> bool {
    let mut after = *board;
    let Ok(captured) = after.place(color, point) else { return false };
    let group = after.group(point);
    let around = group.neighbors();
    let is_in_atari = |stone| after.liberties(stone).len() == 1;
    !captured.is_empty()
        || (around & after.empty_points()).len() > 1
        || group.len() <= 2
        || (is_killing_shape(group) && (around & after.stones(!color)).iter().all(is_in_atari))
}

/// An eye space makes only one eye if it has a vital point `V`: one that is beside all the others,
/// but for at most one that completes a square with it.
///
/// ```text
///            x        x x       x        x x
/// x V x    x V x    x V       x V x    x V x     and their parts
///                               x        x
/// ```
pub(super) fn is_killing_shape(stones: PointSet) -> bool {
    stones.iter().any(|vital| {
        let vital = PointSet::from_points(stones.size(), [vital]);
        let beside = vital.neighbors() & stones;
        let rest = stones - vital - beside;
        rest.is_empty() || (rest.len() == 1 && (rest.neighbors() & beside).len() == 2)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_shapes_with_a_vital_point_kill() {
        let kills = |names: &str| {
            let points = names.split(' ').map(|name| name.parse().unwrap());
            is_killing_shape(PointSet::from_points(go_core::Size::NINE, points))
        };
        for shape in
            ["A1", "A1 A2 A3", "A1 A2 B1 B2", "A1 A2 A3 B2", "A1 A2 A3 B1 B2", "B1 A2 B2 C2 B3 C3"]
        {
            assert!(kills(shape), "{shape}");
        }
        for shape in ["A1 A2 A3 A4", "A1 A2 A3 B1", "A1 A2 B2 B3", "A1 A2 A3 B1 B2 B3"] {
            assert!(!kills(shape), "{shape}");
        }
    }
}
