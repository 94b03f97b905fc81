//! Each rewriting grounds a sheet that is out of reach without it, and keeps its meaning.

use gdl::{Budget, Error, Form, Network};
use proptest::prelude::*;

use crate::agreement::{agree, follow};
use crate::{Machine, all, cases, rules};

/// A game of marking cells 1 to `size` with `x` or `o`. `more` defines `(extra ?n)`, which must be a
/// move too.
fn game(size: u32, more: &str) -> String {
    let numbers = String::from_iter((0..size).map(|n| format!("(succ {n} {0}) (n {0})", n + 1)));
    format!(
        "(role r) (goal r 100) (<= terminal (true over)) {numbers} (last {size}) (kind x) (kind o)
        (<= (legal r (mark ?n ?k)) (n ?n) (kind ?k) (not (true (cell ?n x))) (not (true (cell ?n o))))
        (<= (next (cell ?n ?k)) (does r (mark ?n ?k))) (<= (next (cell ?n ?k)) (true (cell ?n ?k)))
        (<= (legal r (say ?n)) (extra ?n)) {more}"
    )
}

/// The instances of four independent choices multiply.
const LONG_RULE: &str = "(<= (extra ?a) (true (cell ?a x)) (true (cell ?b o)) (distinct ?a ?b)
    (true (cell ?c x)) (distinct ?b ?c) (true (cell ?d o)) (distinct ?c ?d))";

/// Play asks only about the rows that start with 1, 2 and 3.
const VAST_TABLE: &str = "(<= (far ?a ?b ?c ?d) (n ?a) (n ?b) (n ?c) (n ?d) (distinct ?a ?d))
    (<= (extra ?d) (true (cell ?d x)) (far 1 2 3 ?d))";

/// Counts the `x`s with an accumulator.
const LOOP: &str = "(<= (extra ?total) (count 0 0 ?total))
    (<= (count ?at ?sum ?sum) (last ?at) (succ ?less ?sum))
    (<= (count ?at ?sum ?all) (succ ?at ?to) (true (cell ?to x)) (succ ?sum ?more) (count ?to ?more ?all))
    (<= (count ?at ?sum ?all) (succ ?at ?to) (not (true (cell ?to x))) (count ?to ?sum ?all))";

const UNION: &str = "(<= (extra ?a) (or (true (cell ?b x)) (true (cell ?b o))) (succ ?a ?b))";

#[test]
fn only_rewritten_rules_ground_in_little_memory() {
    for more in [LONG_RULE, VAST_TABLE, LOOP] {
        let (text, budget) = (game(80, more), Budget::default().with_memory(4 << 20));
        let ground = |form| Network::ground_as(&rules(&text), form, &budget);
        assert_eq!(ground(Form::Plain).unwrap_err(), Error::Memory(4 << 20), "{more}");
        let network: Machine = Box::new(ground(Form::Rewritten).expect(more).machine());
        follow(&text, [network], <[_]>::to_vec, 1, 12);
    }
}

#[test]
fn a_rule_with_a_ground_head_needs_one_instance() {
    let body = String::from_iter((0..12).map(|variable| format!("(n ?v{variable})")));
    let text = game(30, &format!("(<= (legal r slow) {body})"));
    let network: Machine = Box::new(crate::network(&rules(&text)).machine());
    follow(&text, [network], <[_]>::to_vec, 1, 2);
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn every_form_plays_the_same_game(seed: u64) {
        for more in [LONG_RULE, VAST_TABLE, LOOP, UNION] {
            agree(&game(5, more), seed, 12, all);
        }
    }
}
