//! Negation that is stratified fact by fact, against answers worked out on paper.

use crate::meaning::assert_legal;
use crate::{all, play};

#[test]
fn one_goal_may_be_the_negation_of_another() {
    let text = "(role r) (init start) (legal r left) (legal r right)
        (<= (next (went ?way)) (does r ?way)) (<= terminal (true (went ?way)))
        (<= (goal r 100) (true (went left))) (<= (goal r 0) (not (goal r 100)))";
    for mut machine in all(text) {
        for (way, goal) in [("left", 100), ("right", 0)] {
            let start = machine.initial_state().unwrap();
            let end = play(&mut machine, &start, &[way]);
            assert_eq!(machine.goal_values(&end, 0), Ok(vec![goal]));
        }
    }
}

#[test]
fn a_table_may_order_the_strata() {
    let won = "(<= (won ?x) (step ?x ?y) (not (won ?y))) (<= (legal r ?x) (won ?x))";
    let steps = ["a b", "b c", "c d", "a c", "e b"];
    let facts = |relation: &str| String::from_iter(steps.map(|step| relation.replace('_', step)));
    assert_legal(&format!("{won} {}", facts("(step _)")), "a c e");
    let state = "(<= (step ?x ?y) (true (edge ?x ?y)))";
    assert_legal(&format!("{won} {state} {}", facts("(init (edge _))")), "a c e");
    let initial = "(<= (init (at ?x)) (won ?x)) (<= (legal r (go ?x)) (true (at ?x)))";
    assert_legal(&format!("{won} {initial} {}", facts("(step _)")), "(go a) (go c) (go e) a c e");
}

#[test]
fn a_long_alternation_needs_no_stack() {
    let numbers = String::from_iter((0..5000).map(|n| format!("(after {n} {})", n + 1)));
    let rules = "(init on) (<= (odd ?y) (true on) (after ?x ?y) (not (odd ?x)))
        (<= (legal r yes) (odd 4999)) (<= (legal r no) (odd 5000))";
    assert_legal(&format!("{numbers} {rules}"), "yes");
}

#[test]
fn a_proof_may_list_facts_that_negate_the_one_it_is_for() {
    // To prove `p`, a prover lists every `q`. That meets `s`, which needs `p`, but `(q b)` is not used.
    let rules = "(<= p (q ?x) (wanted ?x)) (wanted a) (<= (q b) (not s)) (<= s (not p))
        (<= (legal r p) (not s)) (<= (legal r s) s) (<= (legal r ?x) (q ?x))";
    assert_legal(rules, "s");
    assert_legal(&format!("{rules} (q a)"), "a b p");
}
