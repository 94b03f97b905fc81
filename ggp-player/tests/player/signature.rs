//! The search signature: fixed searches give these moves, values and counts on every CPU.
//!
//! A refactoring or an optimisation must leave them alone. A change to the search's strength records
//! the new ones.

use std::num::NonZeroUsize;

use ggp_player::{Contestant, Decision, Player, Reasoner, play_match};

use crate::{game, initial_facts, settings, sheet};

#[test]
fn first_moves_in_alternating_simultaneous_and_solitary_games() {
    let searches = [
        ("four-in-a-row", Reasoner::Network, 1, 10_000),
        ("hex", Reasoner::Network, 2, 4000),
        ("pond", Reasoner::Network, 1, 4000),
        ("lamps", Reasoner::Network, 1, 40_000),
        ("tic-tac-toe", Reasoner::Interpreter, 1, 200),
    ];
    let signature = searches.map(|(name, reasoner, threads, playouts)| {
        let mut settings = settings(playouts, 1);
        (settings.reasoner, settings.threads) = (reasoner, NonZeroUsize::new(threads).unwrap());
        let game = game(&sheet(name), &settings);
        let Decision { choice, mean_goal, proven, visits, playouts, .. } =
            Player::new(&game, &settings).choose(&initial_facts(&game), 0, None).unwrap();
        format!(
            "{choice} mean {mean_goal:.4?} proven {proven:?} visits {visits} playouts {playouts}"
        )
    });
    assert_eq!(
        signature,
        [
            "(drop d) mean Some(60.3350) proven None visits 10000 playouts 9904",
            "(put 2 4) mean Some(61.5625) proven None visits 4000 playouts 4000",
            "rod mean Some(50.6201) proven None visits 4000 playouts 48",
            "(press 1 3) mean Some(0.2538) proven Some(100) visits 6394 playouts 6394",
            "(put 2 2) mean Some(74.0196) proven None visits 200 playouts 197"
        ]
    );
}

/// Unlike a first move, a match reuses its trees and reaches proofs.
#[test]
fn whole_matches() {
    let game = game(&sheet("four-in-a-row"), &settings(300, 1));
    let signature = [1, 2, 3].map(|seed| {
        let mut contestants = [seed, seed + 10]
            .map(|seed| Contestant::Uct(Box::new(Player::new(&game, &settings(300, seed)))));
        let record = play_match(&game, &mut contestants, seed).unwrap();
        (record.moves, record.goals[0])
    });
    assert_eq!(signature, [(35, 100), (28, 0), (39, 100)]);
}
