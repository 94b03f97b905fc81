//! Passing, resigning, dead stones and seki.

use go_core::Color::{self, Black, White};
use go_core::{Board, Game, Move, Point, Size};
use go_engine::{Choice, Search};

use crate::{SEARCHES, choices, engine, game, komi};

const SETTLED: &str = "
    . X X O .
    X X X O O
    . X X O .
    X X X O O
    . X X O .";

const ONE_DEAD_STONE: &str = "
    . X X X O O .
    X X X X O O O
    . X X X O O .
    X X X X O O O
    X . X X O O .
    X O X X O O O
    X X X X O O .";

/// The inner groups each have one eye, and share D7.
const SEKI: &str = "
    . X X . O . O
    X X X X O O O
    O O O O X X X
    O O O O X . X
    . O . O X X X
    O O O O X . .
    . O O O X . .";

/// The inner groups have no eye, and share D7 and D6. A white stone there would make a shape that
/// kills, but Black's outer group would take it and live.
const SEKI_WITHOUT_EYES: &str = "
    . X O . X O .
    X X O . X O O
    . X O O X O .
    X X X X O O O
    . X . X O . .
    X X X X O . .
    . . . X O . .";

fn score(diagram: &str) -> String {
    engine(Search::Mcts, 1).final_score(&diagram.parse().unwrap(), komi(0.5)).unwrap().to_string()
}

/// Whether each search passes back.
fn after_pass(diagram: &str, color: Color, points: f64, captures_dead_stones: bool) -> [bool; 2] {
    let mut game = game(diagram);
    game.play(!color, Move::Pass).unwrap();
    SEARCHES.map(|search| {
        let mut engine = engine(search, 200);
        engine.settings_mut().captures_dead_stones = captures_dead_stones;
        engine.choose(&game, color, komi(points)).unwrap().choice == Choice::Move(Move::Pass)
    })
}

#[test]
fn both_sides_pass_when_the_game_is_settled() {
    assert_eq!(choices(SETTLED, Black, 0.5), ["pass"; 2]);
    assert_eq!(choices(SETTLED, White, 0.5), ["pass"; 2]);
}

#[test]
fn it_captures_dead_stones_before_it_passes_first() {
    assert!(choices(ONE_DEAD_STONE, Black, 0.5).iter().all(|choice| choice != "pass"));
}

#[test]
fn it_passes_back_when_the_game_is_settled_and_it_has_won() {
    let (closed, with_dame) = (". . . . X O . . .\n".repeat(9), ". . . . X . O . .\n".repeat(9));
    for diagram in [&closed, &with_dame, ONE_DEAD_STONE, SETTLED] {
        assert_eq!(after_pass(diagram, Black, 0.5, false), [true; 2], "{diagram}");
    }
    assert_eq!(after_pass(SETTLED, White, 0.5, false), [true; 2]);
}

#[test]
fn it_plays_on_after_a_pass_while_something_is_left_to_play_for() {
    let lone_stone = format!("{}. . X . .\n{0}", ". . . . .\n".repeat(2));
    for (diagram, color, points, captures_dead_stones) in [
        (ONE_DEAD_STONE, Black, 0.5, true),
        (&". . . . X . O . .\n".repeat(9), Black, 14.5, false),
        (&". . . X . . . O .\n".repeat(9), Black, -20.5, false),
        (&Board::new(Size::NINE).to_string(), White, 0.5, false),
        (&lone_stone, White, 0.5, false),
    ] {
        assert_eq!(
            after_pass(diagram, color, points, captures_dead_stones),
            [false; 2],
            "{diagram}"
        );
    }
}

#[test]
fn it_resigns_only_when_the_game_is_hopeless() {
    let empty = Board::new(Size::NINE).to_string();
    assert_eq!(choices(&empty, Black, 100.0), ["resign"; 2]);
    for points in [-100.0, 7.5, 20.0] {
        assert!(
            choices(&empty, Black, points).iter().all(|choice| choice.parse::<Point>().is_ok())
        );
    }
    for (per_candidate, resign_below) in [(1, 0.03), (100, 0.0)] {
        let mut engine = engine(Search::Mcts, per_candidate);
        engine.settings_mut().resign_below = resign_below;
        assert_ne!(
            engine.choose(&game(&empty), Black, komi(100.0)).unwrap().choice,
            Choice::Resign
        );
    }
}

#[test]
fn it_does_not_resign_a_handicap_game_early() {
    let mut engine = engine(Search::Mcts, 30);
    engine.settings_mut().resign_below = 0.5;
    let mut game = Game::new(Size::NINE);
    for stone in "C3 E3 G3 C5 E5 G5 C7 E7 G7".split(' ') {
        game.play(Black, stone.parse::<Move>().unwrap()).unwrap();
    }
    let mut resigns =
        |game: &Game| engine.choose(game, White, komi(0.5)).unwrap().choice == Choice::Resign;
    assert!(!resigns(&game) && !resigns(&Game::from_position(*game.position())));
    for (color, stone) in [(White, "D4"), (Black, "D3"), (White, "F6"), (Black, "F7")] {
        game.play(color, stone.parse::<Move>().unwrap()).unwrap();
    }
    // Passes make the game longer, and leave it as hopeless.
    while game.move_count() < 47 {
        game.play(White, Move::Pass).unwrap();
    }
    game.play(Black, "D5".parse::<Move>().unwrap()).unwrap();
    assert!(!resigns(&game));
    game.play(Black, "F5".parse::<Move>().unwrap()).unwrap();
    assert!(resigns(&game));
}

#[test]
fn the_score_leaves_out_dead_stones_and_keeps_a_seki() {
    assert_eq!(score(SETTLED), "B+4.5");
    assert_eq!(score(ONE_DEAD_STONE), "B+6.5");
    assert_eq!(score(SEKI), "W+4.5");
    assert_eq!(score(SEKI_WITHOUT_EYES), "B+2.5");
    assert_eq!(score(&Board::new(Size::NINE).to_string()), "W+0.5");
}

#[test]
fn dead_stones_in_wide_territory_and_dead_shapes_are_taken_off() {
    let wide = "
        . . . . X O . . .
        . O . . X O . . .
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . X .
        . . . . X O . . .";
    let bulky_five = "
        X X . O X . .
        . X O O X . X
        O O O X X X .
        X X X X X . X
        X X X X X X X
        O O O O O O O
        . O . O . O .";
    assert_eq!(score(wide), "B+8.5");
    assert_eq!(score(bulky_five), "B+20.5");
}

#[test]
fn every_stone_is_alive_dead_or_in_seki() {
    for (diagram, dead, seki) in [
        (SETTLED, "", ""),
        (ONE_DEAD_STONE, "B2", ""),
        (SEKI, "", "A6 B6 C6 D6 E6 F6 G6 B7 C7 E7 G7"),
        (SEKI_WITHOUT_EYES, "", "C5 D5 E5 C6 E6 C7 E7"),
    ] {
        let board: Board = diagram.parse().unwrap();
        let status = engine(Search::Mcts, 1).final_status(&board).unwrap();
        assert_eq!([status.dead.to_string(), status.seki.to_string()], [dead, seki]);
        assert_eq!(status.alive, !board.empty_points() - status.dead - status.seki);
    }
}

/// Black has nothing left but the shared liberty, and would win even after giving its group away.
#[test]
fn it_leaves_a_seki_alone_with_no_time_to_think() {
    let only_move = "
        . X X . O . O
        X X X X O O O
        O O O O X X X
        O O O O X . X
        . O . O X X X
        O O O O X . X
        . O O O X X .";
    for playouts in [1, 2, 16] {
        let mut engine = engine(Search::Mcts, 100);
        engine.settings_mut().playouts = Some(playouts);
        let choice = engine.choose(&game(only_move), Black, komi(-40.5)).unwrap().choice;
        assert_eq!(choice, Choice::Move(Move::Pass));
    }
}

/// Ahead or behind, and with either side to move, the game ends with the seki as it was.
#[test]
fn it_leaves_a_seki_alone() {
    for (diagram, shared) in [(SEKI, &["D7"][..]), (SEKI_WITHOUT_EYES, &["D7", "D6"])] {
        for (search, first) in
            SEARCHES.into_iter().flat_map(|search| [(search, Black), (search, White)])
        {
            for points in [-40.5, 0.5, 40.5] {
                let (mut engine, mut game, mut color) = (engine(search, 100), game(diagram), first);
                engine.settings_mut().resign_below = 0.0;
                while !game.is_over() {
                    let choice = engine.choose(&game, color, komi(points)).unwrap().choice;
                    let Choice::Move(chosen) = choice else { panic!("it resigned") };
                    assert!(
                        !shared.contains(&&*chosen.to_string()),
                        "{search:?}\n{}",
                        game.board()
                    );
                    game.play(color, chosen).unwrap();
                    color = !color;
                }
            }
        }
    }
}
