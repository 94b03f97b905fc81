//! The tree: its budget, its memory, its threads, and what it keeps between moves.

use std::num::NonZeroUsize;
use std::time::Duration;

use go_core::Color::{Black, White};
use go_core::{Backend, BackendError, Batch, Game, Job, Komi, Move, PointTotals, Scalar, Size};
use go_core::{Summary, Totals};
use go_engine::{Choice, Decision, Engine, Failover, Settings};
use go_simd::{Simd, Threaded};

use crate::{komi, settings};

fn engine(change: impl FnOnce(&mut Settings)) -> Engine {
    Engine::new(Simd::widest(), settings(change))
}

fn small_game() -> Game {
    Game::new(Size::new(7).unwrap())
}

/// Searches for the side to move, and plays the move.
fn advance(engine: &mut Engine, game: &mut Game) -> Decision {
    let color = game.position().to_move();
    let decision = engine.choose(game, color, Komi::default()).unwrap();
    let Choice::Move(chosen) = decision.choice else { panic!("it resigned") };
    game.play(color, chosen).unwrap();
    decision
}

#[test]
fn any_threads_and_batch_make_exactly_the_playouts_asked_for() {
    for (threads, batch) in [(1, 0), (1, 5000), (2, 7), (9, 32), (3, u32::MAX)] {
        for playouts in [1, 17, 3001] {
            let team = Threaded::new(Simd::widest(), NonZeroUsize::new(threads).unwrap());
            let settings = settings(|s| (s.batch, s.playouts) = (Some(batch), Some(playouts)));
            let (mut engine, mut game) = (Engine::new(team, settings), small_game());
            for legal in [50, 49, 48] {
                let decision = advance(&mut engine, &mut game);
                assert_eq!((decision.playouts(), decision.candidates.len()), (playouts, legal));
            }
        }
    }
}

#[test]
fn no_time_or_no_playouts_still_give_a_move() {
    for time in [None, Some(Duration::ZERO), Some(Duration::MAX)] {
        let playouts = (time != Some(Duration::ZERO)).then_some(0);
        let mut engine = engine(|s| (s.time, s.playouts) = (time, playouts));
        let decision = advance(&mut engine, &mut Game::new(Size::NINETEEN));
        assert!(
            (1..=16).contains(&decision.playouts()) && decision.choice != Choice::Move(Move::Pass)
        );
    }
}

#[test]
fn the_subtree_is_kept_only_while_it_fits_the_game() {
    let reused_after = |change: fn(&mut Engine, &mut Game) -> Komi| {
        let (mut engine, mut game) = (engine(|s| s.playouts = Some(3000)), small_game());
        let behind_move = advance(&mut engine, &mut game).candidates[0].totals.playouts;
        let komi = change(&mut engine, &mut game);
        let reused = engine.choose(&game, White, komi).unwrap().reused;
        assert!(reused == 0 || (behind_move / 2..=behind_move).contains(&reused));
        reused > 0
    };
    assert!(reused_after(|_, _| Komi::default()));
    assert!(!reused_after(|_, _| komi(0.5)));
    assert!(!reused_after(|engine, _| (engine.forget(), Komi::default()).1));
    assert!(!reused_after(|_, game| (game.undo(), Komi::default()).1));
    assert!(!reused_after(|_, game| (game.play(Black, Move::Pass), Komi::default()).1));
    assert!(!reused_after(|_, game| (*game = Game::new(Size::NINE), Komi::default()).1));
}

#[test]
fn a_full_tree_goes_on_within_its_memory() {
    let peak_bytes = |memory| {
        let mut engine = engine(|s| {
            (s.playouts, s.memory, s.resign_below) = (Some(12_000), memory, 0.0);
            // A round's own buffers are outside the limit, and grow with its leaves and their depth.
            s.batch = Some(32);
        });
        let mut game = small_game();
        let moves =
            || (0..4).for_each(|_| assert_eq!(advance(&mut engine, &mut game).playouts(), 12_000));
        allocation_counter::measure(moves).bytes_max
    };
    let (beside_tree, limit) = (peak_bytes(0), 1 << 19);
    assert!((limit / 2..limit + beside_tree).contains(&peak_bytes(limit)));
    assert!(peak_bytes(u64::MAX) > 2 * (limit + beside_tree));
}

/// Shows half of its fifth batch, and then fails.
struct Failing(u32);

impl Backend for Failing {
    fn name(&self) -> &str {
        "failing"
    }

    fn run_with_points(
        &mut self,
        _: &Batch<'_>,
        _: &mut [Totals],
        _: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        Err(BackendError::Failed("on purpose"))
    }

    fn summarize(
        &mut self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(u64, &Summary),
    ) -> Result<(), BackendError> {
        self.0 += 1;
        let fails = self.0 == 5;
        Scalar.summarize(batch, &mut |place, summary| {
            if !fails || place % 2 == 0 {
                visit(place, summary);
            }
        })?;
        if fails { Err(BackendError::Failed("on purpose")) } else { Ok(()) }
    }
}

#[test]
fn a_failed_device_changes_nothing_but_the_backend() {
    let settings = settings(|s| s.playouts = Some(1000));
    let expected =
        advance(&mut Engine::new(Scalar, settings.clone()), &mut small_game()).candidates;
    let spare = Box::new(Threaded::new(Simd::widest(), NonZeroUsize::MIN));
    let mut engine = Engine::new(Failing(0), settings.clone()).with_fallback(spare, |_| {});
    assert_eq!(advance(&mut engine, &mut small_game()).candidates, expected);
    assert!(engine.backend_name().starts_with("simd"));

    let timed = crate::settings(|s| (s.playouts, s.time) = (Some(1000), Some(Duration::MAX)));
    let mut engine = Engine::new(Failing(0), timed).with_fallback(Box::new(Scalar), |_| {});
    assert_eq!(
        (advance(&mut engine, &mut small_game()).playouts(), engine.backend_name()),
        (1000, "scalar")
    );

    let mut alone = Engine::new(Failing(0), settings);
    assert!(alone.choose(&small_game(), Black, Komi::default()).is_err());
    assert_eq!(advance(&mut alone, &mut small_game()).candidates, expected);
}

#[test]
fn a_failover_shows_each_playout_once_and_offers_its_backends_team() {
    let jobs = [Job::new(*small_game().position(), 6)];
    let summaries = |backend: &mut dyn Backend| {
        let mut shown = Vec::new();
        let batch = Batch::new(&jobs).unwrap();
        backend.summarize(&batch, &mut |place, summary| shown.push((place, *summary))).unwrap();
        shown.sort_by_key(|&(place, _)| place);
        shown
    };
    let spare = Box::new(Threaded::new(Scalar, NonZeroUsize::MIN));
    let mut failover = Failover::new(Box::new(Failing(3)), Some((spare, Box::new(|_| {}))));
    for has_failed in [false, true] {
        assert_eq!(summaries(&mut failover), summaries(&mut Scalar));
        assert_eq!(failover.team().is_some(), has_failed);
    }
}
