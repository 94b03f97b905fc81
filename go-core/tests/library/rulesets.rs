//! Rulesets: their names, and what each ko and suicide rule lets a game do.

use go_core::Color::{Black, White};
use go_core::{
    Game, Generator, HandicapBonus, IllegalMove, KoRule, Move, Point, PointSet, Position, Ruleset,
    Scoring, Size,
};
use go_oracle::arbitrary::ko_and_suicide_rules;

fn game(diagram: &str, rules: Ruleset) -> Game {
    Game::from_position(Position::from_board(diagram.parse().unwrap(), Black)).with_rules(rules)
}

fn at(name: &str) -> Point {
    name.parse().unwrap()
}

#[test]
fn every_dialect_of_a_name_is_read() {
    let dialects: [(_, &[_]); 7] = [
        (Ruleset::CHINESE, &["chinese", "Chinese", "cn", "CN", "chinese_kgs", "Chinese Rules"]),
        (Ruleset::JAPANESE, &["japanese", "Japanese", "jp", " JP\n"]),
        (Ruleset::KOREAN, &["korean", "Korean", "ko"]),
        (Ruleset::AGA, &["aga", "AGA", "bga"]),
        (Ruleset::NEW_ZEALAND, &["new-zealand", "NZ", "new zealand", "NewZealand", "new_zealand"]),
        (Ruleset::TROMP_TAYLOR, &["tromp-taylor", "TrompTaylor", "Tromp Taylor"]),
        (Ruleset::ING, &["GOE", "Ing"]),
    ];
    for (rules, names) in dialects {
        names.iter().for_each(|name| assert_eq!(name.parse(), Ok(rules), "{name}"));
    }
    let too_long = "area,simple,suicide,handicap-0,friendly-pass,tax";
    for unknown in ["", "-", "rules", "chines", "japanese2", "aga-button", "area,simple", too_long]
    {
        let error = unknown.parse::<Ruleset>().unwrap_err();
        assert!(error.to_string().contains("chinese, japanese"));
    }
}

#[test]
fn any_ruleset_reads_back_from_its_text() {
    let mut names = Vec::new();
    for mut rules in ko_and_suicide_rules() {
        for choice in 0..12 {
            rules.scoring = [Scoring::Area, Scoring::Territory][choice % 2];
            rules.friendly_pass = choice / 2 % 2 == 0;
            rules.handicap =
                [HandicapBonus::Zero, HandicapBonus::PerStone, HandicapBonus::PerStoneButOne]
                    [choice / 4];
            assert_eq!(rules.to_string().parse(), Ok(rules));
            names.extend(rules.name());
        }
    }
    names.sort_unstable();
    assert_eq!(names, ["aga", "chinese", "ing", "japanese", "new-zealand", "tromp-taylor"]);
}

#[test]
fn the_named_sets_are_as_documented() {
    use {HandicapBonus::*, KoRule::*, Scoring::*};
    let fields = |r: Ruleset| (r.scoring, r.ko, r.suicide, r.handicap, r.friendly_pass);
    assert_eq!(fields(Game::new(Size::NINE).rules()), (Area, Positional, false, PerStone, true));
    assert_eq!(fields(Ruleset::default()), fields(Ruleset::CHINESE));
    assert_eq!(fields(Ruleset::JAPANESE), (Territory, Simple, false, Zero, true));
    assert_eq!(fields(Ruleset::AGA), (Area, Situational, false, PerStoneButOne, true));
    assert_eq!(fields(Ruleset::NEW_ZEALAND), (Area, Situational, true, Zero, true));
    assert_eq!(fields(Ruleset::TROMP_TAYLOR), (Area, Positional, true, Zero, false));
    assert_eq!(fields(Ruleset::ING), (Area, Positional, true, PerStone, true));
}

/// White sends two stones, Black takes them, and White takes one back. The board is then as it was, but
/// with Black to move.
#[test]
fn only_positional_superko_forbids_sending_two_and_returning_one() {
    for rules in ko_and_suicide_rules() {
        let mut game = game(
            ". O . X .
             O X X X .
             . . . . .
             . . . . .
             . . . . .",
            rules,
        );
        game.set_to_move(White);
        game.play(White, at("C5")).unwrap();
        assert_eq!(game.play(Black, at("A5")).unwrap().to_string(), "B5 C5");
        let is_legal = rules.ko != KoRule::Positional;
        assert_eq!(game.legal_points(White).contains(at("B5")), is_legal, "{rules}");
        assert_eq!(game.after(White, at("B5")).err(), (!is_legal).then_some(IllegalMove::Superko));
        game.play_allowing_repetition(White, at("B5")).unwrap();
        assert_eq!(game.board(), game.start().board());
    }
}

#[test]
fn a_suicide_gives_prisoners_and_can_be_undone() {
    let diagram = "
        X . O .
        O O O O
        . . . O
        . . O .";
    let mut game = game(diagram, Ruleset::NEW_ZEALAND);
    let start = game.clone();
    assert_eq!(game.play(Black, at("D1")), Err(IllegalMove::Suicide));
    assert_eq!(game.play(Black, at("B4")).unwrap().to_string(), "A4 B4");
    assert!(game.board().stones(Black).is_empty());
    assert_eq!((game.captures(Black), game.captures(White)), (0, 2));
    assert_eq!((game.position().to_move(), game.position().ko()), (White, None));
    assert_eq!(game.undo(), Some((Black, at("B4").into())));
    assert_eq!(game, start);

    game.set_rules(Ruleset::JAPANESE);
    assert_eq!(game.play_allowing_repetition(Black, at("B4")), Err(IllegalMove::Suicide));
}

/// The plain twin of `legal_points` and of the shortened search for a repetition: try every point, and
/// compare the board with every earlier one.
fn plain_legal_points(game: &Game, color: go_core::Color) -> PointSet {
    let is_legal = |&point: &Point| {
        let (mut after, rules) = (game.position().with_to_move(color), game.rules());
        let played =
            if rules.suicide { after.play_allowing_suicide(point) } else { after.play(point) };
        let repeats = |(earlier, (mover, _)): (&Position, _)| {
            earlier.board() == after.board() && (rules.ko == KoRule::Positional || mover != color)
        };
        played.is_ok()
            && (rules.ko == KoRule::Simple || !game.positions().zip(game.moves()).any(repeats))
    };
    PointSet::from_points(game.size(), game.size().points().filter(is_legal))
}

/// These games fill their own eyes, so the same points are taken and retaken for hundreds of moves.
#[test]
fn legal_points_equal_their_plain_twin_through_long_games() {
    for rules in ko_and_suicide_rules() {
        let mut superkos = 0;
        for (side, games, moves) in [(2, 20, 40), (3, 10, 200), (5, 2, 300), (16, 1, 500)] {
            for number in 0..games {
                let mut game = Game::new(Size::new(side).unwrap()).with_rules(rules);
                let mut random = Generator::new(3, number);
                for turn in 0..moves {
                    let color = game.position().to_move();
                    let legal = game.legal_points(color);
                    if side < 9 || turn % 50 == 49 {
                        assert_eq!(legal, plain_legal_points(&game, color));
                        assert_eq!(game.legal_points(!color), plain_legal_points(&game, !color));
                    }
                    superkos += (game.position().legal_points() - legal).len();
                    let stone = random.choose(legal).filter(|_| random.below(8) > 0);
                    game.play(color, stone.map_or(Move::Pass, Move::Play)).unwrap();
                }
            }
        }
        assert_eq!(superkos > 0, rules.ko != KoRule::Simple, "{rules}");
    }
}

#[test]
fn a_clone_is_equal_whatever_it_overwrites() {
    let mut source = game("X . O\nO O O\n. . .", Ruleset::TROMP_TAYLOR);
    source.play(Black, at("B3")).unwrap();
    let mut target = Game::new(Size::NINE);
    (0..5).for_each(|_| _ = target.play(Black, Move::Pass));
    target.clone_from(&source);
    assert_eq!([&target, &source.clone()], [&source; 2]);
}
