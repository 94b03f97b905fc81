//! The liberty, ladder and ko features equal plain code on go-core's own board.

use std::cell::Cell;

use fastrand::Rng;
use go_core::{Board, Color, Game, IllegalMove, Komi, Point, PointSet, Position, Ruleset, Size};
use go_net::Query;
use go_oracle::arbitrary::{self, for_all};

use crate::{features, fights, plane};

/// The liberties of the groups in atari that touch the one on `prey`.
fn captures(board: &Board, prey: Point) -> Vec<Point> {
    let attackers = board.stones(!board.stone(prey).unwrap());
    let touching = (board.group(prey).neighbors() & attackers).iter();
    let last_liberties = touching.map(|stone| board.liberties(stone)).filter(|l| l.len() == 1);
    PointSet::from_points(board.size(), last_liberties.flatten()).iter().collect()
}

fn defence_fails(position: &Position, prey: Point, depth: usize) -> bool {
    let liberties = position.board().liberties(prey);
    let tries = captures(position.board(), prey).into_iter().chain(liberties);
    let mut replies = tries.filter_map(|point| position.after(point).ok());
    liberties.len() == 1
        && position.ko().is_none()
        && replies.all(|after| attack_works(&after, prey, depth + 1))
}

fn attack_works(position: &Position, prey: Point, depth: usize) -> bool {
    let (board, attacker) = (position.board(), position.to_move());
    let liberties = board.liberties(prey);
    if liberties.len() == 1 || depth >= board.size().area() * 3 / 2 {
        return true;
    }
    let is_useless_ko_mouth = |mouth| {
        let after = |color| Position::from_board(*board, color).after(mouth);
        after(attacker).is_ok_and(|taken| taken.ko().is_some())
            && after(!attacker).is_ok_and(|joined| joined.board().liberties(prey).len() <= 2)
    };
    let mut attacks = liberties.iter().filter_map(|point| position.after(point).ok());
    liberties.len() == 2
        && (liberties.iter().all(is_useless_ko_mouth) && captures(board, prey).is_empty()
            || attacks.any(|after| defence_fails(&after, prey, depth + 1)))
}

/// The laddered stones, and the moves that ladder those of the side not to move.
fn plain_ladders(position: &Position) -> [PointSet; 2] {
    let board = position.board();
    let [mut laddered, mut moves] = [PointSet::empty(board.size()); 2];
    for color in Color::BOTH {
        for group in board.groups(color) {
            let prey = group.iter().next().unwrap();
            let is_caught = |board| defence_fails(&Position::from_board(board, color), prey, 0);
            let works = |&point: &Point| {
                let mut after = *board;
                position.ko() != Some(point)
                    && after.place(!color, point).is_ok()
                    && is_caught(after)
            };
            let liberties = board.liberties(prey);
            let attacks = liberties.iter().filter(|point| liberties.len() == 2 && works(point));
            let attacks = PointSet::from_points(board.size(), attacks);
            if is_caught(*board) || !attacks.is_empty() {
                laddered |= group;
            }
            if color != position.to_move() {
                moves |= attacks;
            }
        }
    }
    [laddered, moves]
}

/// Returns the number of moves that start a ladder.
fn check(game: &Game) -> usize {
    let (board, size) = (game.board(), game.size());
    let features = features(Query::new(game, Komi::default()));
    let where_ = |test: &dyn Fn(Point) -> bool| {
        PointSet::from_points(size, size.points().filter(|&point| test(point)))
    };
    for count in 1..=3 {
        let expected = where_(&|point| board.liberties(point).len() == count);
        assert_eq!(plane(&features, size, 2 + count), expected, "{board:?}");
    }
    let refusal = |point| game.after(game.position().to_move(), point).err();
    let banned = where_(&|p| matches!(refusal(p), Some(IllegalMove::Ko | IllegalMove::Superko)));
    assert_eq!(plane(&features, size, 6), banned, "{board:?}");
    let ladders = [14, 17].map(|number| plane(&features, size, number));
    assert_eq!(ladders, plain_ladders(game.position()), "{:?}", game.position());
    ladders[1].len()
}

/// The sizes on each side of a change in the packing of bits.
const SIDES: [usize; 8] = [2, 3, 5, 10, 11, 13, 14, 19];

#[test]
fn arbitrary_positions_equal_plain_code() {
    let ladders = Cell::new(0);
    for size in SIDES.map(|side| Size::new(side).unwrap()) {
        for_all(1, 30, arbitrary::position(size), |position| {
            ladders.update(|count| count + check(&Game::from_position(position)));
        });
    }
    assert!(ladders.get() > 100);
}

#[test]
fn fights_equal_plain_code() {
    let mut rng = Rng::with_seed(2);
    for size in SIDES.map(|side| Size::new(side).unwrap()) {
        for rules in [Ruleset::CHINESE, Ruleset::NEW_ZEALAND] {
            let mut game = Game::new(size).with_rules(rules);
            for _ in 0..size.area().max(150) {
                fights::advance(&mut game, &mut rng);
                check(&game);
            }
        }
    }
}

fn laddered_stones(diagram: &str) -> String {
    let game = Game::from_position(Position::from_board(diagram.parse().unwrap(), Color::Black));
    check(&game);
    plane(&features(Query::new(&game, Komi::default())), game.size(), 14).to_string()
}

#[test]
fn a_stone_in_its_path_breaks_a_ladder() {
    let diagram = "
        . . . . . . .
        . . . . . ? .
        . . . . . . .
        . . . . . . .
        X O . . . . .
        . X X . . . .
        . . . . . . .";
    assert_eq!(laddered_stones(&diagram.replace('?', ".")), "B3");
    assert_eq!(laddered_stones(&diagram.replace(". ? .", "O . .")), "");
}
