//! Arbitrary moves, played on `go-core` and on the oracle side by side.

use go_core::{Color, Game, KoRule, LabelGrid, Move, Point, PointSet, Position, Ruleset, Size};

use crate::{NaiveGame, NaivePosition};

/// Up to this size, where repetitions are common, all legal points are compared after every action.
/// That would be slow on larger boards, which have them compared at the end.
const MAX_SIDE_CHECKED_ALWAYS: usize = 4;

/// The size that a fuzzer's byte picks for a game of `actions` actions: at most `2 + actions / 8`.
///
/// The oracle takes far longer to check a large board, and a few stones on one show nothing new.
pub fn size_for_fuzzing(byte: u8, actions: usize) -> Size {
    Size::all().nth((usize::from(byte) % Size::all().count()).min(actions / 8)).expect("in range")
}

/// Runs [`check_game`] from an empty board under the default rules, and returns the last position.
pub fn check_actions(size: Size, actions: &[[u8; 2]]) -> Position {
    *check_game(Position::new(size), Ruleset::default(), actions).position()
}

/// Reads each pair of bytes as a move, legal or not, an undo, or a change of turn, and returns the game
/// that they make. It panics unless `go-core` and the oracle agree after each, and on the final count.
pub fn check_game(start: Position, rules: Ruleset, actions: &[[u8; 2]]) -> Game {
    let size = start.size();
    let mut game = Game::from_position(start).with_rules(rules);
    let mut naive = NaiveGame::new(&start, rules);
    for &[first, second] in actions {
        // The top bits of the first byte say what to do, and the rest of both say where.
        let (kind, place) = (first >> 4, usize::from(first & 15) << 8 | usize::from(second));
        let lines = if kind == 15 { Size::MAX.get() } else { size.get() };
        let point = Point::new(place % lines, place / lines % lines).expect("within 19x19");
        let (to_move, stone) = (game.position().to_move(), Move::Play(point));
        let mut play = |color, next| {
            let expected = naive.play(color, next, rules.ko);
            assert_eq!(game.play(color, next), expected, "{color} {next}");
        };
        match kind {
            10 if second < 64 => {
                game.set_to_move(!to_move);
                naive.set_to_move(!to_move);
            }
            11 => assert_eq!(
                game.play_allowing_repetition(to_move, stone),
                naive.play(to_move, stone, KoRule::Simple)
            ),
            12 => play(!to_move, stone),
            13 => play(to_move, Move::Pass),
            14 => assert_eq!(game.undo(), naive.undo()),
            _ => play(to_move, stone),
        }
        assert_eq!(&NaivePosition::new(game.position()), naive.position());
        check_point(game.position(), naive.position(), point);
        if size.get() <= MAX_SIDE_CHECKED_ALWAYS {
            check_legal_points_and_prisoners(&game, &naive);
        }
    }
    check_legal_points_and_prisoners(&game, &naive);
    assert_eq!(Vec::from_iter(game.positions().map(NaivePosition::new)), naive.positions);
    check_position(game.position());
    // Any points will do as dead stones and seki, so two earlier boards supply them.
    let earlier = |moves: usize, color| naive.positions[moves / 2].board().stones(color);
    let moves = game.move_count();
    check_counts(&game, &naive, earlier(moves, Color::Black), earlier(moves / 2, Color::White));
    check_counts(&game, &naive, earlier(moves, Color::White), !earlier(moves, Color::Black));
    game
}

fn check_legal_points_and_prisoners(game: &Game, naive: &NaiveGame) {
    for color in Color::BOTH {
        assert_eq!(game.legal_points(color), naive.legal_points(color), "legal for {color}");
        assert_eq!(game.captures(color), naive.captures(color), "prisoners of {color}");
    }
}

fn check_counts(game: &Game, naive: &NaiveGame, dead: PointSet, seki: PointSet) {
    assert_eq!(game.area_balance(dead), naive.position().without(dead).balance());
    assert_eq!(game.territory_balance(dead, seki), naive.territory_balance(dead, seki));
    let [black, white] = Color::BOTH.map(|color| naive.stones_placed(color) as i32);
    assert_eq!(game.stone_surplus(), black - white);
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
