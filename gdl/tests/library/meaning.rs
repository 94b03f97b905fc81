//! What rule sheets mean, on both reasoners, against answers worked out on paper.

use gdl::{Budget, Error, find_move, perft, play_out};

use crate::{GAMES, both, legal, play};

const END: &str = "(role r) (next over) (<= terminal (true over)) (goal r 100)";

#[track_caller]
pub(crate) fn assert_legal(rules: &str, moves: &str) {
    for mut machine in crate::all(&format!("{END} {rules}")) {
        let start = machine.initial_state().unwrap();
        assert_eq!(legal(&mut machine, &start, 0).join(" "), moves, "{}", machine.name());
    }
}

#[test]
fn recursion_ends_at_the_least_fixed_point() {
    let edges =
        "(init (edge a b)) (init (edge b c)) (init (edge c a)) (init (edge d e)) (init (edge e d))
        (<= (path ?x ?y) (true (edge ?x ?y))) (<= (legal r ?y) (path a ?y))";
    for step in [
        "(<= (path ?x ?z) (path ?x ?y) (true (edge ?y ?z)))",
        "(<= (path ?x ?z) (true (edge ?x ?y)) (path ?y ?z))",
        "(<= (path ?x ?z) (path ?x ?y) (path ?y ?z))",
        "(<= (path ?x ?z) (true (edge ?x ?y)) (other ?y ?z)) (<= (other ?x ?y) (path ?x ?y))",
    ] {
        assert_legal(&format!("{edges} {step}"), "a b c");
    }
    assert_legal(
        "(<= p q) (<= q p) (<= p (true x)) (<= (legal r yes) (not p)) (<= (legal r no) q)",
        "yes",
    );
}

#[test]
fn recursion_may_build_and_take_apart_terms() {
    let numbers = "(small 0) (small (s 0)) (number 0) (<= (number (s ?n)) (number ?n) (small ?n))";
    assert_legal(&format!("{numbers} (<= (legal r ?n) (number ?n))"), "(s (s 0)) (s 0) 0");
    let down =
        "(p (f (f a))) (q a) (q (f a)) (<= (p ?x) (p (f ?x)) (q ?x)) (<= (legal r ok) (p a))";
    assert_legal(&format!("{down} (<= (legal r no) (p b))"), "ok");
}

#[test]
fn or_nests_and_binds() {
    let facts = "(p a) (q b) (s c) (all a) (all b) (all c) (all d)";
    assert_legal(&format!("{facts} (<= (legal r ?x) (or (p ?x) (or (q ?x) (s ?x))))"), "a b c");
    assert_legal(&format!("{facts} (<= (legal r ?x) (or (p ?x) (not (s ?x))) (all ?x))"), "a b d");
    assert_legal(&format!("{facts} (legal r z) (<= (legal r y) (or))"), "z");
}

#[test]
fn forty_ors_are_not_multiplied_out() {
    let ors = "(or (p ?x) (q ?x)) (or (distinct ?x a) (not (q ?x))) ".repeat(20);
    assert_legal(&format!("(p a) (q a) (q b) (p c) (<= (legal r ?x) {ors})"), "b c");
    // These share a variable that only some ways bind.
    let loose = "(or (p ?y) (never)) (or (s ?y) (never))";
    assert_legal(&format!("(p a) (q b) (s b) (legal r z) (<= (legal r ?x) {ors} {loose})"), "z");
}

#[test]
fn tests_may_come_before_their_variables_are_bound() {
    let rule = "(<= (legal r (m ?x ?y)) (distinct ?x ?y) (not (bad ?y)) (n ?x) (n ?y))";
    assert_legal(&format!("(n 1) (n 2) (bad 2) {rule}"), "(m 2 1)");
    assert_legal("(n 1) (n 2) (<= (legal r ?x) (not (distinct ?x 2)) (n ?x))", "2");
}

#[test]
fn nested_terms_pass_between_rules() {
    let rules = "(has (box (key 1) red)) (has (box (key 2) 2)) (<= (got ?k ?c) (has (box ?k ?c)))";
    assert_legal(&format!("{rules} (<= (legal r (use ?n)) (got (key ?n) ?n))"), "(use 2)");
}

#[test]
fn base_and_input_change_nothing() {
    assert_legal("(base other) (input r a) (input r c) (legal r a) (legal r b)", "a b");
}

#[test]
fn brackets_arity_and_case_tell_names_apart() {
    assert_legal("(open2) (<= (legal r with) (open2)) (<= (legal r without) open2)", "with");
    assert_legal("(legal r go) (legal r (go)) (legal r (go 1)) (legal r Go)", "(go 1) (go) Go go");
    assert_legal("(p a) (p b c) (<= (legal r ?x) (p ?x))", "a");
}

#[test]
fn keywords_come_in_any_case() {
    let rules =
        "(INIT on) (n 1) (n 2) (<= (Legal r ?x) (TRUE on) (OR (n ?x)) (NOT off) (DISTINCT ?x 1))";
    assert_legal(rules, "2");
}

#[test]
fn a_move_is_found_in_its_own_case_first() {
    for mut machine in both(&format!("{END} (legal r (Go a)) (legal r (gO a)) (legal r Étape)")) {
        let start = machine.initial_state().unwrap();
        let mut find =
            |text| find_move(&mut *machine, &start, 0, text).unwrap().map(|one| machine.spell(one));
        assert_eq!(find("( gO  a )").unwrap(), "(gO a)");
        assert_eq!(find("(Go a)").unwrap(), "(Go a)");
        assert_eq!(find("éTAPE").unwrap(), "Étape");
        assert_eq!([find("(go b)"), find("(go"), find("")], [None, None, None]);
    }
}

#[test]
fn a_role_may_have_no_goal_or_two() {
    let text = format!(
        "{END} (role none) (role two) (<= (legal ?r go) (role ?r)) (goal two 70) (goal two 20)"
    );
    for mut machine in both(&text) {
        let start = machine.initial_state().unwrap();
        let end = play(&mut machine, &start, &["go"; 3]);
        let values = [0, 1, 2].map(|role| machine.goal_values(&end, role).unwrap());
        assert_eq!(values, [vec![100], vec![], vec![20, 70]]);
        let totals = play_out(&mut *machine, &start, 3, None).unwrap();
        assert_eq!((totals.goals, totals.bad_goals), (vec![300, 0, 60], 3));
    }
}

#[test]
fn perft_counts_the_same_in_any_memory() {
    for mut machine in both(GAMES[0]) {
        for bytes in [20_000, 1 << 20] {
            let counts = perft(&mut *machine, 5, &Budget::default().with_memory(bytes)).unwrap();
            assert_eq!((counts.sequences, counts.terminal), (9 * 8 * 7 * 6 * 5, 8 * 6 * 6 * 5));
        }
        assert_eq!(perft(&mut *machine, u32::MAX, &Budget::default()).unwrap().sequences, 0);
    }
}

#[test]
fn what_belongs_to_another_game_is_an_error() {
    for (mut own, mut other) in both(GAMES[4]).into_iter().zip(both(GAMES[1])) {
        let (start, foreign) = (own.initial_state().unwrap(), other.initial_state().unwrap());
        let moves = other.legal_moves(&foreign, 0).unwrap();
        let foreign = other.state_of(&["(disc g 6 red)".into()]).unwrap();
        assert!(matches!(own.is_terminal(&foreign), Err(Error::Foreign(_))));
        assert!(matches!(own.legal_moves(&start, 3), Err(Error::Foreign(_))));
        assert!(matches!(own.next_state(&start, &moves[..2]), Err(Error::Foreign(_))));
        assert!(matches!(own.next_state(&start, &moves[4..]), Err(Error::Foreign(_))));
        assert!(matches!(own.state_of(&["(disc g 6 red)".into()]), Err(Error::Foreign(_))));
    }
}
