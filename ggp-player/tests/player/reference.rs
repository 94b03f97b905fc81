//! Published games, and a real game manager's bytes.

use std::fs;
use std::time::Instant;

use gdl::kif;
use ggp_player::{Host, Reasoner, Settings};

use crate::{Reply, Running, game, manage, search, send, settings};

fn read(path: &str) -> String {
    let path = format!("{}/../../shared/gdl/{path}", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[test]
#[ignore = "needs ../shared/gdl"]
fn a_recorded_exchange_gets_the_recorded_replies() {
    let (_server, address) = Running::server("--name alice --playouts 100");
    let (record, rules) = (read("protocol.txt"), read("games/ticTacToe.kif"));
    let exchanges = Vec::from_iter(record.split("# request\n").skip(1));
    assert_eq!(exchanges.len(), 12);
    for exchange in exchanges {
        let (request, reply) = exchange.split_once("\n# reply\n").unwrap();
        let (head, body) = request.split_once("Content-Length").unwrap();
        let body = body.lines().last().unwrap().replace("...", &format!("{rules}\n"));
        let head = head.replace("\r\n", "\n").replace('\n', "\r\n");
        let own = Reply::read(send(
            &address,
            format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()),
        ));
        let recorded = kif::read(reply.lines().last().unwrap()).unwrap()[0].to_string();
        let are_moves = own.body.starts_with("(mark ") && recorded.starts_with("(mark ");
        assert!(own.status == 200 && (own.body == recorded || are_moves), "{own:?} for {recorded}");
    }
}

#[test]
#[ignore = "needs ../shared/gdl"]
fn it_makes_legal_moves_in_every_game() {
    let sources = read("SOURCES.tsv");
    let names = sources.lines().skip(1).map(|row| row.split('\t').next().unwrap());
    for name in names.filter(|name| !name.starts_with("invalid/")) {
        for reasoner in [Reasoner::Auto, Reasoner::Interpreter] {
            let mut settings = settings(2, 1);
            (settings.reasoner, settings.memory) = (reasoner, 128 << 20);
            let host = Host::new("alice", &settings);
            let ask = |message: &str| host.answer(message, Instant::now()).expect(name);
            manage(&read(&format!("games/{name}.kif")), "600 600", 4, ask);
        }
    }
}

#[test]
#[ignore = "needs ../shared/gdl"]
fn it_beats_a_random_player_at_connect_four_and_breakthrough() {
    for name in ["connectFour", "breakthrough"] {
        let game = game(&read(&format!("games/{name}.kif")), &Settings::default());
        assert_eq!(search::wins(&game, 6, 1000), 6, "{name}");
    }
}
