//! The search against a plain minimax, and small games whose answers are known.

use std::collections::HashMap;
use std::time::Instant;

use fastrand::Rng;
use gdl::{Move, State, StateMachine};
use ggp_player::{Decision, Player, Reasoner};

use crate::{game, initial_facts, settings, sheet};

/// Perfect play, for two roles that take turns and share 100.
struct Minimax {
    machine: Box<dyn StateMachine>,
    known: HashMap<State, u8>,
}

impl Minimax {
    /// Each move of `role`, with its goal after that and the state that it leads to.
    fn options(&mut self, state: &State, role: usize) -> Vec<(Move, u8, State)> {
        let wait = self.machine.legal_moves(state, 1 - role).unwrap()[0];
        let own = self.machine.legal_moves(state, role).unwrap();
        let option = |played| {
            let moves = if role == 0 { [played, wait] } else { [wait, played] };
            let next = self.machine.next_state(state, &moves).unwrap();
            (played, 100 - self.value(&next, 1 - role), next)
        };
        own.into_iter().map(option).collect()
    }

    fn value(&mut self, state: &State, mover: usize) -> u8 {
        if self.machine.is_terminal(state).unwrap() {
            return self.machine.goal_values(state, mover).unwrap()[0];
        }
        if !self.known.contains_key(state) {
            let best = self.options(state, mover).iter().map(|option| option.1).max();
            self.known.insert(state.clone(), best.unwrap());
        }
        self.known[state]
    }
}

/// Plays tic-tac-toe, and holds every proof to minimax. Returns its goals, and the count of proofs.
fn tic_tac_toe(games: u64, playouts: u64, is_perfect: bool) -> (Vec<u8>, usize) {
    let game = game(&sheet("tic-tac-toe"), &settings(1, 0));
    let (mut judge, mut proofs) = (Minimax { machine: game.machine(), known: HashMap::new() }, 0);
    let play = |seed| {
        let (mut settings, mut random) = (settings(playouts, seed), Rng::with_seed(seed));
        settings.threads = (1 + seed as usize / 2 % 2).try_into().unwrap();
        let (mut player, own) = (Player::new(&game, &settings), seed as usize % 2);
        let (mut state, mut mover) = (judge.machine.initial_state().unwrap(), 0);
        while !judge.machine.is_terminal(&state).unwrap() {
            let (mut options, best) = (judge.options(&state, mover), judge.value(&state, mover));
            if mover == own {
                let decision = player.choose(&judge.machine.facts(&state), own, None).unwrap();
                options.retain(|option| judge.machine.spell(option.0) == decision.choice);
                assert!(decision.proven.is_none_or(|goal| goal == options[0].1), "{decision}");
                proofs += usize::from(decision.proven.is_some());
            } else if is_perfect {
                options.retain(|option| option.1 == best);
            }
            (state, mover) = (random.choice(options).unwrap().2, 1 - mover);
        }
        judge.value(&state, own)
    };
    ((0..games).map(play).collect(), proofs)
}

#[test]
fn it_never_loses_tic_tac_toe_to_perfect_play() {
    assert_eq!(tic_tac_toe(100, 10_000, true).0, [50; 100]);
}

#[test]
fn what_it_proves_is_true() {
    assert!(tic_tac_toe(100, 300, false).1 > 100);
}

/// A game of one joint move by `a` and `b`, or of `a`'s move and then `b`'s. Each row has their moves
/// and then their goals.
fn table(rows: &str, is_simultaneous: bool) -> Decision {
    let rows = String::from_iter(rows.split(',').map(|row| format!("(row {row})")));
    let turns = match is_simultaneous {
        true => "(may a) (may b)",
        false => "(<= (may a) (not (moved a))) (<= (may b) (moved a))",
    };
    let text = format!(
        "(role a) (role b) {rows} {turns} (<= (moved ?r) (true (chose ?r ?m)))
        (<= (legal a ?m) (may a) (row ?m ?n ?g ?h)) (<= (legal b ?n) (may b) (row ?m ?n ?g ?h))
        (<= (legal ?r wait) (role ?r) (not (may ?r))) (<= (next ?f) (true ?f))
        (<= (next (chose ?r ?m)) (does ?r ?m) (may ?r)) (<= terminal (moved b))
        (<= (goal a ?g) (true (chose a ?m)) (true (chose b ?n)) (row ?m ?n ?g ?h))
        (<= (goal b ?h) (true (chose a ?m)) (true (chose b ?n)) (row ?m ?n ?g ?h))"
    );
    let mut decisions = Vec::from_iter((0..8).map(|seed| {
        let mut settings = settings(3000, seed);
        settings.reasoner = [Reasoner::Network, Reasoner::Interpreter][seed as usize % 2];
        Player::new(&game(&text, &settings), &settings).choose(&[], 0, None).unwrap()
    }));
    decisions.dedup_by_key(|decision| decision.proven.ok_or(decision.choice.starts_with('x')));
    assert_eq!(decisions.len(), 1, "{decisions:?}");
    decisions.remove(0)
}

#[test]
fn each_role_plays_for_its_own_goal() {
    // A rival that only wanted to hurt would make `y` better.
    let decision = table("x l 80 90, x r 0 10, y l 40 50, y r 30 60", false);
    assert_eq!((&*decision.choice, decision.proven), ("x", Some(80)));
}

#[test]
fn a_proof_relies_on_no_favour() {
    let decision = table("x l 90 100, x r 10 100, y l 40 50, y r 30 60", false);
    assert_eq!((&*decision.choice, decision.proven), ("y", Some(30)));
}

#[test]
fn simultaneous_moves_are_proven_only_against_every_reply() {
    let decision = table("x l 100 0, x r 0 100, y l 100 0, y r 100 0, z l 0 100, z r 100 0", true);
    assert_eq!((&*decision.choice, decision.proven), ("y", Some(100)));
    assert_eq!(table("x1 l 100 0, x1 r 0 100, x2 l 0 100, x2 r 100 0", true).proven, None);
    // The prisoner's dilemma, in which `x` is better whatever the other does.
    let decision = table("x l 20 20, x r 90 0, y l 0 90, y r 60 60", true);
    assert_eq!((&*decision.choice, decision.proven), ("x", None));
}

/// Plays a puzzle with `more` rules, and checks that no promise is ever taken back. Before each move,
/// a search runs out of time at once.
fn keep_promises(more: &str, seeds: std::ops::Range<u64>) {
    // Twelve bits, worth the number of ones. A search of six playouts seldom finds a line again.
    let steps = String::from_iter((0..12).map(|n| format!("(more {n} {})", n + 1)));
    let text = format!(
        "(role r) {steps} {more} (init (at 0)) (init (sum 0)) (legal r zero) (legal r one)
        (<= (next (at ?m)) (true (at ?n)) (more ?n ?m)) (<= (next (sum ?n)) (true (sum ?n)) (does r zero))
        (<= (next (sum ?m)) (true (sum ?n)) (more ?n ?m) (does r one))
        (<= terminal (true (at 12))) (<= (goal r ?n) (true (sum ?n)))"
    );
    for seed in seeds {
        let mut settings = settings(6, seed);
        settings.reasoner = [Reasoner::Network, Reasoner::Interpreter][seed as usize % 2];
        settings.threads = (1 + seed as usize % 3).try_into().unwrap();
        let game = game(&text, &settings);
        let (mut player, mut machine) = (Player::new(&game, &settings), game.machine());
        let (mut state, mut promises) = (machine.initial_state().unwrap(), Vec::new());
        for _ in 0..12 {
            let _ = player.choose(&machine.facts(&state), 0, Some(Instant::now()));
            let decision = player.choose(&machine.facts(&state), 0, None).unwrap();
            let played = gdl::find_move(&mut *machine, &state, 0, &decision.choice).unwrap();
            state = machine.next_state(&state, &[played.unwrap()]).unwrap();
            promises.push(decision.proven.unwrap());
        }
        assert!(promises.is_sorted(), "{promises:?}");
        assert_eq!(machine.goal_values(&state, 0).unwrap(), promises[11..]);
    }
}

#[test]
fn a_puzzles_best_line_is_kept_until_a_better_one_is_found() {
    keep_promises("", 0..24);
    // With this, an interpreter runs out of time while it looks for its place on the line.
    keep_promises("(<= (next x) (more ?a ?b) (more ?c ?d) (more ?e ?f) (not (more ?e ?f)))", 3..4);
}

#[test]
fn a_solved_puzzle_ends_the_search() {
    let settings = settings(1 << 40, 1);
    let game = game(&sheet("lamps"), &settings);
    let decision = Player::new(&game, &settings).choose(&initial_facts(&game), 0, None).unwrap();
    assert_eq!(decision.proven, Some(100));
}

/// A random maze of one-way doors, with a goal behind some.
fn maze(seed: u64) -> (String, Vec<[usize; 2]>, Vec<Option<u8>>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let doors = Vec::from_iter((0..30).map(|_| [0; 2].map(|_| random.usize(..30))));
    let goals = Vec::from_iter((0..30).map(|room| (room > 24).then(|| random.u8(..100))));
    let mut text = "(role r) (init (at 0)) (legal r 0) (legal r 1) (legal r quit)
        (<= (next (at ?to)) (true (at ?from)) (does r ?door) (door ?from ?door ?to))
        (<= (next (at out)) (does r quit)) (worth out 0) (<= terminal (goal r ?goal))
        (<= (goal r ?goal) (true (at ?room)) (worth ?room ?goal))"
        .to_owned();
    for (room, ([left, right], goal)) in doors.iter().zip(&goals).enumerate() {
        text += &format!("(door {room} 0 {left}) (door {room} 1 {right})");
        text.extend(goal.map(|goal| format!("(worth {room} {goal})")));
    }
    (text, doors, goals)
}

/// Its tree is kept wherever the walk stays on its line, and that tree has closed the doors to rooms
/// that it first reached another way.
#[test]
fn a_puzzle_with_cycles_is_searched_whole_from_wherever_play_has_led() {
    for seed in 0..40 {
        let (settings, (text, doors, goals)) = (settings(1 << 40, seed), maze(seed));
        let (mut player, mut room) = (Player::new(&game(&text, &settings), &settings), 0);
        for step in 0..8 {
            let (mut reached, mut next) = (vec![room], 0);
            while let Some(&from) = reached.get(next) {
                for to in doors[from].into_iter().filter(|_| goals[from].is_none()) {
                    reached.extend((!reached.contains(&to)).then_some(to));
                }
                next += 1;
            }
            let best = reached.iter().filter_map(|&room| goals[room]).max().unwrap_or(0);
            let decision = player.choose(&[format!("(at {room})")], 0, None).unwrap();
            assert_eq!(decision.proven, Some(best), "{seed}");
            room = doors[room]
                [decision.choice.parse().ok().filter(|_| step % 3 < 2).unwrap_or(step % 2)];
            if goals[room].is_some() {
                break;
            }
        }
    }
}
