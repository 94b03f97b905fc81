//! GDL games, against the interpreter.

use std::cell::RefCell;

use go_oracle::arbitrary::for_all;
use playout_env::gdl::{self, Budget, Interpreter, Network, Numbering, Rules, State, StateMachine};
use playout_env::{Env, Error, Options};

use crate::{Buffers, Twin, check_against, options};

struct GdlTwin<'a> {
    machine: &'a RefCell<Interpreter>,
    numbering: &'a Numbering,
    state: State,
}

impl Twin for GdlTwin<'_> {
    fn restart(&mut self) {
        self.state = self.machine.borrow_mut().initial_state().unwrap();
    }

    fn play(&mut self, actions: &[u32], _: &[bool]) -> (Vec<f32>, bool) {
        let (machine, state) = (&mut *self.machine.borrow_mut(), &mut self.state);
        let spellings =
            self.numbering.moves().zip(actions).map(|(moves, &action)| &moves[action as usize]);
        let find = |(role, text): (_, &String)| {
            gdl::find_move(machine, state, role, text).unwrap().unwrap()
        };
        let moves = Vec::from_iter(spellings.enumerate().map(find));
        *state = machine.next_state(state, &moves).unwrap();
        let is_stuck =
            (0..moves.len()).any(|role| machine.legal_moves(state, role).unwrap().is_empty());
        let done = is_stuck || machine.is_terminal(state).unwrap();
        let reward = |role| {
            if done {
                f32::from(gdl::goal(&machine.goal_values(state, role).unwrap())) / 100.0
            } else {
                0.0
            }
        };
        ((0..moves.len()).map(reward).collect(), done)
    }

    fn view(&mut self, _: &[bool]) -> (Vec<bool>, Vec<bool>) {
        let mut machine = self.machine.borrow_mut();
        let mask = |names: &[String], length, set: Vec<String>| {
            let mut mask = vec![false; length];
            set.iter().for_each(|name| mask[names.binary_search(name).unwrap()] = true);
            mask
        };
        let legal = Vec::from_iter(self.numbering.moves().enumerate().flat_map(|(role, names)| {
            let moves = machine.legal_moves(&self.state, role).unwrap();
            mask(
                names,
                self.numbering.most_moves(),
                moves.iter().map(|&one| machine.spell(one)).collect(),
            )
        }));
        (
            mask(self.numbering.facts(), self.numbering.facts().len(), machine.facts(&self.state)),
            legal,
        )
    }
}

fn ground(text: &str) -> (Rules, Network) {
    let rules: Rules = text.parse().unwrap();
    let network = Network::ground(&rules, &Budget::default()).unwrap();
    (rules, network)
}

fn check(text: &str, options: &Options, steps: usize) -> usize {
    let (rules, network) = ground(text);
    let (machine, numbering) = (&RefCell::new(Interpreter::new(&rules)), &network.numbering());
    let twin =
        || GdlTwin { machine, numbering, state: machine.borrow_mut().initial_state().unwrap() };
    check_against(options, steps, |options| Env::gdl(&network, options).unwrap(), twin)
}

/// Two roles move at once, one with over 64 moves and one with two. The second is left without a move, and the first
/// without a goal, if it says `rest`.
fn auction() -> String {
    let bids = String::from_iter((0..70).map(|bid| format!("(bid {bid}) ")));
    bids + "(role buyer) (role seller) (init open)
        (<= (legal buyer (offer ?x)) (bid ?x))
        (<= (legal seller wait) (not (true rested))) (<= (legal seller rest) (not (true rested)))
        (<= (next (offered ?x)) (does buyer (offer ?x))) (<= (next rested) (does seller rest))
        (<= (next late) (true (offered ?x))) (<= terminal (true late))
        (<= (goal buyer ?x) (true (offered ?x)) (not (true rested))) (goal seller 50)"
}

#[test]
fn several_shards_equal_the_interpreter() {
    for_all(1, 3, options(1300), |options| {
        assert!(check(&auction(), &options, 5) >= options.games)
    });
}

#[test]
fn every_instruction_set_transposes_its_words() {
    assert!(check(&auction(), &Options::new(70), 4) >= 70);
}

#[test]
fn the_sample_games_equal_the_interpreter() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../gdl/games");
    for name in ["tic-tac-toe", "four-in-a-row", "hex", "lamps", "pond"] {
        let text = std::fs::read_to_string(format!("{folder}/{name}.kif")).unwrap();
        for_all(2, 2, options(4), |options| assert!(check(&text, &options, 70) > 0, "{name}"));
    }
}

#[test]
fn a_refusal_names_the_role() {
    let mut env = Env::gdl(&ground(&auction()).1, &Options::new(1)).unwrap();
    let error = Buffers::after_reset(&mut env).step(&mut env, &[0, 5]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "game 0: action 5 is illegal: the actions of seller go from 0 to 1"
    );
}

#[test]
fn an_endless_game_is_cut_off() {
    let rules = "(role r) (init on) (legal r go) (<= (next on) (true on)) (<= terminal (not (true on))) (goal r 25)";
    let mut env = Env::gdl(&ground(rules).1, &Options::new(1)).unwrap();
    let mut buffers = Buffers::after_reset(&mut env);
    let length = (1..).find(|_| buffers.step(&mut env, &[0]).map(|()| buffers.done[0]).unwrap());
    assert_eq!((length, buffers.rewards[0]), (Some(gdl::MAX_MOVES), 0.25));
}

#[test]
fn a_game_without_moves_or_facts_is_refused() {
    let refusal = |rules| Env::gdl(&ground(rules).1, &Options::new(1)).unwrap_err();
    assert_eq!(refusal("(role r) (init on) (legal r go) terminal"), Error::NoMoves);
    assert_eq!(
        refusal("(role r) (init on) (<= (legal r go) (true off)) (<= terminal (true off))"),
        Error::NoMoves
    );
    assert_eq!(refusal("(role r) (legal r go) (<= terminal (true off))"), Error::NoFacts);
}

mod published {
    use super::*;

    #[test]
    #[ignore = "needs ../shared"]
    fn real_games_equal_the_interpreter() {
        for name in [
            "3pConnectFour",
            "blocker",
            "breakthrough",
            "eightPuzzle",
            "minichess",
            "roshambo2",
            "tron_10x10",
        ] {
            let path = format!("{}/../../shared/gdl/games/{name}.kif", env!("CARGO_MANIFEST_DIR"));
            let text = std::fs::read_to_string(path).unwrap();
            for_all(3, 1, options(3), |options| assert!(check(&text, &options, 130) > 0, "{name}"));
        }
    }
}
