//! The commands that choose a move.

use std::time::Instant;

use go_core::Color;

use super::arguments::{Failure, parse};
use super::session::{Reply, Session};
use super::stream_options::Stream;
use crate::search::{Observer, Purpose, Request};
use crate::{Analysis, Choice};

impl Session {
    fn search(&mut self, color: Color) -> Result<Choice, Failure> {
        let request = Request::new(&self.game, color, self.full_komi(), Purpose::Move);
        let decision = self.engine.decide(request, self.clocks.of(color).as_deref())?;
        Ok(self.decision.insert(decision).choice)
    }

    pub(super) fn genmove(&mut self, words: &[&str]) -> Reply {
        let color = parse(words[0])?;
        let choice = self.search(color)?;
        self.commit(color, choice)
    }

    /// Does `genmove` while `observer` watches, and also returns the final analysis.
    pub(super) fn genmove_observed(
        &mut self,
        stream: &Stream,
        observer: Observer<'_>,
    ) -> Result<(String, Analysis), Failure> {
        let color = stream.color;
        let request =
            stream.shape(Request::new(&self.game, color, self.full_komi(), Purpose::Move));
        let clock = self.clocks.of(color).map(|clock| &*clock);
        let decision = request.observed(observer, |request| self.engine.decide(request, clock))?;
        let analysis = self.engine.explain(&request, &decision.candidates);
        let choice = self.decision.insert(decision).choice;
        Ok((self.commit(color, choice)?, analysis))
    }

    fn commit(&mut self, color: Color, choice: Choice) -> Reply {
        if let (Some(clock), Some(decision)) = (self.clocks.of(color), &self.decision) {
            clock.spend(self.game.board(), self.engine.settings().lag, decision.elapsed);
        }
        if let Choice::Move(chosen) = choice {
            self.record(color, chosen)?;
            self.moved_at = Some(Instant::now());
        }
        Ok(choice.to_string())
    }

    /// A regression test wants an answer that owes nothing to earlier searches.
    pub(super) fn reg_genmove(&mut self, words: &[&str]) -> Reply {
        let color = parse(words[0])?;
        self.engine.forget();
        Ok(self.search(color)?.to_string())
    }

    pub(super) fn genmove_cleanup(&mut self, words: &[&str]) -> Reply {
        let usual = std::mem::replace(&mut self.engine.settings_mut().captures_dead_stones, true);
        let reply = self.genmove(words);
        self.engine.settings_mut().captures_dead_stones = usual;
        reply
    }
}
