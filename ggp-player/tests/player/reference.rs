//! Published games, and a real game manager's bytes.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::time::Instant;

use gdl::kif::{self, Expression};
use gdl::{Interpreter, Move, State, StateMachine, find_move};
use ggp_player::{Host, Reasoner, Settings};

use crate::{Reply, Running, game, manage, search, send, settings};

fn read(path: &str) -> String {
    let path = format!("{}/../../shared/gdl/{path}", env!("CARGO_MANIFEST_DIR"));
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[test]
#[ignore = "needs ../shared/gdl"]
fn a_recorded_exchange_gets_the_recorded_replies_or_equally_good_moves() {
    let (_server, address) = Running::server("--name alice --playouts 20000 --threads 1 --seed 1");
    let (record, rules) = (read("protocol.txt"), read("games/ticTacToe.kif"));
    let exchanges = Vec::from_iter(record.split("# request\n").skip(1));
    assert_eq!(exchanges.len(), 12);
    let mut referee = Interpreter::new(&rules.parse().unwrap());
    let (mut state, mut forced_moves) = (referee.initial_state().unwrap(), 0);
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
        assert_eq!(own.status, 200, "{own:?} for {recorded}");

        let message = kif::read(&body).unwrap().remove(0);
        let items = message.items().unwrap();
        if items[0].word() != Some("PLAY") {
            assert_eq!(own.body, recorded);
            continue;
        }
        state = match items[2].items() {
            None => referee.initial_state().unwrap(),
            Some(reported) => {
                let find = |(role, played): (usize, &Expression<'_>)| {
                    find_move(&mut referee, &state, role, &played.to_string()).unwrap().unwrap()
                };
                let moves = Vec::from_iter(reported.iter().enumerate().map(find));
                referee.next_state(&state, &moves).unwrap()
            }
        };
        // Where several moves are equally good, ours need not be the recorded player's.
        let best = best_moves(&mut referee, &state);
        assert!(best.contains(&own.body), "{} is not among {best:?}", own.body);
        if best.len() == 1 {
            assert_eq!(own.body, recorded);
            forced_moves += 1;
        }
    }
    assert_eq!(forced_moves, 2);
}

/// The first role's moves that keep the minimax value of a game of alternating turns.
fn best_moves(referee: &mut Interpreter, state: &State) -> Vec<String> {
    let mut known = HashMap::new();
    let best = minimax(referee, state, &mut known);
    let mut moves = joint_moves(referee, state);
    moves.retain(|joint| known[&referee.next_state(state, joint).unwrap()] == best);
    let spellings = BTreeSet::from_iter(moves.iter().map(|joint| referee.spell(joint[0])));
    spellings.into_iter().collect()
}

/// The first role's goal under best play.
fn minimax(referee: &mut Interpreter, state: &State, known: &mut HashMap<State, u8>) -> u8 {
    if let Some(&goal) = known.get(state) {
        return goal;
    }
    let goal = if referee.is_terminal(state).unwrap() {
        referee.goal_values(state, 0).unwrap()[0]
    } else {
        let first_chooses = referee.legal_moves(state, 0).unwrap().len() > 1;
        let goals = joint_moves(referee, state).into_iter().map(|joint| {
            let next = referee.next_state(state, &joint).unwrap();
            minimax(referee, &next, known)
        });
        if first_chooses { goals.max() } else { goals.min() }.unwrap()
    };
    known.insert(state.clone(), goal);
    goal
}

fn joint_moves(referee: &mut Interpreter, state: &State) -> Vec<[Move; 2]> {
    let [first, second] = [0, 1].map(|role| referee.legal_moves(state, role).unwrap());
    first.iter().flat_map(|&one| second.iter().map(move |&other| [one, other])).collect()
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
