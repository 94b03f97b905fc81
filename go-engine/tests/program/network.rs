//! `--network` in each command, with a tiny network of random weights, the built-in one, and KataGo's.

use std::fs;
use std::path::PathBuf;

use go_core::{Game, Komi, Move, Size};
use go_engine::go_net::{Network, Query, Session, random};
use tempfile::TempDir;

use crate::{PROGRAM, command, feed, run_in};

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("net.bin"), random::file(1)).unwrap();
    fs::write(folder.path().join("game.sgf"), "(;SZ[5]KM[0.5];B[ba];W[cc];B[dd])").unwrap();
    folder
}

#[test]
fn evaluate_prints_the_networks_own_answer() {
    let folder = folder();
    let answer =
        &run_in(&folder, "evaluate game.sgf --move 1 --network net.bin --json", &[]).json()[0];
    let mut game = Game::new(Size::new(5).unwrap());
    game.play(go_core::Color::Black, "B5".parse::<Move>().unwrap()).unwrap();
    let network = Network::from_bytes(&random::file(1)).unwrap();
    let expected =
        Session::new(&network).predict(Query::new(&game, Komi::new(0.5).unwrap())).unwrap();

    let number = |value: &serde_json::Value| value.as_f64().map(|number| number as f32);
    let list = |name: &str| Vec::from_iter(answer[name].as_array().unwrap().iter().map(number));
    let mut policy = Vec::from_iter(expected.policy.into_iter().map(Some));
    policy[1] = None;
    assert_eq!((&answer["to_move"], list("policy")), (&"white".into(), policy));
    assert_eq!(list("ownership"), Vec::from_iter(expected.ownership.into_iter().map(Some)));
    assert_eq!(
        [&answer["winrate"], &answer["score"]].map(number),
        [Some(expected.win_rate), Some(expected.lead)]
    );
}

#[test]
fn an_option_of_the_playout_search_asks_for_playouts_unless_the_evaluator_is_named() {
    let folder = folder();
    for (options, unit) in [
        ("--visits 9", "(8 visits"),
        ("--playouts 50", "(50 playouts"),
        ("--playouts 50 --visits 9 --evaluator network", "(8 visits"),
        ("--seconds 0.01 --evaluator playouts", " playouts in"),
    ] {
        let mut command = command(&format!("gtp --network net.bin {options}"), &[]);
        command.current_dir(&folder);
        let log = feed(command, b"boardsize 5\ngenmove b\n").stderr;
        assert!(
            log.contains(unit) && log.contains("not used") == unit.contains("playouts"),
            "{options}: {log}"
        );
    }
}

#[test]
fn the_built_in_network_is_the_default_where_it_is_stronger_than_playouts() {
    for (options, size, unit) in [
        ("--seconds 0.2", 7, " visits in"),
        ("--seconds 0.2 --backend simd", 19, " visits in"),
        ("--seconds 0.01", 6, " playouts in"),
        ("--seconds 0.01 --backend scalar", 9, " playouts in"),
        ("--seconds 0.01 --policy uniform", 9, " playouts in"),
        ("--seconds 0.2 --evaluator network", 5, " visits in"),
        ("--visits 9", 5, "(8 visits"),
        ("--level 2", 5, "(11 visits"),
        ("--level 8 --visits 500", 9, "(39 visits"),
    ] {
        let script = format!("boardsize {size}\ngenmove b\n");
        let log = feed(command(&format!("gtp {options}"), &[]), script.as_bytes()).stderr;
        assert!(log.contains(unit), "{options} on {size}: {log}");
    }
    let record = b"(;SZ[9]KM[7];B[ee];W[aa];B[cc];W[ia])";
    let answer = &feed(command("evaluate - --json", &[]), record).json()[0];
    assert!(answer["winrate"].as_f64() > Some(0.9), "{answer}");
}

#[test]
fn it_plays_reviews_and_holds_a_match() {
    let (folder, network) = (&folder(), "--network net.bin --visits 12 --threads 1 --json");
    let played = run_in(folder, &format!("play --size 4 --rules aga {network}"), &[]).json();
    assert!(played.last().unwrap()["result"].is_string());

    let reviewed = run_in(folder, &format!("analyze game.sgf {network}"), &[]).json();
    let visits = |row: &serde_json::Value| row["candidates"][0]["playouts"].as_u64().unwrap();
    assert!(reviewed.len() == 3 && reviewed.iter().all(|row| (1..12).contains(&visits(row))));
    run_in(folder, &format!("analyze game.sgf --move 2 --svg board.svg {network}"), &[]).json();
    assert!(fs::read_to_string(folder.path().join("board.svg")).unwrap().contains("<circle"));

    let opponent = format!("'{PROGRAM}' --playouts 50 --resign-below 0");
    let words =
        format!("match --size 4 --rules japanese --resign-below 0 --sgf-dir games {network}");
    let run = run_in(folder, &words, &["--opponent", &opponent, "--referee", &opponent]);
    assert_eq!([&run.json()[0]["refereed"], &run.json()[0]["forfeits"]], [2, 0]);
    let cpu_time = &run.json()[0]["cpu_seconds_per_move"];
    assert!(cpu_time["ours"].as_f64() > Some(0.0), "{run:?}");
    assert_eq!(cpu_time["opponent"].is_number(), cfg!(target_os = "linux"), "{run:?}");
    assert!(
        fs::read_to_string(folder.path().join("games/game-0001.sgf"))
            .unwrap()
            .contains("RU[Japanese]")
    );
}

#[test]
fn a_refusal_names_its_cause() {
    let folder = &folder();
    fs::write(folder.path().join("cut.bin"), &random::file(1)[..3000]).unwrap();
    for (words, cause) in [
        ("gtp --network none.bin", "cannot read the network \"none.bin\""),
        ("play --network cut.bin", "cannot read the network \"cut.bin\""),
        ("analyze game.sgf --network game.sgf", "cannot read the network"),
        ("evaluate game.sgf --network net.bin --move 4", "past the game's last move, 3"),
        ("gtp --visits 5 --playouts 9", "need a network, and --playouts asks for playouts"),
        ("gtp --level 3 --search flat", "--level needs a network, and --search asks"),
        ("gtp --level 11", "from 1 to 10"),
        #[cfg(not(feature = "cuda"))]
        ("evaluate game.sgf --backend cuda", "--features cuda"),
        ("gtp --network net.bin --puct exploration=-1", "exploration is from 0 to 100"),
        ("gtp --network net.bin --puct haste=1", "none of exploration"),
        ("gtp --rules chess", "chinese, japanese"),
    ] {
        let run = run_in(folder, words, &[]);
        assert!(
            run.code != Some(0) && run.stdout.is_empty() && run.stderr.contains(cause),
            "{words}: {run:?}"
        );
    }
}

#[test]
#[ignore = "needs KataGo's network b6, under KATAGO_DIR"]
fn a_real_network_plays_and_counts_the_cases() {
    let b6 = PathBuf::from(std::env::var_os("KATAGO_DIR").expect("KATAGO_DIR is set")).join(
        "etc/conda/test-files/katago/0/cpp/tests/models/g170-b6c96-s175395328-d26788732.bin.gz",
    );
    let last_reply = |script: &str| {
        let mut command =
            command("gtp --visits 100 --seed 1 --threads 1 --network", &[b6.to_str().unwrap()]);
        command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"));
        let run = feed(command, script.as_bytes());
        assert!(run.code == Some(0) && !run.stdout.contains('?'), "{run:?}");
        run.stdout.trim_end().rsplit_once("= ").unwrap().1.to_owned()
    };
    assert_eq!(last_reply(include_str!("../cases/japanese-play.gtp")), "pass");
    assert_eq!(last_reply(include_str!("../cases/set-up-as-handicap.gtp")), "B+8.5");
    assert!(last_reply(include_str!("../cases/early-pass.gtp")).parse::<go_core::Point>().is_ok());
    for (record, score) in [
        ("japanese-count", "W+0.5"),
        ("bent-four", "W+9.5"),
        ("handicap-rules", "B+2"),
        ("seki-dame", "W+"),
    ] {
        let counted = last_reply(&format!("loadsgf {record}.sgf\nfinal_score\n"));
        assert!(counted.starts_with(score), "{record}: {counted}");
    }
}
