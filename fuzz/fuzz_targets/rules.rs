//! Any text is a printable error or a game, which reads back, and on which both reasoners agree.

#![no_main]

use std::time::{Duration, Instant};

use gdl::{Budget, Error, Interpreter, Network, Rules, StateMachine};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let rules: Rules = match String::from_utf8_lossy(input).parse() {
        Ok(rules) => rules,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    assert_eq!(rules.text().parse::<Rules>().unwrap().text(), rules.text());

    let deadline = Instant::now() + Duration::from_millis(200);
    let budget = Budget::default().with_memory(8 << 20).with_deadline(deadline);
    let mut interpreter = Interpreter::new(&rules);
    interpreter.set_budget(budget.clone());
    match (story(&mut interpreter, input), Network::ground(&rules, &budget)) {
        (Err(error @ Error::Foreign(_)), _) => panic!("{error}"),
        (Ok(told), Ok(network)) => assert_eq!(Ok(told), story(&mut network.machine(), input)),
        _ => {}
    }
});

/// All that a machine says along a few moves, which `choices` pick.
fn story(machine: &mut dyn StateMachine, choices: &[u8]) -> Result<Vec<String>, Error> {
    let (mut state, mut told) = (machine.initial_state()?, Vec::new());
    for &choice in choices.iter().rev().take(6) {
        let facts = machine.facts(&state);
        assert_eq!(machine.state_of(&facts)?, state);
        told.push(format!("{facts:?} {}", machine.is_terminal(&state)?));
        let mut joint_move = Vec::new();
        for role in 0..machine.rules().roles().len() {
            let mut moves = machine.legal_moves(&state, role)?;
            moves.sort_by_cached_key(|&one| machine.spell(one));
            told.extend(moves.iter().map(|&one| machine.spell(one)));
            told.push(format!("{:?}", machine.goal_values(&state, role)?));
            let Some(place) = usize::from(choice).checked_rem(moves.len()) else { return Ok(told) };
            joint_move.push(moves[place]);
        }
        state = machine.next_state(&state, &joint_move)?;
    }
    Ok(told)
}
