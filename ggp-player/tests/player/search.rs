//! A search keeps to its limits, repeats, and beats chance.

use std::num::NonZeroUsize;
use std::time::Instant;

use ggp_merge::{Progress, Search, Task, Team};
use ggp_player::{Contestant, Game, Helper, PlayError, Player, Reasoner, Settings, play_match};

use crate::{game, initial_facts, settings, sheet};

/// The games that the search wins against a random player, taking each role in turn.
pub(crate) fn wins(game: &Game, games: u64, playouts: u64) -> usize {
    let is_won = |&seed: &u64| {
        let player = Box::new(Player::new(game, &settings(playouts, seed)));
        let (mut contestants, role) =
            ([Contestant::Uct(player), Contestant::Random], seed as usize % 2);
        contestants.rotate_right(role);
        play_match(game, &mut contestants, seed).unwrap().goals[role] == 100
    };
    (0..games).filter(is_won).count()
}

#[test]
fn it_beats_a_random_player() {
    for name in ["four-in-a-row", "hex"] {
        assert_eq!(wins(&game(&sheet(name), &Settings::default()), 10, 2000), 10);
    }
}

#[test]
fn threads_share_the_playouts_and_a_seed_repeats() {
    let game = game(&sheet("four-in-a-row"), &Settings::default());
    let decide = |seed| {
        let mut settings = settings(30_000, seed);
        settings.threads = NonZeroUsize::new(3).unwrap();
        Player::new(&game, &settings).choose(&initial_facts(&game), 0, None).unwrap()
    };
    let decision = decide(1);
    assert_eq!((&*decision.choice, decision.workers, decision.visits), ("(drop d)", 3, 30_000));
    assert_eq!(decide(1), decision);
    assert_ne!(decide(2), decision);
}

#[test]
fn the_tree_is_kept_for_the_next_move() {
    let game = game(&sheet("four-in-a-row"), &Settings::default());
    let mut player = Player::new(&game, &settings(5000, 1));
    player.choose(&initial_facts(&game), 0, None).unwrap();
    let facts = ["(disc d 1 red)", "(disc d 2 yellow)", "(turn red)"].map(String::from);
    let decision = player.choose(&facts, 0, None).unwrap();
    assert!(decision.visits > 5020 && decision.playouts <= 5000, "{decision:?}");
}

#[test]
fn a_full_tree_searches_on() {
    let game = game(&sheet("four-in-a-row"), &Settings::default());
    let decide = |memory| {
        let mut settings = settings(20_000, 1);
        settings.memory = memory;
        let facts = ["(disc c 1 red)", "(disc d 1 red)", "(turn red)"].map(String::from);
        Player::new(&game, &settings).choose(&facts, 0, None).unwrap()
    };
    // Red wins in three moves, which a tree without room cannot prove.
    assert_eq!(decide(1 << 30).proven, Some(100));
    let decision = decide(0);
    assert_eq!((decision.proven, decision.playouts), (None, 20_000));
    assert!(["(drop b)", "(drop e)"].contains(&&*decision.choice), "{decision}");
}

#[test]
fn a_deadline_that_has_passed_still_gets_a_legal_move() {
    let game = game(&sheet("hex"), &Settings::default());
    let mut player = Player::new(&game, &settings(1 << 40, 1));
    let decision = player.choose(&initial_facts(&game), 0, Some(Instant::now())).unwrap();
    assert!(decision.choice.starts_with("(put "));
}

#[test]
fn a_helper_learns_each_game_from_its_tasks() {
    let mut helper_settings = Settings::default();
    helper_settings.threads = NonZeroUsize::new(2).unwrap();
    let helper = std::sync::Arc::new(std::sync::Mutex::new(Helper::new(&helper_settings)));
    for name in ["four-in-a-row", "pond", "hex", "four-in-a-row"] {
        let (game, helper) = (game(&sheet(name), &Settings::default()), helper.clone());
        let search = move |task: &Task, progress: &Progress<'_>| {
            helper.lock().unwrap().search(task, progress)
        };
        let mut player =
            Player::with_team(&game, &settings(100, 1), Team::new().with_helpers([search]));
        let decision = player.choose(&initial_facts(&game), 0, None).unwrap();
        assert_eq!((decision.workers, decision.visits), (2, 300), "{name}");
    }
}

#[test]
fn a_helper_refuses_a_task_that_it_cannot_read() {
    let rules = sheet("hex");
    for (position, words) in [
        ("ggp-player 2\n0\n\n".to_owned() + &rules, "not in the format"),
        ("ggp-player 1\n0\n\n(role".to_owned(), "never closed"),
        ("ggp-player 1\n2\n\n".to_owned() + &rules, "role 2"),
        ("ggp-player 1\n0\n(disc a 1)\n\n".to_owned() + &rules, "(disc a 1)"),
    ] {
        let mut helper = Helper::new(&Settings::default());
        let error =
            Team::new().search(&mut helper, &Task::new(position).with_visits(1), []).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn terms_that_grow_without_end_cost_a_warning_and_no_move() {
    let text = "(role r) (legal r a) (legal r b) (init (c 0)) (<= (next (c (s ?n))) (true (c ?n)))
        (<= terminal (true never)) (goal r 0)";
    let mut settings = settings(100, 1);
    let game = game(text, &settings);
    let decision = Player::new(&game, &settings).choose(&initial_facts(&game), 0, None).unwrap();
    assert!(decision.warnings[0].contains("limit of 256 levels"), "{decision:?}");
    settings.reasoner = Reasoner::Network;
    let error = Game::new(text.parse().unwrap(), &settings).wait(&Default::default());
    assert_eq!(error, Err(PlayError::Grounding(gdl::Error::Growth)));
}
