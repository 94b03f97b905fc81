//! Playouts are real games, chosen evenly, and the same on every instruction set.

use gdl::{Interpreter, Isa, Job, MAX_MOVES, Outcome, StateMachine, play_out};
use proptest::prelude::*;

use crate::{GAMES, Machine, arbitrary, both, cases, network, play, rules};

/// Ends any sheet's games after six moves.
const CLOCK: &str = "(init (clock (s (s (s (s (s (s 0)))))))) (<= terminal (true (clock 0)))
    (<= (next (clock ?n)) (true (clock (s ?n))))";

/// Jobs from the initial state, each with a line, in the order of their tickets.
fn run(machine: &mut dyn StateMachine, seed: u64, sizes: &[u32]) -> Vec<Outcome> {
    let (start, mut outcomes) = (machine.initial_state().unwrap(), Vec::new());
    machine.reset_playouts(seed);
    for (ticket, &size) in sizes.iter().enumerate() {
        let mut job = Job::new(start.clone(), size);
        (job.ticket, job.line_from) = (ticket, Some(0));
        machine.submit(job).unwrap();
    }
    while machine.advance(&mut outcomes).unwrap() {}
    outcomes.sort_by_key(|outcome| outcome.ticket);
    outcomes
}

/// Lone playouts, among jobs that make lanes change hands, are replayed on the interpreter.
fn replay(text: &str, seed: u64) {
    let mut oracle: Machine = Box::new(Interpreter::new(&rules(text)));
    let roles = oracle.rules().roles().len();
    for mut machine in both(text) {
        let sizes = [1, machine.lanes() / 3, 1, 0, 1].repeat(6);
        let outcomes = run(&mut *machine, seed, &sizes);
        assert_eq!(Vec::from_iter(outcomes.iter().map(|one| one.totals.playouts as u32)), sizes);
        for Outcome { totals, line, .. } in
            outcomes.into_iter().filter(|one| one.totals.playouts > 0)
        {
            assert_eq!(line.is_none(), totals.unfinished == totals.playouts);
            let Some(line) = line else { continue };
            let mut state = oracle.initial_state().unwrap();
            for moves in line.moves.chunks(roles) {
                assert_eq!(oracle.is_terminal(&state), Ok(false));
                state = play(
                    &mut oracle,
                    &state,
                    &Vec::from_iter(moves.iter().map(|&one| machine.spell(one))),
                );
            }
            assert_eq!(oracle.is_terminal(&state), Ok(true));
            let values =
                Vec::from_iter((0..roles).map(|role| oracle.goal_values(&state, role).unwrap()));
            let goals = Vec::from_iter(values.iter().map(|own| u64::from(gdl::goal(own))));
            assert_eq!(u64::from(line.goal), goals[0]);
            if totals.playouts == 1 {
                assert_eq!(
                    (totals.goals, totals.moves as usize),
                    (goals, line.moves.len() / roles)
                );
                assert_eq!(totals.bad_goals == 0, values.iter().all(|own| own.len() == 1));
            }
        }
    }
}

proptest! {
    #![proptest_config(cases(3))]

    #[test]
    fn every_playout_is_a_legal_game_with_its_own_goals(seed: u64) {
        GAMES.iter().for_each(|text| replay(text, seed));
        (0..15).for_each(|more| replay(&(arbitrary::sheet(seed ^ more) + CLOCK), seed));
    }

    #[test]
    fn every_instruction_set_plays_the_same_games(seed: u64) {
        for network in GAMES.map(|text| network(&rules(text))) {
            let games = |isa, seed| Some(run(&mut network.machine_on(isa)?, seed, &[700, 1, 30, 513]));
            let portable = games(Isa::Portable, seed).unwrap();
            prop_assert_ne!(&games(Isa::Portable, !seed).unwrap(), &portable);
            for own in Isa::ALL.iter().filter_map(|&isa| games(isa, seed)) {
                prop_assert_eq!(&own, &portable);
            }
        }
    }
}

/// With even choices, the first player wins 737 games in 1,260 and 160 are drawn.
#[test]
fn random_tic_tac_toe_has_its_known_odds() {
    for (mut machine, count) in both(GAMES[0]).into_iter().zip([2000, 2_000_000]) {
        let start = machine.initial_state().unwrap();
        let totals = play_out(&mut *machine, &start, count, None).unwrap();
        let error = totals.mean_goals()[0] - 100.0 * (737.0 + 80.0) / 1260.0;
        assert_eq!((totals.playouts, totals.unfinished, totals.bad_goals), (count, 0, 0));
        assert!(
            error.abs() < 4.0 * 44.3 / (count as f64).sqrt(),
            "{} is {error} off",
            machine.name()
        );
    }
}

#[test]
fn games_that_cannot_end_are_counted_and_scored_as_they_stand() {
    let endless = "(role r) (legal r go) (<= terminal (true never)) (goal r 7)";
    let stuck = "(role r) (role s) (legal r go) (<= (legal s go) (not (true on))) (next on)
        (<= terminal (true never)) (goal r 7)";
    for (text, moves) in [(endless, MAX_MOVES), (stuck, 1)] {
        for mut machine in both(text) {
            let (start, count) = (machine.initial_state().unwrap(), u64::from(machine.lanes()) + 1);
            let totals = play_out(&mut *machine, &start, count, None).unwrap();
            let found = [totals.unfinished, totals.moves, totals.goals[0], totals.bad_goals];
            assert_eq!(found, [count, count * u64::from(moves), count * 7, 0]);
        }
    }
}
