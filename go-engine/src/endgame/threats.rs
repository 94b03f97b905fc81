//! Reads whether one side can capture any of the other's border stones, by a short run of ataris.

use go_core::{Board, Color, Point, PointSet, Position};

/// The most moves that the attacker makes before it captures.
const MAX_ATTACKS: u32 = 7;

/// A reading gives up after this many moves, and finds no threat.
const MOVE_BUDGET: u32 = 3000;

pub(super) struct Reader {
    attacker: Color,
    /// The stones to be captured.
    targets: PointSet,
    moves_left: u32,
}

/// How much longer an attack may go on.
#[derive(Clone, Copy)]
struct Reach {
    attacks: u32,
    /// Whether one move may still leave two liberties, where all others must be ataris.
    has_quiet_move: bool,
}

impl Reader {
    /// A move with which `attacker` forces the capture of one of `targets`. It starts on a group that
    /// has a stone in `focus`.
    pub(super) fn threat(
        board: &Board,
        attacker: Color,
        targets: PointSet,
        focus: PointSet,
    ) -> Option<Point> {
        let mut reader = Self { attacker, targets, moves_left: MOVE_BUDGET };
        let position = Position::from_board(*board, attacker);
        // Short attacks come first, since they show best where the weakness is.
        [(1, false), (MAX_ATTACKS, false), (MAX_ATTACKS, true)].into_iter().find_map(
            |(attacks, has_quiet_move)| {
                reader.attack(&position, focus, Reach { attacks, has_quiet_move })
            },
        )
    }

    fn attack(&mut self, position: &Position, focus: PointSet, reach: Reach) -> Option<Point> {
        let board = position.board();
        let nearby = focus.fill(board.stones(!self.attacker));
        let hunted = self.targets.fill(nearby);
        let most = if reach.attacks == 0 { 1 } else { 2 + usize::from(reach.has_quiet_move) };
        for count in 1..=most {
            for group in hunted.components() {
                let liberties = group.neighbors() & board.empty_points();
                if liberties.len() != count {
                    continue;
                }
                for point in liberties {
                    self.moves_left = self.moves_left.checked_sub(1)?;
                    let Ok(after) = position.after(point) else { continue };
                    let works = if count == 1 {
                        !is_snapback(after.board(), point)
                    } else {
                        let has_quiet_move = reach.has_quiet_move && count == 2;
                        let reach = Reach { attacks: reach.attacks - 1, has_quiet_move };
                        !self.has_defence(&after, group, point, reach)
                    };
                    if works {
                        return Some(point);
                    }
                }
            }
        }
        None
    }

    /// Whether the defender saves everything after an attack on `group` at `last`.
    fn has_defence(
        &mut self,
        position: &Position,
        group: PointSet,
        last: Point,
        reach: Reach,
    ) -> bool {
        let board = position.board();
        let only = |point| PointSet::from_points(board.size(), [point]);
        let focus = group | only(last).neighbors();
        let moves = defences(board, !self.attacker, group, last);
        // Capturing the last stone is the commonest refutation.
        let first = moves & board.liberties(last);
        first.iter().chain(moves - first).any(|point| {
            position.after(point).is_ok_and(|after| {
                let around = after.board().group(point).neighbors() | only(point);
                self.attack(&after, focus | around, reach).is_none()
            })
        })
    }
}

/// The moves that might save `group` after an attack at `last`: extensions, and attacks on neighbours
/// that have no more liberties than it has.
fn defences(board: &Board, defender: Color, group: PointSet, last: Point) -> PointSet {
    let empty = board.empty_points();
    let mut moves = group.neighbors() & empty;
    let count = moves.len();
    if count > 1 {
        moves |= moves.neighbors() & empty;
    }
    // A neighbour of the last stone may be in atari too, and one capture may save both.
    let near = group | PointSet::from_points(board.size(), [last]);
    for enemy in near.neighbors().fill(board.stones(!defender)).components() {
        let liberties = enemy.neighbors() & empty;
        if liberties.len() <= count {
            moves |= liberties;
        }
    }
    moves
}

/// Whether the stone that just captured on `point` can be taken at once, with others.
fn is_snapback(board: &Board, point: Point) -> bool {
    board.liberties(point).len() == 1 && board.group(point).len() > 1
}
