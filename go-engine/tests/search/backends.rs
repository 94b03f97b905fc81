//! A backend of the user's own that breaks its contract.

use go_core::{
    Backend, BackendError, Batch, Color, Game, Komi, PointTotals, Scalar, Size, Summary, Totals,
};
use go_engine::Engine;

use crate::settings;

/// The obvious way to write one: it fills in the totals, and forgets the points.
struct TotalsOnly;

impl Backend for TotalsOnly {
    fn name(&self) -> &str {
        "totals only"
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        _: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        Scalar.run_with_points(batch, totals, &mut [])
    }
}

/// It reports only every other playout.
struct Skipping;

impl Backend for Skipping {
    fn name(&self) -> &str {
        "skipping"
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        Scalar.run_with_points(batch, totals, points)
    }

    fn summarize(
        &mut self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(u64, &Summary),
    ) -> Result<(), BackendError> {
        Scalar.summarize(batch, &mut |place, one| {
            if place % 2 == 0 {
                visit(place, one);
            }
        })
    }
}

#[test]
fn missing_results_are_an_error_and_never_a_wrong_answer() {
    let (game, komi, settings) =
        (Game::new(Size::NINE), Komi::default(), settings(|s| s.playouts = Some(200)));
    let mut engine = Engine::new(TotalsOnly, settings.clone());
    let errors = [
        engine.final_score(game.board(), komi).unwrap_err(),
        engine.ownership(*game.position(), 10).unwrap_err(),
        engine.choose(&game, Color::Black, komi).unwrap_err(),
        Engine::new(Skipping, settings).choose(&game, Color::Black, komi).unwrap_err(),
    ];
    for error in errors {
        assert!(
            matches!(error, go_engine::EngineError::Backend(BackendError::Contract(_))),
            "{error}"
        );
    }
}
