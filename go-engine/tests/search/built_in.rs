//! The network that ships with the engine.

use go_core::{Color, Game, Komi, Move, Position, Ruleset, Size};
use go_engine::built_in_network;
use go_engine::go_net::{Query, Session};

use crate::{built_in, komi};

#[test]
fn its_file_is_at_most_4_mib() {
    assert!(include_bytes!("../../networks/built-in.bin.gz").len() <= 4 << 20);
}

#[test]
fn it_opens_away_from_the_edge_and_in_a_corner_of_a_large_board() {
    for side in 7..=19 {
        let game = Game::new(Size::new(side).unwrap());
        let best = built_in(8, 1).choose(&game, Color::Black, Komi::default()).unwrap().best;
        let point = best.point().unwrap();
        let lines = [point.row(), point.column()].map(|at| 1 + at.min(side - 1 - at));
        let allowed = if side >= 13 { 3..=4 } else { 3..=6 };
        assert!(lines.iter().all(|line| allowed.contains(line)), "{best} on {side}x{side}");
    }
}

#[test]
fn it_knows_what_komi_and_a_handicap_are_worth_under_both_kinds_of_scoring() {
    let mut session = Session::new(&built_in_network());
    for rules in [Ruleset::CHINESE, Ruleset::JAPANESE] {
        for side in [9, 13, 19] {
            let mut game = Game::new(Size::new(side).unwrap()).with_rules(rules);
            let mut lead =
                |game: &Game, points| session.predict(Query::new(game, komi(points))).unwrap().lead;
            let (even, without_komi) = (lead(&game, 6.5), lead(&game, 0.5));
            for point in ["C3", "G7"] {
                game.play(Color::Black, point.parse::<Move>().unwrap()).unwrap();
            }
            let leads = [even, without_komi, lead(&game, 0.5)];
            assert!(even.abs() < 3.0, "{side}x{side}: {leads:?}");
            assert!(
                leads.is_sorted_by(|less, more| less + 3.0 < *more),
                "{side}x{side}: {leads:?}"
            );
        }
    }
}

#[test]
fn playouts_take_over_on_small_boards_and_give_way_again() {
    let mut engine = built_in(10, 1);
    (engine.settings_mut().visits, engine.settings_mut().playouts) = (Some(10), Some(100));
    for (side, is_evaluated) in [(9, true), (6, false), (7, true), (2, false)] {
        let game = Game::new(Size::new(side).unwrap());
        let decision = engine.choose(&game, Color::Black, Komi::default()).unwrap();
        let analysis = engine.analyze(&game, Color::Black, Komi::default()).unwrap();
        let found = [decision.is_evaluated, analysis.ownership.is_some()];
        assert_eq!(found, [is_evaluated; 2], "{side}x{side}");
    }
}

/// Black wins by 1.5 once the four white stones at the bottom are off.
#[test]
fn the_pass_that_ends_a_won_game_is_reported_as_a_win() {
    let board = ". . . . . O . . .
                 . O O . O O O O O
                 O . . O O . O X O
                 O O O X O O X X X
                 O O O X X X X . .
                 X O X . X X . . .
                 X O X X O X X . .
                 X X . X O O O X X
                 X . . . X . X . .";
    let mut game = Game::from_position(Position::from_board(board.parse().unwrap(), Color::White));
    game.play(Color::White, Move::Pass).unwrap();
    let mut engine = built_in(10, 1);
    engine.settings_mut().visits = Some(1600);
    let decision = engine.choose(&game, Color::Black, komi(7.5)).unwrap();
    assert!(decision.best == Move::Pass && decision.win_rate > 0.5, "{decision}");
    let pass = decision.candidates.iter().find(|one| one.play == Move::Pass).unwrap();
    assert_eq!(pass.win_rate(Color::Black), decision.win_rate);
}
