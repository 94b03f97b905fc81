//! Searching while the controller is silent.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{io, panic, thread};

use super::session::Session;
use crate::search::{Observer, Purpose, Request};
use crate::{Analysis, Engine, EngineError, Level, Search, Settings};

impl Session {
    /// If the last move was the engine's own, searches on the opponent's time until `await_input` returns.
    pub(super) fn ponder(
        &mut self,
        await_input: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<()> {
        let Settings { search, level, .. } = *self.engine.settings();
        let has_tree =
            self.engine.evaluator_on(self.game.size()).is_some() || search == Search::Mcts;
        let keeps_tree = has_tree && level == Level::FULL;
        let Some(moved) =
            self.moved_at.filter(|_| self.ponders && keeps_tree && !self.game.is_over())
        else {
            return Ok(());
        };
        // An opponent in a correspondence game may take days.
        let go_on = |_: &dyn Fn() -> Analysis| Instant::now() < moved + Settings::MAX_TIME_ON_CLOCK;
        let request = Request::new(
            &self.game,
            self.game.position().to_move(),
            self.full_komi(),
            Purpose::Pondering,
        );
        // No one waits for this search. If its failure lasts, the next move reports it.
        ponder_until_input(&mut self.engine, request, &go_on, await_input).map(drop)
    }
}

/// Searches on another thread, until `await_input` returns or `observer` says to stop.
pub(super) fn ponder_until_input(
    engine: &mut Engine,
    request: Request<'_>,
    observer: Observer<'_>,
    await_input: impl FnOnce() -> io::Result<()>,
) -> io::Result<Result<Analysis, EngineError>> {
    let has_input = AtomicBool::new(false);
    let go_on =
        |analysis: &dyn Fn() -> Analysis| observer(analysis) && !has_input.load(Ordering::Relaxed);
    thread::scope(|scope| {
        let search =
            thread::Builder::new().spawn_scoped(scope, || engine.ponder_on(request, &go_on))?;
        let waited = await_input();
        has_input.store(true, Ordering::Relaxed);
        waited.map(|()| search.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}
