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
    let (ownership, mut groups) = (board.ownership(), [Vec::new(), Vec::new()]);
    let mut unseen = PointSet::full(size);
    while let Some(first) = unseen.iter().next() {
        check_point(position, &naive, first);
        let (region, owner) =
            (PointSet::from_points(size, naive.region(first)), naive.owner(first));
        let sign = naive.stone(first).map_or(0, |color| if color == Color::Black { -1 } else { 1 });
        let label = sign * LabelGrid::index(size, first) as i16;
        let expected = (label, board.liberties(first).len(), owner);
        for point in region {
            let found = (labels.label(point), labels.liberty_count(point), ownership.owner(point));
            assert_eq!(found, expected, "label, liberties and owner of {point}");
        }
        if let Some(color) = naive.stone(first) {
            groups[color.index()].push(region);
        }
        unseen -= region;
    }
    for color in Color::BOTH {
        assert_eq!(board.eyes(color), naive.points_where(|point| naive.is_eye(point, color)));
        assert_eq!(board.groups(color).collect::<Vec<_>>(), groups[color.index()]);
    }
    let legal = naive.points_where(|point| naive.after(Move::Play(point)).is_ok());
    assert_eq!(position.legal_points(), legal);
}
