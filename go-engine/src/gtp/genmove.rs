//! The commands that choose a move.

use go_core::Color;

use super::arguments::{Failure, parse};
use super::session::{Reply, Session};
use crate::request::{Glimpse, Purpose, Request, Watch};
use crate::{Analysis, Choice};

/// Is offered the analysis so far, and says whether to go on.
type Observer<'a> = &'a (dyn Fn(&dyn Fn() -> Analysis) -> bool + Sync);

impl Session {
    fn search(&mut self, color: Color, observer: Option<Observer<'_>>) -> Result<Choice, Failure> {
        let request = Request::new(&self.game, color, self.area_komi(), Purpose::Move);
        let watch = observer.map(|observer| {
            move |glimpse: &Glimpse<'_>| observer(&|| Analysis::so_far(&request, glimpse))
        });
        let watched = Request { watch: watch.as_ref().map(|watch| watch as Watch<'_>), ..request };
        let decision = self.engine.decide(watched, self.clocks.of(color).as_deref())?;
        Ok(self.decision.insert(decision).choice)
    }

    pub(super) fn genmove(&mut self, words: &[&str]) -> Reply {
        let color = parse(words[0])?;
        let choice = self.search(color, None)?;
        self.commit(color, choice)
    }

    /// `genmove`, with the search's last word on the position.
    pub(super) fn genmove_observed(
        &mut self,
        color: Color,
        observer: Observer<'_>,
    ) -> Result<(String, Analysis), Failure> {
        let choice = self.search(color, Some(observer))?;
        let request = Request::new(&self.game, color, self.area_komi(), Purpose::Move);
        let candidates = self.decision.as_ref().map_or(&[][..], |decision| &decision.candidates);
        let analysis = self.engine.explain(&request, candidates);
        Ok((self.commit(color, choice)?, analysis))
    }

    fn commit(&mut self, color: Color, choice: Choice) -> Reply {
        if let (Some(clock), Some(decision)) = (self.clocks.of(color), &self.decision) {
            clock.spend(self.game.board(), self.engine.settings().lag, decision.elapsed);
        }
        if let Choice::Move(chosen) = choice {
            self.record(color, chosen)?;
        }
        Ok(choice.to_string())
    }

    /// A regression test wants an answer that owes nothing to earlier searches.
    pub(super) fn reg_genmove(&mut self, words: &[&str]) -> Reply {
        let color = parse(words[0])?;
        self.engine.forget();
        Ok(self.search(color, None)?.to_string())
    }

    pub(super) fn genmove_cleanup(&mut self, words: &[&str]) -> Reply {
        let usual = std::mem::replace(&mut self.engine.settings_mut().captures_dead_stones, true);
        let reply = self.genmove(words);
        self.engine.settings_mut().captures_dead_stones = usual;
        reply
    }
}
