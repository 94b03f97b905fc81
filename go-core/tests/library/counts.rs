//! Counting by territory and by area.

use go_core::Color::{Black, White};
use go_core::{Board, Color, Game, Generator, Komi, Move, PointSet, Position, Ruleset, Size};
use go_oracle::arbitrary::{for_all, ko_and_suicide_rules};
use proptest::prelude::*;

fn points(size: Size, names: &str) -> PointSet {
    PointSet::from_points(size, names.split_whitespace().map(|name| name.parse().unwrap()))
}

/// A random game, with some early passes, up to two passes in a row or the move limit.
fn played_out(size: Size, rules: Ruleset, handicap: usize, seed: u64) -> Game {
    let (mut board, mut random) = (Board::new(size), Generator::new(seed, 0));
    for _ in 0..handicap {
        board.place(Black, random.choose(board.empty_points()).unwrap()).unwrap();
    }
    let first = if handicap > 0 { White } else { Black };
    let mut game = Game::from_position(Position::from_board(board, first)).with_rules(rules);
    while !game.is_over() && game.move_count() < size.move_limit() as usize {
        let color = game.position().to_move();
        let stone = random.choose(game.legal_points(color) - game.board().eyes(color));
        let stone = stone.filter(|_| random.below(40) > 0);
        game.play(color, stone.map_or(Move::Pass, Move::Play)).unwrap();
    }
    game
}

/// The expectation comes from the record alone: the handicap, the passes, and who moved last.
#[test]
fn the_two_counts_of_a_played_out_game_differ_as_the_rules_say() {
    for (side, cases) in [(3, 30), (5, 30), (9, 10), (19, 2)] {
        let size = Size::new(side).unwrap();
        for rules in ko_and_suicide_rules() {
            for_all(1, cases, (0..5usize, any::<u64>()), |(handicap, seed)| {
                let mut game = played_out(size, rules, handicap, seed);
                let stones = |color| {
                    game.moves().filter(|&(by, next)| by == color && next != Move::Pass).count()
                        as i32
                };
                let surplus = handicap as i32 + stones(Black) - stones(White);

                let mut random = Generator::new(seed, 1);
                let mut any_group = |color| {
                    let stone = random.choose(game.board().stones(color));
                    stone.map_or(PointSet::empty(size), |stone| game.board().group(stone))
                };
                let dead = any_group(Black) | any_group(White);
                let seki = any_group(Black).neighbors() | any_group(White).neighbors();
                let mut end = *game.board();
                end.remove(dead);
                let eyes = |color: Color| {
                    (end.ownership().area(color) & end.empty_points() & seki).len() as i32
                };
                let difference = f64::from(surplus + eyes(Black) - eyes(White));

                let mut lead_under = |rules| {
                    game.set_rules(rules);
                    game.score(Komi::default(), handicap, dead, seki).lead(Black)
                };
                let (territory, n) = (lead_under(Ruleset::JAPANESE), handicap as f64);
                let [chinese, aga] = if handicap < 2 { [0.0; 2] } else { [n, n - 1.0] };
                assert_eq!(lead_under(Ruleset::NEW_ZEALAND), territory + difference);
                assert_eq!(lead_under(Ruleset::CHINESE), territory + difference - chinese);
                assert_eq!(lead_under(Ruleset::AGA), territory + difference - aga);
            });
        }
    }
}

/// Each group on the top side has one eye, and they share the liberty at C7.
#[test]
fn the_eyes_of_a_seki_are_area_but_not_territory() {
    let board: Board = "
        . X . O . O X
        X X O O O O X
        O O X X X X X
        . O X . . . .
        . O X . . . .
        . O X . . . .
        . O X . . . ."
        .parse()
        .unwrap();
    let (game, size) = (Game::from_position(Position::from_board(board, Black)), board.size());
    let none = PointSet::empty(size);
    assert_eq!(game.area_balance(none), (14 + 17) - (12 + 5));
    assert_eq!(game.territory_balance(none, points(size, "A7 E7")), 16 - 4);
    assert_eq!(game.territory_balance(none, points(size, "A7 B7 C7 D7 E7")), 16 - 4);
    assert_eq!(game.territory_balance(none, points(size, "E7")), 17 - 4);
}

#[test]
fn a_stone_in_its_own_territory_costs_a_point_and_a_dead_one_gives_one() {
    let board: Board = ". . X O .\n. . X O .\n. . X O .\n. . X O .\n. . X O .".parse().unwrap();
    let mut game = Game::from_position(Position::from_board(board, Black));
    let set = |names| points(board.size(), names);
    let counts = |game: &Game, dead| {
        (game.territory_balance(set(dead), set("")), game.area_balance(set(dead)))
    };
    assert_eq!(counts(&game, ""), (5, 5));
    game.play(Black, "A2".parse::<Move>().unwrap()).unwrap();
    assert_eq!(counts(&game, ""), (4, 5));
    game.play(White, "A1".parse::<Move>().unwrap()).unwrap();
    assert_eq!(counts(&game, "A1"), (5, 5));
    // An empty point is no prisoner.
    assert_eq!(counts(&game, "A1 B5"), (5, 5));
    // Capturing a dead stone needs a move inside the territory.
    game.play(Black, "B1".parse::<Move>().unwrap()).unwrap();
    assert_eq!(counts(&game, ""), (4, 5));
}
