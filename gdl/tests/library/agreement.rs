//! The interpreter and the network agree along random play, however a sheet is disguised.

use gdl::{Interpreter, State};
use proptest::prelude::*;

use crate::arbitrary::{self, Disguise};
use crate::{GAMES, Machine, all, cases, legal, play, rules};

/// Plays the sheet on the interpreter, and holds the `machines` of its disguise to that.
pub(crate) fn agree<const N: usize>(
    text: &str,
    seed: u64,
    steps: usize,
    machines: fn(&str) -> [Machine; N],
) {
    let mut disguise = Disguise::new(text, seed);
    follow(text, machines(&disguise.text), |terms| disguise.translate(terms), seed, steps);
}

/// Plays the sheet on the interpreter, and holds `twins` to that. `translate` gives their spellings.
pub(crate) fn follow<const N: usize>(
    text: &str,
    twins: [Machine; N],
    mut translate: impl FnMut(&[String]) -> Vec<String>,
    seed: u64,
    steps: usize,
) {
    let mut random = fastrand::Rng::with_seed(seed);
    let start =
        |mut machine: Machine| -> (State, _) { (machine.initial_state().unwrap(), machine) };
    let (mut state, mut oracle) = start(Box::new(Interpreter::new(&rules(text))));
    let mut twins = twins.map(start);
    for _ in 0..steps {
        let roles = 0..oracle.rules().roles().len();
        let moves = Vec::from_iter(roles.clone().map(|role| legal(&mut oracle, &state, role)));
        let is_terminal = oracle.is_terminal(&state).unwrap();
        for (own, twin) in &mut twins {
            let (name, facts) = (twin.name(), twin.facts(own));
            assert_eq!(facts, translate(&oracle.facts(&state)), "{name}\n{text}");
            assert_eq!(twin.state_of(&facts).as_ref(), Ok(&*own));
            assert_eq!(twin.is_terminal(own), Ok(is_terminal), "{name}\n{text}");
            for role in roles.clone() {
                assert_eq!(legal(twin, own, role), translate(&moves[role]), "{name}\n{text}");
                assert_eq!(
                    twin.goal_values(own, role),
                    oracle.goal_values(&state, role),
                    "{name}\n{text}"
                );
            }
        }
        let chosen: Option<Vec<_>> = moves.into_iter().map(|own| random.choice(own)).collect();
        let Some(chosen) = chosen.filter(|_| !is_terminal) else { return };
        state = play(&mut oracle, &state, &chosen);
        let chosen = Vec::from_iter(chosen.chunks(1).flat_map(&mut translate));
        twins.iter_mut().for_each(|(own, twin)| *own = play(twin, own, &chosen));
    }
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn on_the_shipped_games(seed: u64) {
        GAMES.iter().for_each(|text| agree(text, seed, 50, all));
    }
}

proptest! {
    #![proptest_config(cases(250))]

    #[test]
    fn on_random_sheets(seed: u64) {
        agree(&arbitrary::sheet(seed), seed, 8, all);
    }
}
