//! The rules, as diagrams.

use go_core::Color::{Black, White};
use go_core::{Board, Game, IllegalMove, Komi, LabelGrid, Move, Point, Position, SetupError, Size};

fn board(diagram: &str) -> Board {
    diagram.parse().unwrap()
}

fn at(name: &str) -> Point {
    name.parse().unwrap()
}

fn game(diagram: &str) -> Game {
    Game::from_position(Position::from_board(board(diagram), Black))
}

const KO: &str = "
    . X O .
    X O . O
    . X O .
    . . . .";

#[test]
fn one_stone_captures_several_groups() {
    let mut game = game(
        "O . O X
         X O X .
         . X . .
         . . . .",
    );
    assert_eq!(game.play(Black, at("B4")).unwrap().to_string(), "B3 A4 C4");
    assert_eq!((game.captures(Black), game.captures(White)), (3, 0));
    assert_eq!(game.position().ko(), None);
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut game = game(
        "X . O .
         O O O .
         . . . O
         . . O .",
    );
    let before = game.clone();
    for (point, cause) in [
        ("B4", IllegalMove::Suicide),
        ("D1", IllegalMove::Suicide),
        ("A3", IllegalMove::Occupied),
        ("E1", IllegalMove::OffBoard),
        ("A5", IllegalMove::OffBoard),
    ] {
        assert_eq!(game.play(Black, at(point)), Err(cause));
        assert_eq!(game, before);
    }
}

#[test]
fn a_ko_binds_one_side_for_one_move() {
    let mut game = game(KO);
    game.play(Black, at("C3")).unwrap();
    assert_eq!(game.play_allowing_repetition(White, at("B3")), Err(IllegalMove::Ko));
    assert!(game.after(Black, at("B3")).is_ok());
    game.play(White, at("D1")).unwrap();
    game.play(Black, at("A1")).unwrap();
    assert_eq!(game.play(White, at("B3")).unwrap().to_string(), "C3");
}

#[test]
fn a_snapback_is_no_ko() {
    let mut game = game(
        "O . X O .
         X X X O .
         O O O O .
         . . . . .
         . . . . .",
    );
    game.play(Black, at("B5")).unwrap();
    assert_eq!(game.play(White, at("A5")).unwrap().len(), 5);
}

#[test]
fn superko_outlasts_passes() {
    let mut game = game(KO);
    game.play(Black, at("C3")).unwrap();
    game.play(White, Move::Pass).unwrap();
    game.play(Black, Move::Pass).unwrap();
    assert_eq!(game.play(White, at("B3")), Err(IllegalMove::Superko));
    assert_eq!(
        game.position().legal_points() - game.legal_points(White),
        game.board().liberties(at("C3"))
    );
    game.play_allowing_repetition(White, at("B3")).unwrap();
    assert_eq!(game.board(), &board(KO));
}

#[test]
fn one_side_passing_twice_does_not_end_the_game() {
    let mut game = Game::new(Size::NINE);
    game.play(Black, Move::Pass).unwrap();
    game.play(Black, Move::Pass).unwrap();
    assert!(!game.is_over());
}

#[test]
fn a_ko_is_set_up_only_where_there_is_one() {
    let position = Position::from_board(board(KO), Black);
    assert_eq!(position.with_ko(at("C3")).unwrap().after(at("C3")), Err(IllegalMove::Ko));
    for point in ["A1", "B3", "T19"] {
        assert_eq!(position.with_ko(at(point)), Err(SetupError::NoKo(at(point))));
    }
}

#[test]
fn scores_count_stones_and_enclosed_points() {
    let split = board(
        ". X . O .
         X X . O O
         . X X O .
         . . X O O
         . . X O .",
    );
    let score = |komi| split.score(Komi::new(komi).unwrap()).to_string();
    assert_eq!([score(0.0), score(3.0), score(7.5), score(0.1)], ["B+3", "0", "W+4.5", "B+2.9"]);
    assert_eq!(Board::new(Size::NINE).ownership().balance(), 0);
}

#[test]
fn the_label_grid_of_9x9_is_16_by_13() {
    assert_eq!(LabelGrid::new(&Board::new(Size::NINE)).cells().len(), 16 * 13);
}

#[test]
fn a_game_knows_its_start_its_last_move_and_its_end() {
    let mut game = game(KO);
    let start = *game.position();
    game.play(Black, at("C3")).unwrap();
    assert_eq!((game.start(), game.position().last_move()), (&start, Some(at("C3").into())));
    assert_eq!(game.position().with_ko(at("B3")), Ok(*game.position()));
    game.set_to_move(Black);
    assert_eq!((game.position().to_move(), game.position().ko()), (Black, None));
    game.play(Black, Move::Pass).unwrap();
    game.play(White, Move::Pass).unwrap();
    assert!(game.is_over());
}

#[test]
fn stones_can_be_taken_off() {
    let mut stones = board("X .\n. O");
    stones.remove(stones.stones(White));
    assert_eq!(stones.to_string(), "X .\n. .");
}
