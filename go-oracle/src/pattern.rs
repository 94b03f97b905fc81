//! One move of the `Pattern` policy, written directly from the docs of `go_core::Policy::Pattern`.

use go_core::{Color, Generator, Move, Point, shapes};

use crate::NaivePosition;

/// The `Pattern` policy's move after `last`. Points are counted in `order`.
pub fn pattern_move(
    position: &NaivePosition,
    last: Option<Point>,
    order: &[Point],
    generator: &mut Generator,
) -> Move {
    let is_candidate = |&point: &Point| {
        position.stone(point).is_none()
            && !position.is_eye(point, position.to_move)
            && (position.neighbors(point).any(|next| position.stone(next).is_none())
                || position.after(Move::Play(point)).is_ok())
    };
    let mut candidates: Vec<_> = order.iter().copied().filter(is_candidate).collect();
    let mut deferred = Vec::new();
    let local_atari = last.map(|last| atari_around(position, last)).unwrap_or_default();
    let is_capturable =
        |point| position.stone(point) == Some(!position.to_move) && is_in_atari(position, point);
    let tiers: [(u32, &dyn Fn(Point) -> bool); 4] = [
        (75, &|point| position.neighbors(point).any(|stone| local_atari.contains(&stone))),
        (95, &|point| last.is_some_and(|last| is_vital_beside(position, point, last))),
        (95, &|point| last.is_some_and(|last| touch(point, last)) && fits_shape(position, point)),
        (90, &|point| position.neighbors(point).any(is_capturable)),
    ];
    loop {
        let roll = generator.below(100);
        let members = |has: &dyn Fn(Point) -> bool| {
            Vec::from_iter(candidates.iter().copied().filter(|&point| has(point)))
        };
        let urgent = tiers
            .iter()
            .filter(|tier| roll < tier.0)
            .map(|tier| members(tier.1))
            .find(|tier| !tier.is_empty());
        let (tier, may_sacrifice) = match urgent {
            Some(tier) => (tier, false),
            None if !candidates.is_empty() => (candidates.clone(), roll >= 50),
            None => {
                (order.iter().copied().filter(|point| deferred.contains(point)).collect(), true)
            }
        };
        let Some(&point) = tier.get(generator.below(tier.len() as u32) as usize) else {
            return Move::Pass;
        };
        let (after, captured) = position.after(Move::Play(point)).expect("a candidate is legal");
        if !captured.is_empty() || after.has_two_liberties(point) {
            return Move::Play(point);
        }
        match is_sacrifice(&after, point) {
            true if may_sacrifice => return Move::Play(point),
            true => deferred.push(point),
            false => {}
        }
        candidates.retain(|&other| other != point);
    }
}

/// Whether a move of the side to move on the empty `point` fits one of `go-core`'s pictures.
pub fn fits_shape(position: &NaivePosition, point: Point) -> bool {
    let fits = |picture: &[&str; 3], x: Color, (flip, across, up): (bool, isize, isize)| {
        let rows = picture.iter().zip(-1..);
        let mut marks = rows
            .flat_map(|(row, dy)| row.split(' ').zip(-1..).map(move |(mark, dx)| (mark, dx, dy)));
        marks.all(|(mark, dx, dy): (_, isize, isize)| {
            let (dx, dy) = if flip { (dy, dx) } else { (dx, dy) };
            let place = point
                .column()
                .checked_add_signed(across * dx)
                .zip(point.row().checked_add_signed(up * dy));
            let place = place.and_then(|(column, row)| Point::new(column, row));
            let cell = place
                .filter(|&place| position.size.contains(place))
                .map(|place| position.stone(place));
            match mark {
                "X" => cell == Some(Some(x)),
                "O" => cell == Some(Some(!x)),
                "x" => cell != Some(Some(x)),
                "o" => cell != Some(Some(!x)),
                "." | "*" => cell == Some(None),
                "+" => cell == Some(None) && x == position.to_move,
                "#" => cell.is_none(),
                "?" => true,
                _ => panic!("{mark} is no mark"),
            }
        })
    };
    let symmetries =
        || (0..8).map(|symmetry| (symmetry >= 4, symmetry % 2 * 2 - 1, symmetry / 2 % 2 * 2 - 1));
    shapes::PICTURES.iter().any(|picture| {
        Color::BOTH.iter().any(|&x| symmetries().any(|symmetry| fits(picture, x, symmetry)))
    })
}

fn is_in_atari(position: &NaivePosition, point: Point) -> bool {
    position.stone(point).is_some() && !position.has_two_liberties(point)
}

/// Whether two points are adjacent, diagonals included.
fn touch(one: Point, other: Point) -> bool {
    one.row().abs_diff(other.row()) <= 1 && one.column().abs_diff(other.column()) <= 1
}

fn atari_around(position: &NaivePosition, last: Point) -> Vec<Point> {
    let (mut local_atari, mut stack) =
        (Vec::new(), Vec::from_iter(position.neighbors(last).chain([last])));
    while let Some(point) = stack.pop() {
        if !local_atari.contains(&point) && is_in_atari(position, point) {
            local_atari.push(point);
            stack.extend(position.neighbors(point));
        }
    }
    local_atari
}

fn is_vital_beside(position: &NaivePosition, point: Point, last: Point) -> bool {
    let empty_beside =
        |point| position.neighbors(point).filter(|&next| position.stone(next).is_none());
    empty_beside(last).any(|next| next == point || empty_beside(next).any(|next| next == point))
        && empty_beside(point).count() >= 2
        && position.region(point).count() == 1 + empty_beside(point).count()
}

/// Whether the self-atari that has just been made on `point` is a sacrifice.
fn is_sacrifice(after: &NaivePosition, point: Point) -> bool {
    let group: Vec<_> = after.region(point).collect();
    let are_joined = |one: Point, other: Point| after.neighbors(one).any(|next| next == other);
    let is_vital = |&vital: &Point| {
        let far: Vec<_> =
            group.iter().filter(|&&stone| stone != vital && !are_joined(stone, vital)).collect();
        let links = |stone| {
            group.iter().filter(|&&link| are_joined(link, stone) && are_joined(link, vital)).count()
        };
        far.is_empty() || (far.len() == 1 && links(*far[0]) == 2)
    };
    let mut around = group.iter().flat_map(|&stone| after.neighbors(stone));
    group.len() <= 2
        || (group.len() <= 6
            && group.iter().any(is_vital)
            && around
                .all(|next| after.stone(next) != Some(after.to_move) || is_in_atari(after, next)))
}
