//! Finds the dead stones: first from an estimate of ownership, and then by search where that errs.

use std::time::Instant;

use go_core::{Board, Color, PointSet};

use crate::endgame::eyes::Groups;
use crate::endgame::life::{Problem, Solver};
use crate::endgame::map::OwnershipMap;
use crate::endgame::sacrifice::is_sound;

/// The board without its dead stones. Searches stop at the `deadline`.
pub(super) fn clear(board: &Board, map: &OwnershipMap, deadline: Option<Instant>) -> Board {
    let mut judge = Judge { board: *board, cleared: *board, map, solver: Solver::new(deadline) };
    let [black, white] = Color::BOTH.map(|color| board.pass_alive(color, false).territory);
    let surely_dead = black | white;
    judge.cleared.remove(surely_dead);
    while let Some(dead) = judge.most_clearly_dead() {
        judge.cleared.remove(dead);
    }
    for color in Color::BOTH {
        for group in (board.stones(color) - surely_dead).components() {
            if (group & judge.cleared.stones(color)).is_empty() {
                judge.revive_if_safe(color, group);
            }
        }
    }
    for color in Color::BOTH {
        let suspects = judge.groups(&judge.cleared, color).eye_poor;
        for group in (suspects & board.stones(color)).components() {
            if !(group & judge.cleared.stones(color)).is_empty() {
                judge.kill_if_lost(color, group);
            }
        }
    }
    judge.cleared
}

struct Judge<'a> {
    board: Board,
    /// The board without the stones that count as dead so far.
    cleared: Board,
    map: &'a OwnershipMap,
    solver: Solver,
}

impl Judge<'_> {
    /// Of the stones that are lost more often than not, those whose removal most improves the fit.
    fn most_clearly_dead(&self) -> Option<PointSet> {
        let mut best = (self.fit(&self.cleared), None);
        for color in Color::BOTH {
            let mortal = self.cleared.stones(color) - self.board.pass_alive(color, false).stones;
            for group in mortal.components() {
                // Groups that no enemy stone separates usually live or die together.
                let cluster = group.fill(!self.cleared.stones(!color)) & mortal;
                for suspect in [group, cluster] {
                    if self.map.sum(color, suspect) < 0.0 && self.can_approach(suspect, !color) {
                        let mut without = self.cleared;
                        without.remove(suspect);
                        let fit = self.fit(&without);
                        best = if fit > best.0 { (fit, Some(suspect)) } else { best };
                    }
                }
            }
        }
        best.1
    }

    /// How well the count of `board` agrees with the estimate.
    fn fit(&self, board: &Board) -> f64 {
        let areas = board.ownership();
        let ownership_of = |point| areas.owner(point).map(|color| self.map.get(color, point));
        board.size().points().filter_map(ownership_of).sum()
    }

    /// Playouts may break a seki, and would then call one side of it dead.
    fn can_approach(&self, stones: PointSet, attacker: Color) -> bool {
        stones.neighbors().iter().any(|point| is_sound(&self.cleared, attacker, point))
    }

    /// Puts back a group that cannot be captured even if the attacker moves first. While a seki's
    /// outside liberties are open, playouts attack the stones inside it, and so destroy it.
    fn revive_if_safe(&mut self, color: Color, group: PointSet) {
        // The search is far smaller with the outside liberties filled, so that comes first. They
        // can only matter in a race with enemy stones.
        for fillable in [PointSet::full(group.size()), !group.neighbors()] {
            let Some(problem) = self.problem(color, group, fillable) else { return };
            let Some(is_captured) = self.solver.is_captured(&problem, !color) else { return };
            if !is_captured {
                self.cleared = self.with(color, group);
            }
            if !is_captured || (problem.arena & self.board.stones(!color)).is_empty() {
                return;
            }
        }
    }

    /// Takes off a group that is captured even if it moves first. Playouts miss a kill that needs a
    /// large sacrifice, such as bent four in the corner.
    fn kill_if_lost(&mut self, color: Color, group: PointSet) {
        let outside = self.map.likely(!color) - self.cleared.stones(color).neighbors();
        let Some(problem) = self.problem(color, group, outside) else { return };
        // Taking off a stone on the border would open its neighbours' territory.
        let opened = group.fill(group | self.cleared.empty_points()).neighbors();
        let is_on_border = !((opened & self.cleared.stones(color)) - problem.arena).is_empty();
        if !is_on_border && self.solver.is_captured(&problem, color) == Some(true) {
            self.cleared.remove(group);
        }
    }

    /// The life and death of `group`, if it is cut off from its side's living groups. The attacker
    /// gets a stone on each point of `fillable` that its own living groups can reach.
    fn problem(&self, defender: Color, group: PointSet, fillable: PointSet) -> Option<Problem> {
        let [attackers, defenders] = [!defender, defender].map(|color| self.board.stones(color));
        let standing = self.with(defender, group.fill(!self.cleared.stones(!defender)) & defenders);
        let wall =
            self.groups(&standing, !defender).two_eyed.fill(!defenders & (fillable | attackers));
        let home = self.groups(&self.cleared, defender).two_eyed.fill(!attackers);
        if !(home & group).is_empty() {
            return None;
        }
        let inside = group.fill(!wall - home);
        // In a capturing race, outside liberties cancel in pairs. For each of the defender's that the
        // wall has filled, one of the attacker's is filled too.
        let empty = self.board.empty_points();
        let filled = (group.neighbors() & wall & empty).len();
        let open = ((inside & attackers).neighbors() & home & empty).iter().skip(filled);
        let arena = inside | PointSet::from_points(group.size(), open);
        let mut stones = [attackers | wall; 2];
        stones[defender.index()] = defenders | (home - arena - wall);
        if (group.neighbors() - attackers - wall - group).is_empty() {
            return None;
        }
        let around = group.fill(!attackers - wall).neighbors();
        let largest = around.fill(attackers).components().max_by_key(PointSet::len);
        let captor =
            largest.and_then(|stones| stones.iter().next()).filter(|_| (around & wall).is_empty());
        Some(Problem { arena, stones, defender, target: group.iter().next()?, captor })
    }

    fn groups(&self, cleared: &Board, color: Color) -> Groups {
        Groups::new(cleared, color, self.map.likely(color))
    }

    /// The cleared board with some of `color`'s stones put back.
    fn with(&self, color: Color, stones: PointSet) -> Board {
        let mut board = self.board;
        board.remove(self.cleared.empty_points() - (stones & self.board.stones(color)));
        board
    }
}

#[cfg(test)]
mod tests {
    use go_core::{Generator, Position, Size};

    use super::*;

    #[test]
    fn pass_alive_areas_are_exact_whatever_the_estimate_says() {
        let mut checked = [0; 2];
        for seed in 0..90 {
            let (mut random, mut position) =
                (Generator::new(seed, 0), Position::new(Size::new(6).unwrap()));
            for _ in 0..40 + random.below(20) {
                let points = position.legal_points() - position.board().eyes(position.to_move());
                let Some(point) = random.choose(points) else { break };
                position.play(point).unwrap();
            }
            let board = position.board();
            if board.empty_points().len() > 9 {
                continue; // Searching an open board takes long.
            }
            let map = OwnershipMap::new(board, |_| [-1.0, 0.0, 1.0][seed as usize % 3]);
            let cleared = clear(board, &map, None);
            for color in Color::BOTH {
                let safe = board.pass_alive(color, false);
                assert_eq!(cleared.stones(color) & safe.stones, safe.stones, "{board}");
                assert!((cleared.stones(!color) & safe.territory).is_empty(), "{board}");
                checked[0] += safe.stones.len();
                checked[1] += (board.stones(!color) & safe.territory).len();
            }
        }
        assert!(checked.iter().all(|&stones| stones > 20), "{checked:?}");
    }
}
