//! A call that is refused changes nothing.

use std::num::NonZeroUsize;

use playout_env::go_core::Size;
use playout_env::{Env, Error, GoRules, Options};

use crate::Buffers;

fn go(games: usize) -> Result<Env, Error> {
    let mut options = Options::new(games);
    options.threads = NonZeroUsize::new(3).unwrap();
    Env::go(GoRules::new(Size::NINE), &options)
}

#[test]
fn the_first_illegal_action_is_named_and_no_game_moves() {
    let [(mut buffers, mut env), (mut expected, mut undisturbed)] = [(); 2].map(|()| {
        let mut env = go(200).unwrap();
        let mut buffers = Buffers::after_reset(&mut env);
        buffers.step(&mut env, &[40; 200]).unwrap();
        (buffers, env)
    });
    let mut actions = [0; 200];
    (actions[70], actions[199]) = (82, 40);
    let error = buffers.step(&mut env, &actions).unwrap_err();
    assert_eq!(error.to_string(), "game 70: action 82 is illegal: actions go from 0 to 81");
    actions[70] = 0;
    assert!(matches!(
        buffers.step(&mut env, &actions),
        Err(Error::IllegalAction { game: 199, action: 40, .. })
    ));
    assert_eq!(buffers, expected);

    buffers.step(&mut env, &[1; 200]).unwrap();
    expected.step(&mut undisturbed, &[1; 200]).unwrap();
    assert_eq!(buffers, expected);
}

#[test]
fn a_slice_of_the_wrong_length_is_named() {
    let mut env = go(2).unwrap();
    let good = Buffers::after_reset(&mut env);
    for (name, mut buffers, actions) in [
        ("observations", Buffers { observations: vec![], ..good.clone() }, 2),
        ("legal", Buffers { legal: vec![true; 165], ..good.clone() }, 2),
        ("rewards", Buffers { rewards: vec![0.0; 2], ..good.clone() }, 2),
        ("done", Buffers { done: vec![], ..good.clone() }, 2),
        ("actions", good.clone(), 3),
    ] {
        let error = buffers.step(&mut env, &vec![0; actions]).unwrap_err();
        assert!(matches!(error, Error::Length { name: named, .. } if named == name), "{error}");
    }
    assert_eq!(env.seed_each(&[1]).unwrap_err().to_string(), "`seeds` has 1 elements, and needs 2");
}

#[test]
fn a_count_of_games_out_of_range_is_refused() {
    for games in [0, Options::MAX_GAMES + 1, usize::MAX] {
        assert_eq!(go(games).unwrap_err(), Error::Games(games));
    }
}

#[test]
fn samples_are_uniform() {
    let (mut env, mut actions, mut counts) = (go(8200).unwrap(), vec![0; 8200], [0.0_f64; 82]);
    env.sample(&mut actions).unwrap();
    actions.iter().for_each(|&action| counts[action as usize] += 1.0);
    // With 81 degrees of freedom, chance exceeds this once in 10,000.
    assert!(counts.iter().map(|count| (count - 100.0).powi(2) / 100.0).sum::<f64>() < 137.0);
}
