//! The game manager's messages, without HTTP.

use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use ggp_player::{Host, Settings};
use test_redis::eventually;

use crate::{AGES, manage, settings, sheet};

fn host() -> Host {
    Host::new("alice", &settings(2000, 1))
}

fn logging_host() -> (Host, Arc<Mutex<String>>) {
    let log = Arc::<Mutex<String>>::default();
    let own = log.clone();
    (host().with_log(move |line| *own.lock().unwrap() += &format!("{line}\n")), log)
}

#[track_caller]
fn ask(host: &Host, message: &str) -> String {
    host.answer(message, Instant::now()).unwrap()
}

fn start(id: &str, role: &str, rules: &str) -> String {
    format!("(START {id} {role} ({rules}\n) 600 600)")
}

#[test]
fn matches_of_one_two_and_three_roles_follow_each_other() {
    let host = host();
    for name in ["tic-tac-toe", "lamps", "pond", "hex"] {
        assert!(manage(&sheet(name), "600 600", 50, |message| ask(&host, message)).is_some());
    }
}

#[test]
fn each_message_gets_its_word_in_any_case() {
    let (host, rules) = (host(), sheet("tic-tac-toe"));
    for (message, reply) in [
        ("( info )", "((name alice) (status available))"),
        (" \r\n", "available"),
        (&format!("(Preview ({rules}) 5)"), "ready"),
        ("(PLAY m1 NIL)", "busy"),
        (&start("m1", "NOUGHT", &rules).replace("START", "start"), "ready"),
        ("(INFO)", "((name alice) (status busy))"),
        ("(ping)", "busy"),
        (&start("m2", "cross", &rules), "busy"),
        ("(PLAY m2 NIL)", "busy"),
        ("(STOP m2 NIL)", "busy"),
        ("(ABORT m2)", "busy"),
        ("(play M1 nil)", "wait"),
        ("(abort m1)", "aborted"),
        ("(INFO)", "((name alice) (status available))"),
        (&start("m2", "cross", &rules), "ready"),
        ("(stop m2 nil)", "done"),
    ] {
        assert_eq!(ask(&host, message), reply, "{message}");
    }
    assert!(ask(&Host::new("a (b)", &Settings::default()), "(INFO)").starts_with("((name a__b_) "));
}

#[test]
fn it_follows_the_reported_moves_and_spells_its_own_as_the_rules_do() {
    let host = host();
    ask(&host, &start("m", "cross", &sheet("tic-tac-toe").replace("put", "PutAt")));
    // Whatever it answers, the manager gives it the top row.
    for moves in ["nil", "((putat 1 1) WAIT)", "(Wait ( PUTAT 2 1 ))", "((PutAt 1 2) wait)"] {
        ask(&host, &format!("(PLAY m {moves})"));
    }
    assert_eq!(ask(&host, "(PLAY m (wait (putat 2 2)))"), "(PutAt 1 3)");
}

#[test]
fn a_refused_message_leaves_the_match_alone() {
    let (host, rules) = (host(), sheet("tic-tac-toe"));
    let deep = format!("(PLAY m {}", "(".repeat(100_000));
    let refused = [
        ("(PLAY m", "never closed"),
        ("INFO", "one list"),
        ("()", "one list"),
        ("(INFO) (INFO)", "one list"),
        ("(HELLO)", "`HELLO` is not INFO"),
        ("(PLAY m)", "must be (PLAY MATCH"),
        ("(PLAY (m) nil)", "name of a match"),
        ("(PLAY m wait)", "list of moves"),
        ("(PLAY m (wait))", "2 roles"),
        ("(PLAY m ((put 9 9) wait))", "`(put 9 9)` is not a legal move of `cross`"),
        ("(STOP m wait)", "list of moves"),
        (&deep, "256 levels"),
        (&start("n", "nobody", &rules), "no role `nobody`"),
        (&start("n", "cross", &rules).replace("600)", "-1)"), "`-1` is not a number of seconds"),
        (&start("n", "cross", &rules).replace("600)", "nan)"), "`nan`"),
        (&start("n", "r", "(role r)\n\n(<= (legal r ?x) on)"), "line 3: the rule is unsafe"),
        (
            &start("n", "r", "(role r) (legal r a) terminal\n(<= on (not on))"),
            "line 2: negation is not stratified",
        ),
        ("(PREVIEW ((role r)) 5)", "never define `legal`"),
    ];
    let goal = manage(&rules, "600 600", 9, |message| {
        for (message, words) in refused.iter().filter(|_| message.starts_with("(PLAY")) {
            let refusal = host.answer(message, Instant::now()).unwrap_err();
            assert!(refusal.to_string().contains(words), "{refusal}");
        }
        ask(&host, message)
    });
    assert!(goal >= Some(50));
}

#[test]
fn info_and_abort_are_answered_during_a_search() {
    let host = Host::new("alice", &Settings::default());
    let began = Instant::now();
    thread::scope(|scope| {
        let search = scope.spawn(|| ask(&host, &start("m", "red", &sheet("four-in-a-row"))));
        eventually(|| ask(&host, "(INFO)").contains("busy").then_some(()));
        assert!(!search.is_finished());
        assert_eq!(ask(&host, "(ABORT m)"), "aborted");
    });
    assert!(began.elapsed() < AGES);
}

#[test]
fn it_plays_while_grounding_runs() {
    // Grounding tries a million million values for a rule that play never reaches.
    let digits = String::from_iter((0..100).map(|digit| format!("(d {digit})")));
    let rules = format!(
        "{} {digits} (<= never (true (turn red)) (true (turn yellow))) (<= terminal never slow)
        (<= slow (d ?a) (d ?b) (d ?c) (d ?d) (d ?e) (d ?f))",
        sheet("four-in-a-row")
    );
    let mut settings = Settings::default();
    (settings.grounding_time, settings.time) = (10 * AGES, Some(Duration::from_millis(20)));
    let (host, began) = (Host::new("alice", &settings), Instant::now());
    assert_eq!(manage(&rules, "0.2 600", 3, |message| ask(&host, message)), None);
    assert!(began.elapsed() < AGES);
}

#[test]
fn a_search_ends_by_the_clock_of_its_request() {
    // With this lag, only the rule that it takes at most half of a clock leaves time to search.
    let mut settings = Settings::default();
    settings.lag = 10 * AGES;
    let host = Host::new("alice", &settings);
    ask(&host, &format!("(START m red ({}) 0 20)", sheet("four-in-a-row")));
    let now = Instant::now();
    let reply = host.answer("(PLAY m NIL)", now - Duration::from_millis(9900)).unwrap();
    assert!(reply.starts_with("(drop "));
    assert!((90..9000).contains(&now.elapsed().as_millis()));
}

#[test]
fn a_move_that_cannot_be_followed_in_time_is_followed_later() {
    let digits = String::from_iter((0..100).map(|digit| format!("(d {digit})")));
    let rules = format!(
        "(role r) {digits} (init (at 0)) (<= (legal r (go ?n)) (true (at ?n))) (<= terminal (true (at 3)))
        (<= (next (at 1)) (does r (go 0)) (not slow)) (<= (next (at 2)) (does r (go 1))) (goal r 0)
        (<= slow (does r ?move) (d ?a) (d ?b) (not (d ?b)))"
    );
    let mut settings = settings(1, 1);
    settings.reasoner = ggp_player::Reasoner::Interpreter;
    let (host, late) = (Host::new("alice", &settings), Instant::now());
    assert_eq!(host.answer(&format!("(START m r ({rules}) 0 0.001)"), late).unwrap(), "ready");
    thread::sleep(Duration::from_millis(2));
    assert_eq!(host.answer("(PLAY m ((go 0)))", late).unwrap_err().to_string(), "the time is up");
    assert_eq!(host.answer("(PLAY m ((go 1)))", late + AGES).unwrap(), "(go 2)");
}

#[test]
fn goals_that_are_missing_or_double_cost_a_warning() {
    let (host, log) = logging_host();
    let rules = "(role a) (role b) (legal a x) (legal a y) (legal b x) (next over)
        (<= terminal (true over)) (goal b 10) (goal b 60)";
    assert_eq!(manage(rules, "600 600", 1, |message| ask(&host, message)), Some(0));
    let log = log.lock().unwrap();
    assert!(log.contains("warning: `a` ends without a goal, and gets 0\n"), "{log}");
    assert!(log.contains("warning: `b` ends with the goals [10, 60], and gets 10\n"), "{log}");
}

#[test]
fn a_match_whose_manager_has_gone_gives_way() {
    let (host, rules) = (host(), sheet("tic-tac-toe"));
    ask(&host, &start("old", "cross", &rules));
    let after = |minutes| Instant::now() + Duration::from_mins(minutes);
    assert_eq!(host.answer(&start("new", "cross", &rules), after(100)).unwrap(), "busy");
    assert_eq!(host.answer(&start("new", "cross", &rules), after(120)).unwrap(), "ready");
    assert_eq!(ask(&host, "(PLAY old NIL)"), "busy");
}

#[test]
fn a_question_that_is_too_much_for_the_interpreter_waits_for_the_network() {
    // The interpreter takes the literals in the order given, and runs out of memory.
    let digits = String::from_iter((0..60).map(|digit| format!("(d {digit})")));
    let rules = format!(
        "(role r) {digits} (k 0 0 0 0 0) (<= terminal (true over)) (goal r 1) (<= (next over) (does r x))
        (<= (legal r x) (d ?a) (d ?b) (d ?c) (d ?e) (d ?f) (k ?a ?b ?c ?e ?f) heavy)
        (<= heavy (d ?a) (d ?b) (d ?c) (d ?e) (distinct ?a ?e))"
    );
    let mut settings = settings(10, 1);
    (settings.memory, settings.grounding_time) = (64 << 20, AGES);
    let host = Host::new("alice", &settings);
    assert_eq!(ask(&host, &format!("(START m r ({rules}) 0 600)")), "ready");
    assert_eq!(ask(&host, "(PLAY m NIL)"), "x");
}

#[test]
fn gdl_ii_is_refused_by_name_and_jams_nothing() {
    let (host, rules) =
        (host(), "(role r) (role random) (legal r a) (legal random a) (<= terminal (true e))");
    let refusal = |message: &str| host.answer(message, Instant::now()).unwrap_err().to_string();
    assert!(refusal(&start("m", "r", &format!("{rules} (sees r a)"))).contains("GDL-II"));
    // Without `sees`, only the manager's first PLAY shows it.
    assert_eq!(ask(&host, &start("m", "r", rules)), "ready");
    assert!(refusal("(PLAY m 0 NIL NIL)").contains("GDL-II"));
    assert_eq!(ask(&host, "(PING)"), "available");
}
