//! Flat search's budget, also when a device fails.

use std::time::Duration;

use go_core::Color::Black;
use go_core::{
    Backend, BackendError, Batch, Board, Game, Komi, PointTotals, Policy, Scalar, Size, Totals,
};
use go_engine::{Decision, Engine, Search, Settings};
use go_simd::Simd;

fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = crate::settings(change);
    settings.search = Search::Flat;
    settings
}

fn open_with(settings: Settings) -> Decision {
    let mut engine = Engine::new(Simd::widest(), settings);
    engine.choose(&Game::new(Size::new(5).unwrap()), Black, Komi::default()).unwrap()
}

#[test]
fn every_legal_move_gets_the_same_share_of_the_budget() {
    let each = |decision: Decision| {
        assert_eq!(decision.candidates.len(), 26);
        let first = decision.candidates[0].totals.playouts;
        assert!(decision.candidates.iter().all(|candidate| candidate.totals.playouts == first));
        first
    };
    assert_eq!(each(open_with(settings(|s| s.playouts = Some(2610)))), 100);
    assert_eq!(each(open_with(settings(|s| s.playouts = Some(0)))), 1);
    assert_eq!(each(open_with(settings(|s| s.playouts_per_candidate = Some(128)))), 128);
    assert_eq!(each(open_with(settings(|s| s.time = Some(Duration::ZERO)))), 1);
    assert_eq!(each(open_with(settings(|_| {}))), 100_000 / 26);
    assert_eq!(each(open_with(settings(|s| s.policy = Policy::Uniform))), 400_000 / 26);
    let far_off = Some(Duration::MAX);
    assert_eq!(each(open_with(settings(|s| (s.playouts, s.time) = (Some(2600), far_off)))), 100);
}

/// Plays its first two batches, and fails on the third after the time for the move has gone.
struct SlowFailure {
    batches: u32,
}

const TIME: Duration = Duration::from_millis(500);

impl Backend for SlowFailure {
    fn name(&self) -> &str {
        "failing"
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        self.batches += 1;
        if self.batches <= 2 {
            return Scalar.run_with_points(batch, totals, points);
        }
        std::thread::sleep(TIME);
        Err(BackendError::Failed("on purpose"))
    }
}

#[test]
fn a_fallback_keeps_the_playouts_so_far_and_gets_only_the_time_that_is_left() {
    let (sender, warnings) = std::sync::mpsc::channel();
    let mut engine = Engine::new(SlowFailure { batches: 0 }, settings(|s| s.time = Some(TIME)))
        .with_fallback(Box::new(Scalar), move |error| sender.send(error.to_string()).unwrap());
    let game = Game::new(Size::new(4).unwrap());
    let decision = engine.choose(&game, Black, Komi::default()).unwrap();
    // Rounds of 1 and of at most 8 before the failure, and one of 1 after it.
    assert!((3..=10).contains(&decision.candidates[0].totals.playouts), "{decision}");
    assert_eq!(engine.backend_name(), "scalar");
    assert_eq!(warnings.iter().collect::<Vec<_>>(), ["on purpose"]);
}

#[test]
fn a_fallback_also_finishes_a_count() {
    let mut engine = Engine::new(SlowFailure { batches: 2 }, Settings::default())
        .with_fallback(Box::new(Scalar), |_| {});
    let board: Board = ". X O .\n X X O O\n . X O .\n X X O X".parse().unwrap();
    let mut plain = Engine::new(Scalar, Settings::default());
    assert_eq!(engine.final_status(&board).unwrap(), plain.final_status(&board).unwrap());
}
