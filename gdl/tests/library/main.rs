//! The library, through its public items.

mod agreement;
mod arbitrary;
mod limits;
mod meaning;
mod negation;
mod playouts;
mod reference;
mod rewriting;
mod signature;
mod validity;

use gdl::{Budget, Form, Interpreter, Network, Rules, State, StateMachine};

const GAMES: [&str; 5] = [
    include_str!("../../games/tic-tac-toe.kif"),
    include_str!("../../games/four-in-a-row.kif"),
    include_str!("../../games/hex.kif"),
    include_str!("../../games/lamps.kif"),
    include_str!("../../games/pond.kif"),
];

type Machine = Box<dyn StateMachine>;

fn rules(text: &str) -> Rules {
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn network(rules: &Rules) -> Network {
    Network::ground(rules, &Budget::default()).unwrap()
}

fn both(text: &str) -> [Machine; 2] {
    let rules = rules(text);
    [Box::new(Interpreter::new(&rules)), Box::new(network(&rules).machine())]
}

/// The interpreter, and a network in each form.
fn all(text: &str) -> [Machine; 3] {
    let rules = rules(text);
    let [plain, rewritten] = [Form::Plain, Form::Rewritten]
        .map(|form| Network::ground_as(&rules, form, &Budget::default()).unwrap().machine());
    [Box::new(Interpreter::new(&rules)), Box::new(plain), Box::new(rewritten)]
}

/// Sorted.
fn legal(machine: &mut Machine, state: &State, role: usize) -> Vec<String> {
    let moves = machine.legal_moves(state, role).unwrap();
    let mut moves = Vec::from_iter(moves.into_iter().map(|one| machine.spell(one)));
    moves.sort();
    moves
}

fn play(machine: &mut Machine, state: &State, moves: &[impl AsRef<str>]) -> State {
    let find = |(role, text): (usize, &_)| {
        let text = AsRef::<str>::as_ref(text);
        gdl::find_move(&mut **machine, state, role, text).unwrap().expect(text)
    };
    let moves = Vec::from_iter(moves.iter().enumerate().map(find));
    machine.next_state(state, &moves).unwrap()
}

/// Seeded, unless the environment asks for other cases or more.
fn cases(count: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    let (mut config, is_set) = (Config::default(), |name| std::env::var_os(name).is_some());
    config.failure_persistence = None;
    config.cases = if is_set("PROPTEST_CASES") { config.cases } else { count };
    config.rng_seed = if is_set("PROPTEST_RNG_SEED") { config.rng_seed } else { RngSeed::Fixed(8) };
    config
}
