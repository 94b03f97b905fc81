//! A playout, written directly from the docs of `go_core::Policy`.

use std::collections::BTreeMap;

use go_core::{Color, Generator, Move, Point, Policy, Position, Size};

use crate::{NaivePosition, pattern};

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
    let (mut enemy_eyes, mut last) = (Vec::new(), start.last_move().and_then(Move::point));
    while passes < 2 && moves < 3 * order.len() as u32 {
        let chosen = match policy {
            Policy::Pattern => pattern::pattern_move(&position, last, &order, &mut generator),
            _ => choose_evenly(&position, policy, &mut enemy_eyes, &order, &mut generator),
        };
        last = chosen.point();
        if let Some(point) = last {
            first_plays.entry(point).or_insert(position.to_move);
        }
        position = position.after(chosen).expect("an allowed move is legal").0;
        passes = if chosen == Move::Pass { passes + 1 } else { 0 };
        moves += 1;
    }
    NaivePlayout { end: position, moves, first_plays }
}

/// Draws a move under `Uniform` or `Liberty`, and stores the mover's eyes in `enemy_eyes` for the next turn.
fn choose_evenly(
    position: &NaivePosition,
    policy: Policy,
    enemy_eyes: &mut Vec<Point>,
    order: &[Point],
    generator: &mut Generator,
) -> Move {
    let empty = || order.iter().copied().filter(|&point| position.stone(point).is_none());
    let eyes: Vec<_> = empty().filter(|&point| position.is_eye(point, position.to_move)).collect();
    let (left_out, mut candidates): (Vec<_>, Vec<_>) = empty().partition(|point| {
        position.ko == Some(*point)
            || (policy == Policy::Uniform && eyes.contains(point))
            || (enemy_eyes.contains(point) && has_other_liberty_nearby(position, *point))
    });
    for point in left_out {
        assert!(!allows(policy, position, point), "{point} is allowed in {position:?}");
    }
    *enemy_eyes = eyes;
    while !candidates.is_empty() {
        let point = candidates.remove(generator.below(candidates.len() as u32) as usize);
        if allows(policy, position, point) {
            return Move::Play(point);
        }
    }
    Move::Pass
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
