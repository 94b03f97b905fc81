//! Sheets that are too large, too deep or without end meet a limit, and those just below it play.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use gdl::kif::{MAX_BYTES, MAX_DEPTH};
use gdl::{Budget, Error, Fault, Form, Interpreter, Network, Rules, StateMachine, play_out};

use crate::{GAMES, both, legal, rules};

const END: &str = "(role r) (<= terminal (true over)) (goal r 100)";

#[test]
fn a_sheet_may_be_as_deep_and_as_long_as_the_limits() {
    let term = |depth| format!("{}x{}", "(f ".repeat(depth), ")".repeat(depth));
    let nested = |depth: usize| format!("{END}\n(legal r {})", term(depth - 1));
    for mut machine in both(&nested(MAX_DEPTH)) {
        let start = machine.initial_state().unwrap();
        assert_eq!(legal(&mut machine, &start, 0), [term(MAX_DEPTH - 1)]);
    }
    for depth in [MAX_DEPTH + 1, 1_000_000] {
        let error = nested(depth).parse::<Rules>().unwrap_err();
        assert_eq!(error.to_string(), "line 2: terms are nested past the limit of 256 levels");
    }
    let long = |bytes: usize| GAMES[0].to_owned() + &" ".repeat(bytes - GAMES[0].len());
    assert_eq!(rules(&long(MAX_BYTES)).roles().len(), 2);
    assert!(long(MAX_BYTES + 1).parse::<Rules>().unwrap_err().to_string().contains("16 MiB"));
}

#[test]
fn long_chains_need_no_stack() {
    let links = 0..30_000;
    let relations = String::from_iter(links.clone().map(|n| format!("(<= p{} p{n})", n + 1)));
    let facts = String::from_iter(links.map(|n| format!("(after {n} {})", n + 1)));
    let text = format!(
        "{END} (init on) (<= p0 (true on)) {relations} {facts} (<= (reach 0) (true on))
        (<= (reach ?y) (after ?x ?y) (reach ?x)) (<= (legal r go) p30000 (reach 30000))"
    );
    for mut machine in both(&text) {
        let start = machine.initial_state().unwrap();
        assert_eq!(legal(&mut machine, &start, 0), ["go"]);
    }
}

#[test]
fn terms_that_grow_without_end_hit_a_limit() {
    for larger in ["(s ?n)", "(pair ?n ?n)"] {
        let rules = rules(&format!(
            "{END} (legal r go) (init (c 0)) (<= (next (c {larger})) (true (c ?n)))"
        ));
        assert_eq!(Network::ground(&rules, &Budget::default()).unwrap_err(), Error::Growth);
        let mut machine = Interpreter::new(&rules);
        let start = machine.initial_state().unwrap();
        assert_eq!(play_out(&mut machine, &start, 1, None), Err(Error::Growth));
        assert_eq!(machine.legal_moves(&start, 0).unwrap().len(), 1);
    }
}

/// It has a million million legal moves.
fn vast() -> Rules {
    let digits = String::from_iter((0..100).map(|digit| format!("(d {digit})")));
    let rule = "(<= (legal r (m ?a ?b ?c ?d ?e ?f)) (d ?a) (d ?b) (d ?c) (d ?d) (d ?e) (d ?f))";
    rules(&format!("{END} {digits} {rule}"))
}

#[test]
fn both_reasoners_keep_to_a_budget() {
    for (budget, error) in [
        (Budget::default().with_memory(1 << 20), Error::Memory(1 << 20)),
        (Budget::default().with_deadline(Instant::now()), Error::Time),
        (Budget::default().with_stop(Arc::new(AtomicBool::new(true))), Error::Time),
    ] {
        assert_eq!(Network::ground(&vast(), &budget).unwrap_err(), error);
        let mut machine = Interpreter::new(&vast());
        let start = machine.initial_state().unwrap();
        machine.set_budget(budget);
        // The second time, it must not take what it had found for the whole answer.
        assert_eq!(
            [0, 0].map(|role| machine.legal_moves(&start, role)),
            [Err(error.clone()), Err(error)]
        );
        assert_eq!(machine.goal_values(&start, 0), Ok(vec![100]));
    }
}

#[test]
fn an_interpreter_that_is_full_forgets_and_plays_on() {
    // Every move asks about 200 terms that no earlier one has.
    let digits = String::from_iter((0..200).map(|digit| format!("(d {digit})")));
    let rules = rules(&format!(
        "{END} {digits} (init (c 0)) (<= (next (c (s ?n))) (true (c ?n))) (<= (odd ?x) (d ?x))
        (<= bad (true (c ?n)) (d ?d) (odd (pair ?n ?d))) (<= (legal r (go ?n)) (true (c ?n)) (not bad))"
    ));
    let mut machine: crate::Machine = Box::new(Interpreter::new(&rules));
    machine.set_budget(Budget::default().with_memory(300_000));
    let (mut state, mut count) = (machine.initial_state().unwrap(), "0".to_owned());
    for _ in 0..200 {
        state = crate::play(&mut machine, &state, &[format!("(go {count})")]);
        count = format!("(s {count})");
    }
    assert_eq!(machine.facts(&state), [format!("(c {count})")]);
}

#[test]
fn ors_that_cannot_be_chained_hit_a_limit() {
    let ors = format!("(or (p ?x{}) q) ", " a".repeat(100)).repeat(40);
    let error = format!("{END} (legal r go)\n(<= s {ors})").parse::<Rules>().unwrap_err();
    assert_eq!((error.fault, error.line), (Fault::Limit, Some(2)));
}

#[test]
fn the_network_leaves_out_what_play_cannot_reach() {
    let corridor = "(then 1 2) (then 2 3) (then 3 4) (init (at 1)) (init (wall 3)) (base (at 9))
        (<= (legal r (go ?y)) (true (at ?x)) (then ?x ?y) (not (true (wall ?y))))
        (<= (next (at ?y)) (does r (go ?y)))";
    for (walls, facts) in [("(<= (next (wall ?x)) (true (wall ?x)))", 3), ("", 5)] {
        assert_eq!(crate::network(&rules(&format!("{END} {corridor} {walls}"))).facts(), facts);
    }
}

#[test]
fn a_short_sheet_cannot_expand_to_a_vast_one() {
    let ors = "(or (p ?x) (q ?y)) ".repeat(18);
    let error = format!("{END} (p a) (q b) (<= (legal r go) {ors})").parse::<Rules>().unwrap_err();
    assert_eq!(error.fault, Fault::Limit);
}

#[test]
fn recursion_through_chained_ors_asks_no_ever_deeper_questions() {
    let ors = "(or y z) ".repeat(5);
    let text = format!(
        "{END} (dom (f a)) y z (<= (p ?x) (p (f ?x)) (dom (f ?x)) {ors}) (<= (legal r go) (not (p a)))"
    );
    for mut machine in both(&text) {
        let start = machine.initial_state().unwrap();
        assert_eq!(legal(&mut machine, &start, 0), ["go"]);
    }
}

#[test]
fn an_interpreter_forgets_its_finished_playouts() {
    // Each game builds facts that no other has.
    let digits = String::from_iter((0..20).map(|n| format!("(legal r {n}) (after {n} {})", n + 1)));
    let rules = rules(&format!(
        "{END} {digits} (init (h nil)) (init (at 0)) (<= (next (at ?y)) (true (at ?x)) (after ?x ?y))
        (<= (next over) (true (at 19))) (<= (next (h (c ?m ?h))) (does r ?m) (true (h ?h)))"
    ));
    let mut machine = Interpreter::new(&rules);
    machine.set_budget(Budget::default().with_memory(1 << 20));
    let start = machine.initial_state().unwrap();
    assert_eq!(play_out(&mut machine, &start, 3000, None).unwrap().moves, 60_000);
    assert_eq!(machine.facts(&start), ["(at 0)", "(h nil)"]);
}

#[test]
fn a_long_rule_takes_memory_in_step_with_its_length() {
    let facts = String::from_iter((0..1000).map(|n| format!("(init (on {n} a))")));
    for shape in [|n| format!("(true (on {n} a))"), |n| format!("(true (on {n} ?x))")] {
        let body = String::from_iter((0..1000).map(shape));
        let rules = rules(&format!("{END} {facts} (<= (legal r go) {body})"));
        let network = Network::ground(&rules, &Budget::default().with_memory(4 << 20)).unwrap();
        let mut machine: crate::Machine = Box::new(network.machine());
        let mut facts = machine.initial_state().map(|start| machine.facts(&start)).unwrap();
        for moves in [1, 0] {
            let state = machine.state_of(&facts).unwrap();
            assert_eq!(legal(&mut machine, &state, 0).len(), moves);
            facts.remove(500);
        }
    }
}

#[test]
fn a_long_loop_of_gates_keeps_to_the_budget() {
    // A path can be followed both ways, so in one of them each pass gains only one step.
    let links = String::from_iter((0..3000).map(|n| format!("(e {n} {0}) (e {0} {n})", n + 1)));
    let rules = rules(&format!(
        "{END} {links} (init (from 0)) (next (from 3000)) (<= (init (open ?x)) (e ?x ?y))
        (<= (reach ?x) (true (from ?x))) (<= (reach ?y) (reach ?x) (e ?x ?y) (true (open ?y)))
        (<= (legal r go) (reach 0) (reach 3000))"
    ));
    let mut machine = crate::network(&rules).machine();
    let start = machine.initial_state().unwrap();
    let mut facts = machine.facts(&start);
    facts[0] = "(from 3000)".into();
    let states = [start, machine.state_of(&facts).unwrap()];
    machine.set_budget(Budget::default().with_deadline(Instant::now()));
    let slow =
        states.iter().find(|state| machine.legal_moves(state, 0) == Err(Error::Time)).unwrap();
    assert_eq!(play_out(&mut machine, slow, 1, None), Err(Error::Time));
    machine.set_budget(Budget::default());
    assert_eq!(machine.legal_moves(slow, 0).unwrap().len(), 1);
    assert_eq!(play_out(&mut machine, slow, 1, None).unwrap().playouts, 1);
}

#[test]
fn rewriting_keeps_to_the_budget_and_gives_way_to_the_plain_rules() {
    // Each argument's demand would copy the literal that binds them all.
    let [variables, values] =
        ["?v", "c"].map(|name| String::from_iter((0..2000).map(|n| format!(" {name}{n}"))));
    let rules = rules(&format!(
        "{END} (init (row {values})) (<= (wide {variables}) (true (row {variables})))
        (<= (legal r go) (true (row {variables})) (wide {variables}))"
    ));
    let budget = Budget::default().with_memory(8 << 20);
    assert_eq!(
        Network::ground_as(&rules, Form::Rewritten, &budget).unwrap_err(),
        Error::Memory(8 << 20)
    );
    assert_eq!(Network::ground(&rules, &budget).unwrap().moves(), 1);
}
