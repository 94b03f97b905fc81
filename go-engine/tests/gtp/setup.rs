//! Handicaps, records and the KGS commands.

use std::fs;

use go_core::{Color, Size};

use crate::{KO, ask, refusal, send, server};

#[test]
fn fixed_handicaps_follow_the_protocol() {
    for (side, stones, expected) in [
        (19, 2, "Q16 D4"),
        (19, 3, "D16 Q16 D4"),
        (19, 5, "D16 Q16 K10 D4 Q4"),
        (19, 6, "D16 Q16 D10 Q10 D4 Q4"),
        (13, 8, "D10 G10 K10 D7 K7 D4 G4 K4"),
        (12, 4, "C10 K10 C3 K3"),
        (9, 7, "C7 G7 C5 E5 G5 C3 G3"),
    ] {
        let server = &mut server(&format!("boardsize {side}"));
        assert_eq!(ask(server, &format!("fixed_handicap {stones}")), expected);
        assert_eq!(ask(server, "list_stones black"), expected);
        assert_eq!(server.game().position().to_move(), Color::White);
        assert_eq!(refusal(server, "undo"), "cannot undo");
    }
}

#[test]
fn a_free_handicap_has_any_number_of_stones_that_fits() {
    for size in Size::all() {
        for stones in [2, size.get(), size.area() - 1] {
            let server = &mut server(&format!("boardsize {size}"));
            let placed = ask(server, &format!("place_free_handicap {stones}"));
            assert_eq!(placed.split(' ').count(), stones);
            ask(server, "clear_board");
            assert_eq!(ask(server, &format!("set_free_handicap {}", placed.to_lowercase())), "");
            assert_eq!(ask(server, "list_stones black"), placed);
        }
    }
    let placed = ask(&mut server(""), "place_free_handicap 17");
    assert!(!placed.contains(['A', 'B', 'S', 'T']), "{placed}");
}

#[test]
fn a_bad_handicap_is_refused_in_the_protocols_words() {
    for (setup, command, reply) in [
        ("", "fixed_handicap 1", "invalid number of stones"),
        ("", "fixed_handicap 10", "invalid number of stones"),
        ("boardsize 8", "fixed_handicap 5", "invalid number of stones"),
        ("boardsize 6", "fixed_handicap 2", "invalid number of stones"),
        ("boardsize 3", "place_free_handicap 9", "invalid number of stones"),
        ("play w a1", "fixed_handicap 2", "board not empty"),
        ("play b a1", "place_free_handicap 2", "board not empty"),
        ("play b a1", "set_free_handicap b1 b2", "board not empty"),
        ("", "set_free_handicap", "bad vertex list"),
        ("", "set_free_handicap d4", "bad vertex list"),
        ("", "set_free_handicap d4 q16 D4", "bad vertex list"),
        ("", "set_free_handicap d4 q16 pass", "bad vertex list"),
        ("boardsize 2", "set_free_handicap a1 a2 b1 b2", "bad vertex list"),
        ("boardsize 9", "set_free_handicap d4 q16", "invalid vertex: Q16 is off the 9x9 board"),
    ] {
        assert_eq!(refusal(&mut server(setup), command), reply, "{command}");
    }
}

#[test]
fn the_rules_say_what_white_gets_for_a_handicap() {
    let server = &mut server("boardsize 5\nkomi 0.5\nset_free_handicap c1 c2 c3 c4 c5");
    assert_eq!(ask(server, "final_score"), "B+19.5");
    for (rules, score) in [("new_zealand", "B+24.5"), ("Japanese", "B+19.5"), ("aga", "B+20.5")] {
        ask(server, &format!("kgs-rules {rules}"));
        assert_eq!([ask(server, "final_score"), ask(server, "get_komi")], [score, "0.5"]);
    }
    assert!(refusal(server, "kgs-rules chess").contains("chinese, japanese"));
    assert_eq!([ask(server, "kgs-game_over"), ask(server, "final_score")], ["", "B+20.5"]);
    send(server, "clear_board\nplay b c1\nplay b c2\nplay b c3\nplay b c4\nplay b c5");
    assert_eq!(ask(server, "final_score"), "B+24.5");
}

#[test]
fn cputime_grows_with_a_search() {
    let server = &mut server("boardsize 9");
    let before: f64 = ask(server, "cputime").parse().unwrap();
    ask(server, "genmove b");
    assert!(ask(server, "cputime").parse::<f64>().unwrap() > before);
}

#[test]
fn loadsgf_stops_before_the_move_that_it_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let (path, server) = (folder.path().join("Game 7 é.sgf"), &mut server("komi 3"));
    fs::write(&path, "(;SZ[5]HA[2]AB[aa][bb];W[cc];B[dd];B[ee])(;SZ[9])").unwrap();
    for (number, to_move, black) in [
        ("1", "white", "A5 B4"),
        ("3", "black", "A5 B4 D2"),
        ("", "white", "A5 B4 D2 E1"),
        ("99999999999999999999999", "white", "A5 B4 D2 E1"),
    ] {
        assert_eq!(ask(server, &format!("loadsgf {} {number}", path.display())), to_move);
        assert_eq!([ask(server, "list_stones b"), ask(server, "get_komi")], [black, "3.0"]);
    }
    ask(server, "undo");
    assert_eq!(ask(server, "list_stones b"), "A5 B4 D2");

    fs::write(&path, "(;SZ[5]HA[5]KM[0]RU[NZ]AB[ca:ce])").unwrap();
    ask(server, &format!("loadsgf {}", path.display()));
    assert_eq!(ask(server, "final_score"), "B+25");

    fs::write(&path, "(;KM[375])").unwrap();
    ask(server, &format!("loadsgf {}", path.display()));
    assert_eq!([ask(server, "query_boardsize"), ask(server, "get_komi")], ["19", "7.5"]);
}

#[test]
fn a_failed_loadsgf_names_the_cause_and_leaves_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let (path, server) = (folder.path().join("game.sgf"), &mut server(KO));
    let command = &format!("loadsgf {}", path.display());
    assert!(refusal(server, command).starts_with("cannot load file"));
    assert!(
        refusal(server, &format!("loadsgf {}", folder.path().display())).contains("plain file")
    );
    for (record, cause) in [
        ("(;SZ[9]KM[1];B[aa];W[b", "at byte 22"),
        ("(;SZ[9]KM[1];B[aa];W[aa])", "move 2, white A9, is illegal"),
        ("(;SZ[9:13])", "not square"),
        ("(;SZ[21])", "from 2 to 19"),
        ("(;B[a\n\n=1 a])", "\"a\\n\\n=1 a\""),
    ] {
        fs::write(&path, record).unwrap();
        assert!(refusal(server, command).contains(cause), "{record}");
    }
    fs::File::create(&path).unwrap().set_len((64 << 20) + 1).unwrap();
    assert!(refusal(server, command).contains("64 MiB"));
}
