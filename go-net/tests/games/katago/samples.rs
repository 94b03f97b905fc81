//! Positions to compare, picked from seeded games so that every kind of input occurs.

use std::collections::BTreeMap;

use fastrand::Rng;
use go_core::{Board, Color, Game, KoRule, Komi, Move, Position, Ruleset, Size};
use go_net::Query;

use crate::{features, fights, plane};

pub(super) const KINDS: [&str; 14] = [
    "an opening",
    "a ko",
    "a superko ban",
    "a ladder to start",
    "ladders that changed",
    "a pass",
    "a game that is over",
    "play after the end",
    "a second pass on one board",
    "a cycle without a result",
    "a move out of turn",
    "a suicide",
    "dead stones in pass-alive territory",
    "life that depends on the suicide rule",
];

/// Whether the game is of each of the [`KINDS`].
fn kinds(game: &Game) -> [bool; KINDS.len()] {
    let (position, board, rules) = (game.position(), game.board(), game.rules());
    let features = features(Query::new(game, Komi::default()));
    let plane = |number| plane(&features, game.size(), number);
    let recent = Vec::from_iter(game.moves().rev().take(5));
    let has_passed = position.last_move() == Some(Move::Pass);
    let repeats = game.positions().rev().step_by(2).filter(|earlier| earlier.board() == board);
    let is_history_cut = (1..5).all(|age| plane(9 + age).is_empty() && features.global[age] == 0.0);
    [
        game.move_count() < 3,
        position.ko().is_some(),
        plane(6).iter().any(|point| Some(point) != position.ko()),
        !plane(17).is_empty(),
        plane(14) != plane(15) && plane(15) != plane(16),
        has_passed && !game.is_over(),
        game.is_over(),
        !has_passed && recent.windows(2).any(|pair| pair.iter().all(|turn| turn.1 == Move::Pass)),
        !has_passed && features.global[14] == 1.0,
        !has_passed && rules.ko == KoRule::Simple && is_history_cut && repeats.count() >= 3,
        recent.windows(2).any(|pair| pair[0].0 == pair[1].0),
        position.last_move().and_then(Move::point).is_some_and(|last| board.stone(last).is_none()),
        !(plane(18) & plane(2) | plane(19) & plane(1)).is_empty(),
        board.pass_alive(Color::Black, true) != board.pass_alive(Color::Black, false),
    ]
}

/// An empty board, or now and then one with stones set up.
fn start(size: Size, rng: &mut Rng) -> Position {
    let mut board = Board::new(size);
    if rng.u8(..3) == 0 {
        for point in size.points() {
            if rng.u8(..8) == 0 {
                board.place(Color::BOTH[rng.usize(..2)], point).ok();
            }
        }
    }
    Position::from_board(board, Color::Black)
}

/// Up to `most` positions of each kind on this size, with the kind's place in [`KINDS`]. They come
/// from games under several rules, each position with the same chance.
pub(super) fn samples(size: Size, most: usize) -> Vec<(usize, Game)> {
    let mut simple_area = Ruleset::TROMP_TAYLOR;
    simple_area.ko = KoRule::Simple;
    let mut rule_sets = vec![Ruleset::CHINESE, Ruleset::JAPANESE, Ruleset::AGA, simple_area];
    rule_sets.extend([Ruleset::NEW_ZEALAND, Ruleset::TROMP_TAYLOR]);

    let mut rng = Rng::with_seed(size.get() as u64);
    let (mut picked, mut seen) = (BTreeMap::new(), [0; KINDS.len()]);
    for &rules in rule_sets.iter().cycle().take(6 * (100 / size.area()).max(1)) {
        let mut game = Game::from_position(start(size, &mut rng)).with_rules(rules);
        for _ in 0..(size.area() * 3 / 2).max(80) {
            for (kind, _) in kinds(&game).iter().enumerate().filter(|(_, is)| **is) {
                seen[kind] += 1;
                let slot =
                    if seen[kind] <= most { seen[kind] - 1 } else { rng.usize(..seen[kind]) };
                if slot < most {
                    picked.insert((kind, slot), game.clone());
                }
            }
            // At a move out of turn KataGo forgets the earlier boards, which a `Game` goes on
            // banning. So there is one only where none could come back.
            let has_captures = game.captures(Color::Black) + game.captures(Color::White) > 0;
            if (rules.ko == KoRule::Simple || size.get() > 5 && !has_captures) && rng.u8(..30) == 0
            {
                game.set_to_move(!game.position().to_move());
            }
            fights::advance(&mut game, &mut rng);
        }
    }
    picked.into_iter().map(|((kind, _), game)| (kind, game)).collect()
}
