//! Games that are written in Rust.

use std::num::NonZeroUsize;

use ggp_merge::Team;
use ggp_player::{GameState, NativeHelper, NativePlayer, PlayError};

use crate::settings;

/// Take up to three from one heap. Whoever takes the last wins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Nim {
    pub(crate) heaps: [u8; 2],
    pub(crate) turn: usize,
}

impl GameState for Nim {
    /// `10 * heap + count`.
    type Move = u8;

    fn legal_moves(&self, role: usize, moves: &mut Vec<u8>) {
        for heap in (0..2).filter(|_| role == self.turn) {
            moves.extend((1..=self.heaps[heap].min(3)).map(|count| 10 * heap as u8 + count));
        }
    }

    fn play(&mut self, moves: &[u8]) {
        self.heaps[usize::from(moves[0] / 10)] -= moves[0] % 10;
        self.turn = 1 - self.turn;
    }

    fn goal(&self, role: usize) -> Option<u8> {
        (self.heaps == [0, 0]).then_some(if role == self.turn { 0 } else { 100 })
    }
}

/// All three roles bid at once. The middle one gets its own bid, and the others what is left of theirs.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Bids(Vec<u8>);

impl GameState for Bids {
    type Move = u8;

    fn roles(&self) -> usize {
        3
    }

    fn legal_moves(&self, _: usize, moves: &mut Vec<u8>) {
        moves.extend([10, 50, 90]);
    }

    fn play(&mut self, moves: &[u8]) {
        self.0 = moves.to_vec();
    }

    fn goal(&self, role: usize) -> Option<u8> {
        self.0.get(role).map(|&bid| if role == 1 { bid } else { 100 - bid })
    }
}

/// A lock that opens after 40 right turns in a row. Any wrong one resets it, so random play never
/// opens it, and a tree that did not notice repeats would need 3^40 nodes.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Lock {
    right: u8,
    is_given_up: bool,
}

impl GameState for Lock {
    type Move = u8;

    fn roles(&self) -> usize {
        1
    }

    fn legal_moves(&self, _: usize, moves: &mut Vec<u8>) {
        moves.extend(0..4);
    }

    fn play(&mut self, moves: &[u8]) {
        self.right = if moves[0] == self.right % 3 { self.right + 1 } else { 0 };
        self.is_given_up = moves[0] == 3;
    }

    fn goal(&self, _: usize) -> Option<u8> {
        (self.is_given_up || self.right == 40).then_some(if self.is_given_up { 0 } else { 100 })
    }
}

#[test]
fn its_proofs_are_those_of_nim_on_any_threads() {
    for (heaps, threads) in
        (1..6).flat_map(|one| (1..5).map(move |other| [one, other])).zip((1..4).cycle())
    {
        let mut settings = settings(1 << 30, 1);
        settings.threads = NonZeroUsize::new(threads).unwrap();
        let mut player = NativePlayer::new(Nim { heaps, turn: 0 }, &settings);
        let is_won = heaps[0] % 4 != heaps[1] % 4;
        assert_eq!(player.choose(0, None).unwrap().1.proven, Some(if is_won { 100 } else { 0 }));
        while player.state().goal(0).is_none() {
            let (best, _) = player.choose(player.state().turn, None).unwrap();
            player.play(&[best]).unwrap();
        }
        assert_eq!(player.state().goal(0) == Some(100), is_won, "{heaps:?}");
    }
}

#[test]
fn several_roles_may_move_at_once() {
    let mut player = NativePlayer::new(Bids::default(), &settings(2000, 1));
    let moves = [0, 1, 2].map(|role| player.choose(role, None).unwrap().0);
    assert_eq!(moves, [10, 90, 10]);
    assert_eq!(player.play(&moves[..2]), Err(PlayError::Illegal("10, 90".into())));
    player.play(&moves).unwrap();
    assert_eq!(player.choose(0, None).unwrap_err(), PlayError::Over);
}

#[test]
fn a_puzzle_notices_repeated_states() {
    let mut player = NativePlayer::new(Lock { right: 0, is_given_up: false }, &settings(200, 1));
    for _ in 0..40 {
        let (best, decision) = player.choose(0, None).unwrap();
        assert_eq!(decision.proven, Some(100));
        player.play(&[best]).unwrap();
    }
    assert_eq!(player.state().goal(0), Some(100));
}

#[test]
fn a_puzzles_search_goes_on_in_the_tree_that_it_kept() {
    let mut player = NativePlayer::new(Lock { right: 0, is_given_up: false }, &settings(90, 1));
    // It needs about 160 playouts. Until then, the best line is to give up.
    let first = player.choose(0, None).unwrap().1.proven;
    assert_eq!([first, player.choose(0, None).unwrap().1.proven], [Some(0), Some(100)]);
}

#[test]
fn a_refused_move_or_question_changes_nothing() {
    let start = Nim { heaps: [2, 5], turn: 0 };
    let mut player = NativePlayer::new(start.clone(), &settings(100, 1));
    for moves in [&[3][..], &[], &[1, 1]] {
        assert!(matches!(player.play(moves), Err(PlayError::Illegal(_))));
    }
    assert!(matches!(player.choose(1, None), Err(PlayError::Stuck(_))));
    assert!(player.choose(2, None).unwrap_err().to_string().contains("role 2"));
    assert!(*player.state() == start && player.choose(0, None).is_ok());
}

#[test]
fn a_helper_follows_the_moves_and_one_with_another_start_is_left_out() {
    let (settings, (sender, warnings)) = (settings(500, 1), std::sync::mpsc::channel());
    let starts = [[30, 31], [30, 32]].map(|heaps| Nim { heaps, turn: 0 });
    let team = Team::new()
        .with_helpers(starts.clone().map(|start| NativeHelper::new(start, &settings)))
        .with_warnings(move |warning| sender.send(warning.to_string()).unwrap());
    let mut player = NativePlayer::with_team(starts[0].clone(), &settings, team);
    player.play(&[12]).unwrap();
    let (_, decision) = player.choose(1, None).unwrap();
    assert_eq!((decision.workers, decision.visits), (2, 1000));
    assert!(warnings.try_recv().unwrap().contains("another start"));
}
