//! Lines, moves, clocks and refusals.

use std::io::{self, BufReader, Read, Write};

use go_engine::gtp::MAX_LINE;
use go_oracle::arbitrary::for_all;
use proptest::{collection::vec, sample::select};

use crate::{KO, ask, send, server, state};

#[test]
fn ids_line_ends_tabs_comments_and_blank_lines() {
    let input =
        "\u{feff}1 name\r\n\r\n \t \n# note\n\t22\tprotocol_version # why\nna\x07me\n7\n3 name";
    let replies = "=1 Playout\n\n=22 2\n\n= Playout\n\n?7 unknown command\n\n=3 Playout\n\n";
    assert_eq!(send(&mut server(""), input), replies);
    assert_eq!(send(&mut server(""), b"name # caf\xe9\n"), "= Playout\n\n");
}

#[test]
fn quit_is_the_last_command_answered() {
    assert_eq!(send(&mut server(""), "quit\nname\n"), "= \n\n");
}

#[test]
fn the_required_commands_are_listed_and_known() {
    let server = &mut server("");
    let listed = ask(server, "list_commands");
    let required = "protocol_version name version known_command list_commands quit boardsize \
                    clear_board komi play genmove";
    assert!(required.split(' ').all(|name| listed.lines().any(|line| line == name)));
    assert!(listed.lines().all(|name| ask(server, &format!("known_command {name}")) == "true"));
    assert_eq!(ask(server, "known_command fly"), "false");
    assert!(ask(server, "version").split('.').all(|part| part.parse::<u32>().is_ok()));
}

#[test]
fn colours_come_in_any_case_and_order() {
    let server = &mut server("boardsize 9\nplay W d4\nplay White E5\nplay bLaCk j9\nplay B PaSs\n");
    assert_eq!(ask(server, "list_stones WHITE"), "E5 D4");
    ask(server, "genmove B");
    assert_eq!(ask(server, "list_stones b").split(' ').count(), 2);
}

#[test]
fn komi_survives_boardsize_and_clear_board() {
    let server = &mut server("komi -3\nplay b a1\nboardsize 13\nplay b b2\nclear_board\n");
    let replies = send(server, "get_komi\nquery_boardsize\nlist_stones b\nundo\n");
    assert_eq!(replies, "= -3.0\n\n= 13\n\n= \n\n? cannot undo\n\n");
}

#[test]
fn undo_follows_a_resignation_and_a_pass() {
    let server = &mut server("boardsize 5\nkomi 99\nplay b c3\nplay w pass\n");
    assert_eq!(ask(server, "genmove b"), "resign");
    assert_eq!(
        send(server, "undo\nlist_stones b\nundo\nlist_stones b"),
        "= \n\n= C3\n\n= \n\n= \n\n"
    );
}

#[test]
fn undo_restores_stones_prisoners_and_the_ko() {
    let server = &mut server(KO);
    let before = state(server);
    send(server, "play w d1\nplay b a4\nundo\nundo\n");
    assert_eq!(state(server), before);
    assert_eq!(send(server, "captures b\nundo\ncaptures b"), "= 1\n\n= \n\n= 0\n\n");
}

#[test]
fn play_takes_a_longer_repetition_that_genmove_never_makes() {
    let server = &mut server(KO);
    assert_eq!(ask(server, "is_legal w b3"), "0");
    assert_eq!(ask(server, "all_legal w"), "D4 D2 C1 D1");
    send(server, "play w pass\nplay b pass\n");
    assert_eq!(ask(server, "is_legal w b3"), "1");
    assert_ne!(ask(server, "reg_genmove w"), "B3");
    ask(server, "play w b3");
}

#[test]
fn reg_genmove_names_the_move_of_genmove_without_playing_it() {
    let server = &mut server("boardsize 5\n");
    let (before, proposed) = (state(server), ask(server, "reg_genmove b"));
    assert_eq!(state(server), before);
    assert_eq!(ask(server, "genmove b"), proposed);
    assert_eq!(ask(server, "list_stones b"), proposed);
}

#[test]
fn showboard_and_final_score() {
    let server = &mut server("boardsize 3\nkomi 0.5\nplay b b1\nplay b b2\nplay b b3\n");
    let board = "\n   A B C\n 3 . X . 3\n 2 . X . 2\n 1 . X . 1\n   A B C\n\
                 Black (X) has captured 0, and White (O) 0";
    assert_eq!(ask(server, "showboard"), board);
    assert_eq!(ask(server, "final_score"), "B+8.5");
    assert_eq!(send(server, "komi 9\nfinal_score"), "= \n\n= 0\n\n");
}

/// Each side has two eyes, and White's stone on A1 is dead.
const DEAD_STONE: &str = "boardsize 5\nkomi 0.5\nplay w a1\n\
    play b c1\nplay b c2\nplay b c3\nplay b c4\nplay b c5\nplay b b3\nplay b a3\nplay b b5\nplay b b4\n\
    play w d1\nplay w d2\nplay w d3\nplay w d4\nplay w d5\nplay w e2\nplay w e4\n";

#[test]
fn final_status_list_has_a_line_for_each_group() {
    let server = &mut server(DEAD_STONE);
    assert_eq!(ask(server, "final_status_list DEAD"), "A1");
    assert_eq!(ask(server, "final_status_list seki"), "");
    let alive = "B5 C5 B4 C4 A3 B3 C3 C2 C1\nD5 D4 E4 D3 D2 E2 D1";
    assert_eq!(ask(server, "final_status_list alive"), alive);
    assert_eq!(ask(server, "final_score"), "B+4.5");
}

#[test]
fn a_cleanup_move_captures_what_a_plain_one_leaves() {
    let server = &mut server(&format!("{DEAD_STONE}play w pass\n"));
    assert_ne!(ask(server, "kgs-genmove_cleanup b"), "pass");
    ask(server, "undo");
    assert_eq!(ask(server, "genmove b"), "pass");
}

/// The playouts of the search that ends `input`, whose limit is 200 for each of 26 moves.
fn playouts_after(input: &str) -> u64 {
    let mut log = Vec::new();
    server(&format!("boardsize 5\nkomi 0.5\n{input}"))
        .serve(&b"genmove b"[..], io::sink(), &mut log)
        .unwrap();
    let log = String::from_utf8(log).unwrap();
    log.split(['(', ' ']).nth_back(4).unwrap().parse().unwrap()
}

#[test]
fn a_clock_without_time_gets_a_move_from_one_round() {
    for input in [
        "time_settings 0 0 0\n",
        "time_settings 1e6 0 0\ntime_left b 0 0\n",
        "time_left black -3 0\n",
        "kgs-time_settings absolute 0\n",
        "kgs-time_settings canadian 0 1e6 5\ntime_left b 0 2\n",
    ] {
        assert!(playouts_after(input) <= 16, "{input}");
    }
}

/// One stone is due in no time at all. Once it is played, a new period begins.
#[test]
fn the_engine_keeps_its_own_clock_when_it_is_not_told_the_time() {
    let last_stone = "time_settings 0 1e6 5\ntime_left b 0 1\n";
    assert!(playouts_after(last_stone) <= 16);
    assert_eq!(playouts_after(&format!("{last_stone}genmove b\nundo\n")), 5200);
}

#[test]
fn a_long_clock_or_none_leaves_the_other_limits() {
    for input in [
        "time_settings 0 1 0\ntime_left b 0 0\n",
        "time_settings 0 0 0\nkgs-time_settings NONE\n",
        "time_settings 1e300 0 0\ntime_left w 0 0\n",
        "time_settings 1e6 0 0\ntime_left b 0 0\nclear_board\n",
        "time_settings 0 1e6 10\ntime_left b 0 0\n",
        "kgs-time_settings byoyomi 0 1e4 4000000000\ntime_left b 1e4 4000000000\n",
    ] {
        assert_eq!(playouts_after(input), 5200, "{input}");
    }
}

#[test]
fn a_refused_command_names_the_cause_and_changes_nothing() {
    let server = &mut server(KO);
    let before = state(server);
    for (command, cause) in [
        (&b"fly"[..], "unknown command"),
        (b"play w e1", "E1 is off the 4x4 board"),
        (b"is_legal w a5", "A5 is off the 4x4 board"),
        (b"play w i1", "without I"),
        (b"play w a99999999999999999999", "a number from 1 to 19"),
        (b"play red d1", "a colour is"),
        (b"genmove 1", "a colour is"),
        (b"play w", "the form is \"play COLOR VERTEX\""),
        (b"play w d1 d2", "the form is"),
        (b"clear_board now", "the form is \"clear_board\""),
        (b"play w b4", "illegal move: white B4: the point is occupied"),
        (b"play w a1", "illegal move: white A1: the move is suicide"),
        (b"play w b3", "illegal move: white B3: the move retakes a ko"),
        (b"komi nan", "komi is a number"),
        (b"komi -inf", "komi is a number"),
        (b"komi 1e40", "komi is a number"),
        (b"boardsize 0", "unacceptable size"),
        (b"boardsize 25", "unacceptable size: a board size is a whole number from 2 to 19"),
        (b"boardsize 18446744073709551625", "unacceptable size"),
        (b"boardsize -9", "syntax error"),
        (b"time_settings -1 0 0", "a time is a number of seconds, from 0"),
        (b"time_settings 5 nan 1", "a time is"),
        (b"time_settings 5 1 -1", "a count is"),
        (b"time_left b soon 0", "a time is"),
        (b"time_left b 5", "the form is"),
        (b"kgs-time_settings", "the form is"),
        (b"kgs-time_settings byoyomi 5 1", "the forms are"),
        (b"kgs-time_settings absolute -5", "a time is"),
        (b"final_status_list undead", "alive, dead or seki"),
        (b"play w d1\xff", "not UTF-8"),
        (b"\xff\xfe", "not UTF-8"),
    ] {
        let mut log = Vec::new();
        let mut reply = Vec::new();
        server.serve(&[b"5 ", command].concat()[..], &mut reply, &mut log).unwrap();
        let all = String::from_utf8([reply, log].concat()).unwrap();
        assert!(all.starts_with("?5 ") && all.contains(cause), "{all}");
        assert_eq!(state(server), before);
    }
}

#[test]
fn a_line_may_fill_the_limit_and_no_more() {
    let line = |length: usize, end| format!("9 name{}{end}name\n", " ".repeat(length - 6));
    let refused = "?9 the line is over the limit of 1 MiB\n\n= Playout\n\n";
    for end in ["\n", "\r\n"] {
        assert_eq!(send(&mut server(""), line(MAX_LINE, end)), "=9 Playout\n\n= Playout\n\n");
        for length in [MAX_LINE + 1, MAX_LINE + 2, 3 * MAX_LINE] {
            assert_eq!(send(&mut server(""), line(length, end)), refused);
        }
    }
}

#[test]
fn an_endless_line_is_refused_at_once_and_the_reply_is_flushed() {
    struct StopAtFlush;
    impl Write for StopAtFlush {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Err(io::Error::other("flushed"))
        }
    }
    let mut input = BufReader::new(io::repeat(b'x').take(100 * MAX_LINE as u64));
    let stop = server("").serve(&mut input, StopAtFlush, io::sink()).unwrap_err();
    assert_eq!(stop.to_string(), "flushed");
    assert!(input.get_ref().limit() > 98 * MAX_LINE as u64);
}

#[test]
fn any_words_get_one_reply_a_line() {
    let commands = "play genmove undo komi boardsize clear_board is_legal final_score 12 é \
                    time_left kgs-time_settings final_status_list";
    let arguments = "b w a1 b2 c3 t19 pass 3 -1 nan absolute dead # \u{1b} \u{2028}";
    let words = |text: &'static str| select(text.split(' ').collect::<Vec<_>>());
    for_all(1, 60, vec((words(commands), vec(words(arguments), 0..3)), 0..40), |lines| {
        let server = &mut server("boardsize 3\n");
        for (command, arguments) in lines {
            let before = state(server);
            let reply = send(server, format!("{command} {}\n", arguments.join(" ")));
            assert_eq!(reply.find("\n\n"), Some(reply.len() - 2));
            assert!(reply.starts_with('=') || (reply.starts_with('?') && state(server) == before));
        }
    });
}
