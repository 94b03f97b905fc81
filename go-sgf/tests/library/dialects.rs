//! Each server's way with komi, rules and handicaps.

use go_core::{Color, Game, Komi, Move, PointSet, Ruleset, Size};
use go_sgf::{Collection, Replay};

use crate::{clean, play, read, stones};

fn komi(record: &Collection) -> Option<f64> {
    play(record).komi().unwrap().map(Komi::get)
}

#[test]
fn komi_is_read_as_it_is_meant() {
    for (properties, points) in [
        ("KM[6.50]", Some(6.5)),
        ("KM[6,5]", Some(6.5)),
        ("KM[ -1.5 ]", Some(-1.5)),
        ("KM[6.5 points]", Some(6.5)),
        ("KM[6目半]", Some(6.5)),
        ("KM[コミ６目半]", Some(6.5)),
        ("KM[半目]", Some(0.5)),
        ("KM[6집반]", Some(6.5)),
        ("KM[6½]", Some(6.5)),
        ("KM[none]", Some(0.0)),
        ("KM[3.75子]", Some(7.5)),
        ("KM[4 stones]", Some(8.0)),
        ("KM[黑贴3又3/4子]", Some(7.5)),
        ("KM[二又四分之三子]", Some(5.5)),
        ("KM[150子]", Some(300.0)),
        ("KM[3.75]", Some(7.5)),
        ("KM[2,75]RU[cn]", Some(5.5)),
        ("FF[4]CA[UTF-8]GM[1]SZ[19]KM[3.75]RU[Chinese]", Some(7.5)),
        ("KM[3.75]RU[AGA]", Some(3.75)),
        ("KM[3.5]RU[Chinese]", Some(3.5)),
        ("KM[375]", Some(7.5)),
        ("KM[325]AP[GNU Go:3.8]AP[foxwq]", Some(6.5)),
        ("AP[foxwq]KM[350]", Some(7.0)),
        ("AP[foxwq]KM[650]", Some(6.5)),
        ("AP[foxwq]KM[50]", Some(0.5)),
        ("AP[foxwq]KM[3.75]", Some(7.5)),
        ("AP[foxwq]KM[7.5]", Some(7.5)),
        ("AP[foxwq]KM[0]", Some(6.5)),
        ("AP[foxwq]KM[0]HA[0]RU[Chinese]", Some(7.5)),
        ("AP[foxwq]KM[0]HA[1]RU[Chinese]", Some(0.0)),
        ("AP[foxwq]HA[1]", Some(0.0)),
        ("AP[foxwq]KM[0]HA[2]", Some(0.0)),
        ("KM[0]HA[0]", Some(0.0)),
        ("KM[50]", Some(50.0)),
        ("KM[375.0]", Some(375.0)),
        ("KM[]", None),
        ("KM[ ]", None),
        ("", None),
    ] {
        let record = read(format!("(;{properties})"));
        assert_eq!(komi(&record), points, "{properties}");
        assert_eq!(read(record.to_string()), record, "{properties}");
    }
    assert_eq!(komi(&read(include_bytes!("../cases/fox-komi-zero.sgf"))), Some(6.5));
    assert_eq!(komi(&read(include_bytes!("../cases/komi-in-stones.sgf"))), Some(7.5));
    assert_eq!(komi(&read(include_bytes!("../cases/komi-word.sgf"))), Some(5.5));
}

#[test]
fn a_komi_that_cannot_be_read_is_named_and_kept() {
    for text in ["5 1/2", "?", "six", "6 and a half", "5.5 reverse", "6半目", "十", "inf", "2000"]
    {
        let record = read(format!("(;KM[{text}];B[aa])"));
        let error = play(&record).komi().unwrap_err().to_string();
        assert!(error.ends_with(&format!("KM is {text:?}")), "{error}");
        assert_eq!(record.first().text("KM").unwrap(), text);
    }
}

#[test]
fn the_records_of_the_first_release_keep_their_komi_in_points() {
    for rest in ["", "AB[cc]PL[W]", "RU[Chinese]PB[a]PW[b]RE[B+R]GC[a match]"] {
        let record = read(format!("(;FF[4]CA[UTF-8]GM[1]SZ[9]KM[3.75]{rest}\n;W[ee])"));
        assert_eq!(komi(&record), Some(3.75), "{rest}");
    }
}

#[test]
fn foxs_written_out_line_breaks_are_space() {
    let written = r"(;GM[1]\r\nSZ[9]\r\nPB[a[1k]]\r\nC[\r]\r\n;B[aa]\r\n(\r\n;W[bb])\n)\r\n";
    assert_eq!(clean(written), r"(;GM[1]SZ[9]PB[a[1k\]]C[\r];B[aa];W[bb])");
}

#[test]
fn the_game_has_the_rules_that_ru_names() {
    for (name, rules) in [
        ("jp", Ruleset::JAPANESE),
        ("cn", Ruleset::CHINESE),
        ("ko", Ruleset::KOREAN),
        ("NZ", Ruleset::NEW_ZEALAND),
        ("new zealand", Ruleset::NEW_ZEALAND),
        ("TrompTaylor", Ruleset::TROMP_TAYLOR),
        ("GOE", Ruleset::ING),
        ("日本ルール", Ruleset::JAPANESE),
        ("中国规则", Ruleset::CHINESE),
    ] {
        // A set-up starts a new game, which must keep the rules.
        let record = read(format!("(;RU[{name}];B[aa];AW[bb];B[cc])"));
        let replay = play(&record);
        assert_eq!((replay.ruleset(), replay.game().rules()), (Ok(Some(rules)), rules), "{name}");
    }
    assert_eq!(play(&read("(;RU[])")).ruleset(), Ok(None));

    let record = read("(;RU[house\x1b];B[aa])");
    let replay = play(&record);
    let warning = replay.ruleset().unwrap_err().to_string();
    assert_eq!(warning, r#"RU is "house\u{1b}", which names no known rules"#);
    assert_eq!(replay.game().rules(), Ruleset::default());
}

#[test]
fn a_suicide_is_played_where_the_rules_allow_it() {
    let record = read(include_bytes!("../cases/suicide.sgf"));
    let replay = play(&record);
    assert_eq!(stones(replay.game())[0], "E5 G3");
    assert_eq!(replay.captures(Color::White), 2);

    let mut replay = Replay::new(record.first()).unwrap().with_rules(Ruleset::JAPANESE);
    let error = replay.advance_to(usize::MAX).unwrap_err().to_string();
    assert_eq!(error, "move 7, black B9, is illegal: the move is suicide");
}

#[test]
fn rules_are_written_and_read_back() {
    let mut unnamed = Ruleset::JAPANESE;
    unnamed.suicide = true;
    for rules in [Ruleset::JAPANESE, Ruleset::AGA, Ruleset::TROMP_TAYLOR, Ruleset::ING, unnamed] {
        let mut game = Game::new(Size::NINE).with_rules(rules);
        game.play(Color::Black, Move::Pass).unwrap();
        let record = read(Collection::from_game(&game, Komi::default()).to_string());
        assert_eq!(play(&record).into_game(), game);
    }
}

#[test]
fn a_handicap_that_is_only_declared_stands_on_the_fixed_points() {
    let record = read(include_bytes!("../cases/handicap-no-ab.sgf"));
    assert_eq!(stones(play(&record).game())[0], "C6 D16 D4 O17 Q16 Q4");
    for (properties, black) in [
        ("HA[2]", "D4 Q16"),
        ("HA[3]", "D16 D4 Q16"),
        ("HA[5]SZ[9]", "C3 C7 E5 G3 G7"),
        ("HA[6]", "D10 D16 D4 Q10 Q16 Q4"),
        ("HA[6]AP[foxwq]DT[2017-12-31]", "D16 D4 K16 K4 Q16 Q4"),
        ("HA[7]AP[foxwq]DT[2018-01-01]", "D10 D16 D4 K10 Q10 Q16 Q4"),
        ("HA[8]SZ[13]", "D10 D4 D7 G10 G4 K10 K4 K7"),
        ("HA[9]", "D10 D16 D4 K10 K16 K4 Q10 Q16 Q4"),
        ("HA[2];AB[bb][cc]", "B18 C17"),
        ("HA[1]", ""),
    ] {
        let record = read(format!("(;{properties};W[aa])"));
        assert_eq!(stones(play(&record).game())[0], black, "{properties}");
    }
    let error = Replay::new(read("(;HA[5]SZ[8];W[aa])").first()).unwrap_err().to_string();
    assert!(error.starts_with("HA is 5, but no stones are placed"), "{error}");
}

#[test]
fn handicap_stones_are_counted_and_a_problems_stones_are_not() {
    for (nodes, handicap) in [
        ("HA[2]AB[dd][pp];W[dp]", 2),
        ("HA[2]AB[dd][pp][pd];W[dp]", 3),
        ("HA[2]AB[dd][de];W[dp]", 2),
        ("HA[4];W[aa]", 4),
        ("HA[3];B[dd];B[pp];B[pd];W[dp]", 3),
        ("HA[2];B[dd];W[];B[pp];W[dp]", 2),
        ("HA[3]AB[dd][pp];B[pd];W[dp]", 3),
        ("HA[2]AB[dd][pp][aa]AW[dp];W[cc]", 2),
        ("HA[2];B[dd];W[pp];B[dp]", 0),
        ("HA[1];B[dd];W[pp]", 0),
        ("AB[dd][pp];W[dp]", 2),
        ("AB[dd][pp]", 2),
        (";B[dd];B[pp];W[dp];B[pd]", 2),
        (";B[dd];B[pp];W[dp];W[pd]", 0),
        (";B[dd];W[];B[pp];W[dp]", 0),
        ("AB[dd][pp]AW[dp];W[pd]", 0),
        ("AB[dd][pp];B[pd]", 0),
        ("AB[da:dd][ad:cd];W[bb]", 0),
    ] {
        let record = read(format!("(;{nodes})"));
        assert_eq!(Replay::new(record.first()).unwrap().handicap_stones(), handicap, "{nodes}");
        assert_eq!(play(&record).handicap_stones(), handicap, "{nodes}");
    }
}

/// Which stones are dead is for an engine to judge. The rules, komi and handicap come from the record.
#[test]
fn a_finished_record_is_counted_under_its_own_rules() {
    let result = |bytes: &[u8], dead_groups: &[&str]| {
        let record = read(bytes);
        let replay = play(&record);
        let (game, none) = (replay.game(), PointSet::empty(Size::NINE));
        let group = |stone: &&str| game.board().group(stone.parse().unwrap());
        let dead = dead_groups.iter().map(group).fold(none, |dead, group| dead | group);
        let komi = replay.komi().unwrap().unwrap();
        game.score(komi, replay.handicap_stones(), dead, none).to_string()
    };
    assert_eq!(result(include_bytes!("../cases/japanese-count.sgf"), &[]), "W+0.5");
    assert_eq!(result(include_bytes!("../cases/handicap-rules.sgf"), &[]), "B+2");
    assert_eq!(result(include_bytes!("../cases/bent-four.sgf"), &["B8"]), "W+9.5");
    assert!(result(include_bytes!("../cases/seki-dame.sgf"), &[]).starts_with("W+"));
}
