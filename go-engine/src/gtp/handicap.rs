//! Where handicap stones go, and how many a game has.

use go_core::{Color, Game, Move, Point, PointSet, Size};
pub use go_sgf::fixed_handicap as fixed;

use crate::evaluate::priors::line_of;

/// What a controller has said of a game's handicap.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Handicap {
    /// Nothing. gtp2ogs then sends the stones as Black's first moves.
    #[default]
    Unstated,
    /// `set_free_handicap`, which Sabaki also sends for the black stones of a problem.
    Listed(usize),
    /// The engine's own stones, or a record's.
    Certain(usize),
}

impl Handicap {
    /// Black stones that two white ones follow in a row are a position being set up, and no handicap. So
    /// are black moves that touch each other, until White answers them.
    pub(super) fn stones(self, game: &Game) -> usize {
        let stone_of =
            |side| move |&(color, play): &(Color, Move)| color == side && play != Move::Pass;
        let run = game.moves().take_while(stone_of(Color::Black)).count();
        let is_set_up = game.moves().skip(run).take(2).filter(stone_of(Color::White)).count() == 2;
        let black = game.board().stones(Color::Black);
        let is_wall = run == game.move_count() && !(black.neighbors() & black).is_empty();
        match self {
            Self::Certain(stones) => stones,
            Self::Listed(stones) if !is_set_up => stones,
            Self::Unstated if is_wall => 0,
            Self::Unstated if !is_set_up && *game.start() == *Game::new(game.size()).position() => {
                run
            }
            _ => 0,
        }
    }
}

/// The most stones that GTP gives a fixed place on a board of `size`.
pub(crate) fn most_fixed(size: Size) -> usize {
    (2..=9).rfind(|&stones| fixed(size, stones).is_some()).unwrap_or(0)
}

/// The fixed places as far as they go, and then each stone where it has most room. `stones` is less than
/// the board's area.
pub(crate) fn free(size: Size, stones: usize) -> PointSet {
    let mut placed = fixed(size, stones.min(most_fixed(size))).unwrap_or(PointSet::empty(size));
    while placed.len() < stones {
        let room = |point: &Point| {
            let (column, row) = (point.column(), point.row());
            // Squared distances to the edge and to each stone: the third line equals a gap of three.
            let line = line_of(*point, size.get());
            let gap = |stone: Point| {
                column.abs_diff(stone.column()).pow(2) + row.abs_diff(stone.row()).pow(2)
            };
            placed.iter().map(gap).fold(line * line, usize::min)
        };
        placed.insert((!placed).iter().max_by_key(room).expect("a point is empty"));
    }
    placed
}
