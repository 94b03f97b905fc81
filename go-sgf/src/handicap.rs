//! Where handicap stones stand, and how many a record has.

use go_core::{Board, Color, Move, Point, PointSet, Size};

/// GTP's fixed points for a handicap of `stones`, which Tygem and WBaduk share. `None` if a board of `size`
/// has none for that many.
pub fn fixed_handicap(size: Size, stones: usize) -> Option<PointSet> {
    let side = size.get();
    let most = match side {
        ..7 => 0,
        _ if side == 7 || side.is_multiple_of(2) => 4,
        _ => 9,
    };
    if !(2..=most).contains(&stones) {
        return None;
    }
    let near = if side < 13 { 2 } else { 3 };
    let lines = [near, side / 2, side - 1 - near];
    // The least handicap that has each star point. The centre is taken by the odd ones from 5.
    let centre = if stones % 2 == 1 { 5 } else { usize::MAX };
    let least_from_bottom = [[2, 8, 4], [6, centre, 6], [3, 8, 2]];
    let taken = (0..9).filter(|star| least_from_bottom[star / 3][star % 3] <= stones);
    let points = taken.filter_map(|star| Point::new(lines[star % 3], lines[star / 3]));
    Some(PointSet::from_points(size, points))
}

/// The number of handicap stones, which is 0 or at least 2.
///
/// `declared` is `HA`, or 0. `board` and `to_move` are the position before the first of `moves`.
pub(crate) fn count(
    declared: usize,
    board: &Board,
    to_move: Color,
    moves: impl Iterator<Item = (Color, Option<Move>)> + Clone,
) -> usize {
    let [black, white] = Color::BOTH.map(|color| board.stones(color));
    let is_stone = |play: Option<Move>| matches!(play, Some(Move::Play(_)));
    let is_black_stone = |&(color, play): &(Color, _)| color == Color::Black && is_stone(play);
    let moves = moves.take(2 * board.size().area());

    let are_apart = (black.neighbors() & black).is_empty();

    let stones = if declared >= 2 {
        if white.is_empty() && black.len() >= declared {
            // More stones than `HA` says are a slip in `HA`, unless they make a position.
            if are_apart { black.len() } else { declared }
        } else {
            // KGS writes the stones as moves, and some programs let White pass between them.
            let opening =
                moves.take_while(|&(color, play)| color == Color::Black || !is_stone(play));
            declared.min(black.len() + opening.filter(is_black_stone).count())
        }
    } else if !white.is_empty() {
        0
    } else if !black.is_empty() {
        // A problem's stones touch each other, or leave Black to move.
        if to_move == Color::White && are_apart { black.len() } else { 0 }
    } else {
        // A run of black moves and then a run of white ones sets up a position.
        let run = moves.clone().take_while(is_black_stone).count();
        let replies = moves.skip(run).take(2).filter(|&(color, _)| color == Color::White);
        if replies.count() < 2 { run } else { 0 }
    };
    if stones >= 2 { stones } else { 0 }
}
