//! A playout that follows the words of `go_core::Policy`'s docs.

use std::collections::BTreeMap;

use go_core::{Color, Generator, Move, Point, Policy, Position, Size};

use crate::NaivePosition;

/// A finished playout.
#[derive(Clone, Debug)]
pub struct NaivePlayout {
    /// The final position.
    pub end: NaivePosition,
    /// The number of moves, passes included.
    pub moves: u32,
    /// Who first played on each point.
    pub first_plays: BTreeMap<Point, Color>,
}

/// Plays `start` to its end.
///
/// # Panics
///
/// If a move that the policy allows is ever missing from the candidates.
pub fn play_out(start: &Position, policy: Policy, mut generator: Generator) -> NaivePlayout {
    let order = draw_order(start.size());
    let mut position = NaivePosition::new(start);
    let (mut moves, mut passes, mut first_plays) = (0, 0, BTreeMap::new());
    let mut enemy_eyes = Vec::new();
    while passes < 2 && moves < 3 * order.len() as u32 {
        let mover = position.to_move;
        let empty = || order.iter().copied().filter(|&point| position.stone(point).is_none());
        let eyes: Vec<_> = empty().filter(|&point| position.is_eye(point, mover)).collect();
        let (left_out, mut candidates): (Vec<_>, Vec<_>) = empty().partition(|point| {
            position.ko == Some(*point)
                || (policy == Policy::Uniform && eyes.contains(point))
                || (enemy_eyes.contains(point) && has_other_liberty_nearby(&position, *point))
        });
        for point in left_out {
            assert!(!allows(policy, &position, point), "{point} is allowed in {position:?}");
        }

        let mut chosen = Move::Pass;
        while chosen == Move::Pass && !candidates.is_empty() {
            let point = candidates.remove(generator.below(candidates.len() as u32) as usize);
            if allows(policy, &position, point) {
                chosen = Move::Play(point);
                first_plays.entry(point).or_insert(mover);
            }
        }
        position = position.after(chosen).expect("an allowed move is legal").0;
        passes = if chosen == Move::Pass { passes + 1 } else { 0 };
        moves += 1;
        enemy_eyes = eyes;
    }
    NaivePlayout { end: position, moves, first_plays }
}

/// The order in which candidates are counted.
pub fn draw_order(size: Size) -> Vec<Point> {
    let row_step = if size.get() <= 9 { 3 } else { 7 };
    let mut points: Vec<_> = size.points().collect();
    points.sort_by_key(|point| (point.row() % row_step, point.row(), point.column()));
    points
}

fn allows(policy: Policy, position: &NaivePosition, point: Point) -> bool {
    let legal = || position.after(Move::Play(point));
    match policy {
        Policy::Uniform => !position.is_eye(point, position.to_move) && legal().is_ok(),
        Policy::Liberty => legal().is_ok_and(|(after, captured)| {
            position.neighbors(point).any(|neighbor| position.stone(neighbor).is_none())
                || !captured.is_empty()
                || after.has_two_liberties(point)
        }),
        _ => panic!("the oracle does not know the {policy} policy"),
    }
}

/// Whether a stone beside `eye`, or a friendly stone beside that one, has another liberty.
fn has_other_liberty_nearby(position: &NaivePosition, eye: Point) -> bool {
    let is_friend = |&point: &Point| position.stone(point) == Some(!position.to_move);
    let next_stones = position.neighbors(eye).flat_map(|stone| position.neighbors(stone));
    let stones = position.neighbors(eye).chain(next_stones).filter(is_friend);
    let mut around = stones.flat_map(|stone| position.neighbors(stone));
    around.any(|point| point != eye && position.stone(point).is_none())
}
