//! Setting the rules, playing by them, and handicaps as controllers send them.

use go_core::{Color, Ruleset};
use go_engine::gtp::Server;
use serde_json::{Value, json};

use crate::{ask, network_server, refusal, send, server};

/// Sends a script, and returns the reply to its last command.
fn last_reply(server: &mut Server, script: &str) -> String {
    let (setup, last) = script.trim_end().rsplit_once('\n').unwrap();
    assert!(!send(server, setup).contains('?'));
    ask(server, last)
}

/// A record among go-sgf's cases.
fn load(server: &mut Server, name: &str) -> String {
    send(server, format!("loadsgf {}/../go-sgf/tests/cases/{name}", env!("CARGO_MANIFEST_DIR")))
}

#[test]
fn under_japanese_rules_it_passes_where_a_stone_would_lose_the_game() {
    let server = &mut server("");
    assert_eq!(last_reply(server, include_str!("../cases/japanese-play.gtp")), "pass");
    assert_eq!(ask(server, "final_score"), "B+0.5");
}

#[test]
fn a_pass_on_an_open_board_ends_the_game_only_under_tromp_taylor_rules() {
    let script = include_str!("../cases/early-pass.gtp");
    for rules in ["chinese", "japanese", "aga", "tromp-taylor"] {
        let setup = format!("kata-set-rules {rules}");
        let reply = last_reply(
            &mut server(&setup),
            &script.replace("genmove", "time_settings 0 1 1\ntime_left b 0.4 1\ngenmove"),
        );
        assert_eq!(reply == "pass", rules == "tromp-taylor", "{rules}: {reply}");
    }
}

#[test]
fn a_problems_stones_are_no_handicap() {
    assert_eq!(
        last_reply(&mut server(""), include_str!("../cases/set-up-as-handicap.gtp")),
        "B+8.5"
    );
}

#[test]
fn an_opening_run_of_black_moves_is_a_handicap_until_a_white_run_follows() {
    let server = &mut server("kata-set-rule friendlyPassOk false\nboardsize 9\nkomi 0.5");
    // The board is counted as it stands, and Chinese rules give White a point for each handicap stone.
    assert_eq!(
        last_reply(server, "play b c3\nplay b g7\nplay b c7\nplay w e5\nfinal_score"),
        "W+1.5"
    );
    assert_eq!(last_reply(server, "play w e4\nfinal_score"), "B+0.5");
    assert_eq!(last_reply(server, "undo\nplay b e4\nfinal_score"), "W+0.5");
}

#[test]
fn katagos_rules_read_back() {
    let server = &mut server("kata-set-rules japanese\nboardsize 9");
    let get = |server: &mut Server| {
        serde_json::from_str::<Value>(&ask(server, "kata-get-rules")).unwrap()
    };
    let japanese = json!({
        "hasButton": false, "ko": "SIMPLE", "scoring": "TERRITORY", "suicide": false, "tax": "SEKI",
        "whiteHandicapBonus": "0", "friendlyPassOk": true,
    });
    assert_eq!(get(server), japanese);
    for rules in [Ruleset::AGA, Ruleset::NEW_ZEALAND, Ruleset::TROMP_TAYLOR, Ruleset::JAPANESE] {
        ask(server, &format!("kata-set-rules {rules}"));
        let fields = format!("{:#}", get(server)).replace('\n', " ");
        assert_eq!(last_reply(server, &format!("kgs-rules chinese\nkata-set-rules {fields}")), "");
        assert_eq!(server.game().rules(), rules);
    }
    for (rules, cause) in [
        (r#"{"ko":"POSITIONAL","hasButton":true}"#, "hasButton is false"),
        (r#"{"tax":"ALL"}"#, "tax is NONE or SEKI"),
        (r#"{"scoring":"AREA","tax":"SEKI"}"#, "tax is NONE with AREA"),
        (r#"{"komi":7}"#, "unknown rule"),
        ("{", "JSON"),
        ("stone-scoring", "chinese, japanese"),
    ] {
        assert!(refusal(server, &format!("kata-set-rules {rules}")).contains(cause), "{rules}");
    }
}

#[test]
fn suicide_is_played_where_the_rules_allow_it() {
    let setup = "boardsize 5\nplay w a2\nplay w b2\nplay w c1\nplay b a1";
    for server in [&mut server(setup), &mut network_server(setup)] {
        assert_eq!(
            [ask(server, "is_legal b b1"), refusal(server, "play b b1")],
            ["0", "illegal move"]
        );
        assert_eq!(last_reply(server, "kgs-rules new_zealand\nis_legal b b1"), "1");
        assert_eq!(last_reply(server, "play b b1\nlist_stones b"), "");
        ask(server, "genmove w");
    }
}

#[test]
fn a_records_rules_hold_for_its_game_unless_the_server_has_its_own() {
    let usual = &mut server("kgs-rules aga");
    load(usual, "japanese-count.sgf");
    assert_eq!(usual.game().rules(), Ruleset::JAPANESE);
    ask(usual, "clear_board");
    assert_eq!(usual.game().rules(), Ruleset::AGA);

    let insistent = &mut server("").with_rules(Ruleset::CHINESE);
    load(insistent, "japanese-count.sgf");
    assert_eq!(ask(insistent, "final_score"), "B+2.5");
}

#[test]
fn every_servers_records_load() {
    for (name, komi, black) in [
        ("fox-komi-zero.sgf", "6.5", None),
        ("komi-in-stones.sgf", "7.5", None),
        ("komi-word.sgf", "5.5", None),
        ("suicide.sgf", "", Some("E5 G3")),
        ("gib.gib", "6.5", Some("R16 Q3")),
        ("ngf.ngf", "6.5", Some("R16 Q3")),
    ] {
        let server = &mut server("komi 1");
        assert!(load(server, name).starts_with('='), "{name}");
        assert!(komi.is_empty() || ask(server, "get_komi") == komi, "{name}");
        assert!(black.is_none_or(|black| ask(server, "list_stones b") == black), "{name}");
    }
    let server = &mut server("");
    load(server, "handicap-no-ab.sgf");
    let black = server.game().board().stones(Color::Black);
    assert!(["D4", "Q4", "D16", "Q16"].iter().all(|point| black.contains(point.parse().unwrap())));
}

#[test]
fn fischer_time_is_checked() {
    let server = &mut server("kata-time_settings fischer-capped 60 5.5 120 -1");
    assert!(
        refusal(server, "kata-time_settings fischer-capped 60 5 30 -1")
            .contains("below the main time")
    );
    assert!(refusal(server, "kata-time_settings fischer 60").contains("fischer MAIN INCREMENT"));
    assert!(refusal(server, "kata-time_settings fischer 60 nan").contains("a time is"));
}
