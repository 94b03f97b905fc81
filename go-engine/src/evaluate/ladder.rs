//! Reads ladders: chases in which every move is an atari.

use go_core::{Board, Color, Point, PointSet};

/// A ladder that takes more ataris than this to read counts as an escape. One across 19x19 takes about
/// 70, failed branches included.
const MAX_ATARIS: u32 = 100;

/// Whether `group`, which is in atari, is still caught if it extends.
pub(super) fn extension_fails(board: &Board, group: PointSet) -> bool {
    Ladder::of(board, group).is_some_and(|mut ladder| ladder.is_caught_after_extending(board))
}

/// The liberties of `group`, which has two, from which an atari catches it.
pub(super) fn working_ataris(board: &Board, group: PointSet) -> PointSet {
    let works = |&atari: &Point| {
        Ladder::of(board, group).is_some_and(|mut ladder| ladder.is_caught_by(board, atari))
    };
    let liberties = group.neighbors() & board.empty_points();
    PointSet::from_points(board.size(), liberties.iter().filter(works))
}

struct Ladder {
    /// A stone of the group that runs.
    prey: Point,
    color: Color,
    ataris_left: u32,
}

impl Ladder {
    fn of(board: &Board, group: PointSet) -> Option<Self> {
        let prey = group.iter().next()?;
        Some(Self { prey, color: board.stone(prey)?, ataris_left: MAX_ATARIS })
    }

    fn is_caught_by(&mut self, board: &Board, atari: Point) -> bool {
        let Some(left) = self.ataris_left.checked_sub(1) else { return false };
        self.ataris_left = left;
        let mut after = *board;
        after.place(!self.color, atari).is_ok()
            && after.liberties(self.prey).len() == 1
            && self.is_caught_after_extending(&after)
            && !self.can_capture(&after)
    }

    fn is_caught_after_extending(&mut self, board: &Board) -> bool {
        let mut after = *board;
        let way_out = board.liberties(self.prey).iter().next();
        if way_out.is_none_or(|point| after.place(self.color, point).is_err()) {
            return true;
        }
        let liberties = after.liberties(self.prey);
        match liberties.len() {
            1 => true,
            2 => liberties.iter().any(|atari| self.is_caught_by(&after, atari)),
            _ => false,
        }
    }

    /// Whether one of the chasing groups is in atari itself.
    fn can_capture(&self, board: &Board) -> bool {
        let attackers = board.group(self.prey).neighbors() & board.stones(!self.color);
        attackers.iter().any(|stone| board.liberties(stone).len() == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ladder_works_until_a_stone_stands_in_its_way() {
        let mut board: Board = ". . . . . . .
                                . . X . . . .
                                . X O . . . .
                                . X . . . . .
                                . . . . . . .
                                . . . . . . .
                                . . . . . . ."
            .parse()
            .unwrap();
        let point = |name: &str| name.parse::<Point>().unwrap();
        let prey = board.group(point("C5"));
        assert_eq!(working_ataris(&board, prey).to_string(), "D5");
        board.place(Color::Black, point("D5")).unwrap();
        assert!(extension_fails(&board, prey));
        board.place(Color::White, point("E2")).unwrap();
        assert!(!extension_fails(&board, prey));
    }
}
