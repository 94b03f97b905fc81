//! Fills the neutral points (dame) as players do before they count territory, with the defensive
//! moves inside their own territory that this forces.

use std::cmp::Reverse;

use go_core::{Board, Color, Point, PointSet};

use crate::endgame::eyes::Groups;
use crate::endgame::map::OwnershipMap;
use crate::endgame::ownership::neutral_points;
use crate::endgame::threats::Reader;

/// A stone on a neutral point may force an answer that forces one in turn, up to this many.
const MAX_ANSWERS: usize = 4;

/// The board without its dead stones, once all is filled that can be. `first` starts.
pub(super) fn fill(board: &Board, cleared: &Board, map: &OwnershipMap, first: Color) -> Board {
    let mut now = Filling { board: *board, dead: cleared.empty_points() - board.empty_points() };
    for color in [first, !first] {
        // Stones that were left in atari, as in an open ko, must be saved too.
        for group in cleared.groups(color) {
            let liberties = group.neighbors() & now.board.empty_points();
            let threat = (liberties.len() == 1).then(|| now.threat(color, group)).flatten();
            if let Some((_, after)) = threat.and_then(|threat| now.defend(color, group, threat)) {
                now = after;
            }
        }
    }
    let unsealed = Color::BOTH.map(|color| unsealed(cleared, map, color));
    let (mut mover, mut passes) = (first, 0);
    while passes < 2 {
        (now, mover, passes) = match now.best_exchange(mover, map, &unsealed) {
            Some(exchange) => (exchange.after, exchange.next, 0),
            None => (now, !mover, passes + 1),
        };
    }
    now.cleared()
}

/// The points that are neutral only because `color` has left a gap in its border.
pub(super) fn unsealed(cleared: &Board, map: &OwnershipMap, color: Color) -> PointSet {
    (neutral_points(cleared) & map.likely(color)) - cleared.stones(!color).neighbors()
}

#[derive(Clone, Copy)]
struct Filling {
    /// Dead stones stay on the board, because they may take part in a threat.
    board: Board,
    dead: PointSet,
}

/// A stone on a neutral point, and the answers that it forces.
struct Exchange {
    point: Point,
    after: Filling,
    next: Color,
    /// The points of territory that the opponent fills, less those that the mover does.
    gain: i32,
}

impl Filling {
    fn cleared(&self) -> Board {
        let mut cleared = self.board;
        cleared.remove(self.dead);
        cleared
    }

    /// A move that gains comes first, then one that takes such a move from the opponent, then a
    /// connection, and then the point that is deepest in the opponent's sphere.
    fn best_exchange(
        &self,
        mover: Color,
        map: &OwnershipMap,
        unsealed: &[PointSet; 2],
    ) -> Option<Exchange> {
        let cleared = self.cleared();
        let [own, other] = [mover, !mover].map(|color| Groups::enclosed(&cleared, color));
        // The liberties between groups without two eyes are what keeps a seki alive.
        let outside = (own.two_eyed | other.two_eyed).neighbors().fill(neutral_points(&cleared));
        // Nobody walks through a gap into unsealed territory. Its owner plays there only to block.
        let [home, abroad] = [mover, !mover].map(|color| unsealed[color.index()]);
        let blocks = home & cleared.stones(!mover).neighbors();
        let reachable = (cleared.stones(mover).neighbors() - home - abroad) | blocks;
        let mut points = Vec::from_iter(outside & reachable & self.board.empty_points());
        points.sort_by(|&a, &b| map.get(mover, a).total_cmp(&map.get(mover, b)));

        let connections = own.eye_poor.neighbors() & own.two_eyed.neighbors();
        let exchanges = points.into_iter().filter_map(|point| self.exchange(mover, point));
        exchanges.filter(|exchange| exchange.gain >= 0).min_by_key(|exchange| {
            let averted = self.exchange(!mover, exchange.point).map_or(0, |other| other.gain);
            Reverse((exchange.gain, averted, connections.contains(exchange.point)))
        })
    }

    /// What follows if `mover` fills `point`. It is `None` if either side would lose living stones.
    fn exchange(&self, mover: Color, point: Point) -> Option<Exchange> {
        let (mut after, mut near) = (self.after(mover, point)?, self.around(point));
        if after.threat(mover, after.board.group(point)).is_some()
            || after.threat(mover, near).is_some() && self.threat(mover, near).is_none()
        {
            return None;
        }
        let (mut next, mut gain) = (!mover, 0);
        for _ in 0..=MAX_ANSWERS {
            let Some(threat) = after.threat(next, near) else {
                return Some(Exchange { point, after, next, gain });
            };
            let (answer, defended) = after.defend(next, near, threat)?;
            if !neutral_points(&after.cleared()).contains(answer) {
                gain += if next == mover { -1 } else { 1 };
            }
            (after, next, near) = (defended, !next, near | self.around(answer));
        }
        None
    }

    /// A move that ends `threat` and all others to the groups `near`. A neutral point is best, since
    /// it is free, and then a move that will also serve once more is filled.
    fn defend(&self, defender: Color, near: PointSet, threat: Point) -> Option<(Point, Self)> {
        let (empty, neutral) = (self.board.empty_points(), neutral_points(&self.cleared()));
        let groups = near.fill(self.board.stones(defender));
        let enemies = groups.neighbors().fill(self.board.stones(!defender));
        let liberties =
            groups.components().chain(enemies.components()).map(|g| g.neighbors() & empty);
        let moves = (liberties.filter(|liberties| liberties.len() <= 3))
            .fold(self.around(threat) & empty, |moves, liberties| moves | liberties);
        let answers = moves.iter().filter_map(|point| {
            let after = self.after(defender, point)?;
            let focus = near | after.board.group(point);
            after.threat(defender, focus).is_none().then_some((point, after))
        });
        answers.min_by_key(|(point, after)| {
            (!neutral.contains(*point), after.weak_groups(defender, groups, neutral))
        })
    }

    /// How many groups around `groups` could be attacked if the opponent had the `neutral` points.
    fn weak_groups(&self, defender: Color, groups: PointSet, neutral: PointSet) -> usize {
        let fill = |now: Self, point| now.after(!defender, point).unwrap_or(now);
        let filled = neutral.iter().fold(*self, fill);
        let near = (groups | groups.neighbors().neighbors()).fill(filled.board.stones(defender));
        near.components().filter(|&group| filled.threat(defender, group).is_some()).count()
    }

    /// The board after a stone, unless that is illegal, captures living stones or joins dead ones.
    fn after(&self, color: Color, point: Point) -> Option<Self> {
        let mut board = self.board;
        let captured = board.place(color, point).ok()?;
        let harms = (captured - self.dead) | (board.group(point) & self.dead);
        harms.is_empty().then_some(Self { board, dead: self.dead - captured })
    }

    /// A move that starts to capture living stones of `defender`'s, on a group in `focus`.
    fn threat(&self, defender: Color, focus: PointSet) -> Option<Point> {
        let cleared = self.cleared();
        // Stones inside an enemy's dead group can be captured without harm.
        let outside = cleared.stones(!defender).fill(!cleared.stones(defender));
        let targets = outside.neighbors().fill(cleared.stones(defender));
        Reader::threat(&self.board, !defender, targets, focus)
    }

    /// The points within two steps of `point`.
    fn around(&self, point: Point) -> PointSet {
        let beside = PointSet::from_points(self.board.size(), [point]).neighbors();
        beside | beside.neighbors()
    }
}
