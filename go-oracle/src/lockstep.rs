//! Arbitrary moves, played on `go-core` and on the oracle side by side.

use go_core::{Color, Game, IllegalMove, LabelGrid, Move, Point, PointSet, Position, Size};

use crate::NaivePosition;

/// Reads each pair of bytes as a move, legal or not, or as an undo. After each, panics unless
/// `go-core` and the oracle agree on all that can be asked. Returns the last position.
pub fn check_actions(size: Size, actions: &[[u8; 2]]) -> Position {
    let mut game = Game::new(size);
    let mut history = vec![NaivePosition::new(game.position())];
    for &[first, second] in actions {
        // The top bits of the first byte say what to do, and the rest of both say where.
        let (kind, place) = (first >> 4, usize::from(first & 15) << 8 | usize::from(second));
        let lines = if kind == 15 { Size::MAX.get() } else { size.get() };
        let point = Point::new(place % lines, place / lines % lines).expect("within 19x19");
        let to_move = game.position().to_move();
        match kind {
            11 => play(&mut game, &mut history, to_move, point.into(), false),
            12 => play(&mut game, &mut history, !to_move, point.into(), true),
            13 => play(&mut game, &mut history, to_move, Move::Pass, true),
            14 => {
                assert_eq!(game.undo().is_some(), history.len() > 1);
                history.truncate(game.move_count() + 1);
            }
            _ => play(&mut game, &mut history, to_move, point.into(), true),
        }
        let naive = history.last().expect("the start stays");
        assert_eq!(&NaivePosition::new(game.position()), naive);
        check_point(game.position(), naive, point);
    }
    check_position(game.position());
    *game.position()
}

fn play(
    game: &mut Game,
    history: &mut Vec<NaivePosition>,
    color: Color,
    next: Move,
    superko: bool,
) {
    let mut before = history.last().expect("the start stays").clone();
    if color != before.to_move {
        (before.to_move, before.ko) = (color, None);
    }
    let expected = before.after(next).and_then(|(after, captured)| {
        let repeats = next != Move::Pass && history.iter().any(|past| past.cells == after.cells);
        if superko && repeats {
            return Err(IllegalMove::Superko);
        }
        history.push(after);
        Ok(PointSet::from_points(game.size(), captured))
    });
    let prisoners = game.captures(color) + expected.map_or(0, |captured| captured.len());
    let played =
        if superko { game.play(color, next) } else { game.play_allowing_repetition(color, next) };
    assert_eq!(played, expected, "{color} {next} in {before:?}");
    assert_eq!(game.captures(color), prisoners);
}

fn check_point(position: &Position, naive: &NaivePosition, point: Point) {
    let (board, size) = (position.board(), position.size());
    let (group, liberties) = if size.contains(point) && naive.stone(point).is_some() {
        (naive.region(point).collect(), naive.liberties(point).collect())
    } else {
        (Vec::new(), Vec::new())
    };
    assert_eq!(board.group(point), PointSet::from_points(size, group));
    assert_eq!(board.liberties(point), PointSet::from_points(size, liberties));
}

/// Panics unless `go-core` and the oracle agree on the groups, labels, eyes, legal moves and score.
pub fn check_position(position: &Position) {
    let (naive, board, size) = (NaivePosition::new(position), position.board(), position.size());
    let labels = LabelGrid::new(board);
    for point in size.points() {
        check_point(position, &naive, point);
        let least = board.group(point).iter().map(|stone| LabelGrid::index(size, stone)).min();
        let sign = if naive.stone(point) == Some(Color::Black) { -1 } else { 1 };
        assert_eq!(labels.label(point), sign * least.unwrap_or(0) as i16, "label of {point}");
        assert_eq!(labels.liberty_count(point), board.liberties(point).len());
        assert_eq!(board.ownership().owner(point), naive.owner(point), "owner of {point}");
    }
    for color in Color::BOTH {
        assert_eq!(board.eyes(color), naive.points_where(|point| naive.is_eye(point, color)));
        let leads_group = |&point: &Point| naive.region(point).all(|stone| stone >= point);
        let leaders = board.stones(color).iter().filter(leads_group);
        assert!(board.groups(color).eq(leaders.map(|point| board.group(point))));
    }
    let legal = naive.points_where(|point| naive.after(Move::Play(point)).is_ok());
    assert_eq!(position.legal_points(), legal);
    assert_eq!(board.ownership().balance(), naive.balance());
}
