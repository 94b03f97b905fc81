//! The commands that choose a move.

use go_core::Color;

use super::arguments::{Failure, parse};
use super::session::{Reply, Session};
use crate::request::{Glimpse, Purpose, Request, Watch};
use crate::{Analysis, Choice};

/// Is offered the analysis so far, and says whether to go on.
type Observer<'a> = &'a (dyn Fn(&dyn Fn() -> Analysis) -> bool + Sync);

impl Session {
    fn search(
        &mut self,
        color: Color,
        watch: Option<Observer<'_>>,
    ) -> Result<(Choice, Analysis), Failure> {
        let request = Request::new(&self.game, color, self.area_komi(), Purpose::Move);
        let show = |glimpse: &Glimpse<'_>| {
            watch.is_none_or(|watch| watch(&|| Analysis::so_far(&request, glimpse)))
        };
        let watched = Request { watch: watch.and(Some(&show as Watch<'_>)), ..request };
        let decision = self.engine.decide(watched, self.clocks.of(color).as_deref())?;
        let analysis = self.engine.explain(&request, &decision.candidates);
        Ok((self.decision.insert(decision).choice, analysis))
    }

    pub(super) fn genmove(&mut self, words: &[&str]) -> Reply {
        Ok(self.play_best(parse(words[0])?, None)?.0.to_string())
    }

    pub(super) fn play_best(
        &mut self,
        color: Color,
        watch: Option<Observer<'_>>,
    ) -> Result<(Choice, Analysis), Failure> {
        let (choice, analysis) = self.search(color, watch)?;
        if let (Some(clock), Some(decision)) = (self.clocks.of(color), &self.decision) {
            clock.spend(self.game.board(), self.engine.settings().lag, decision.elapsed);
        }
        if let Choice::Move(chosen) = choice {
            self.record(color, chosen)?;
        }
        Ok((choice, analysis))
    }

    /// A regression test wants an answer that owes nothing to earlier searches.
    pub(super) fn reg_genmove(&mut self, words: &[&str]) -> Reply {
        let color = parse(words[0])?;
        self.engine.forget();
        Ok(self.search(color, None)?.0.to_string())
    }

    pub(super) fn genmove_cleanup(&mut self, words: &[&str]) -> Reply {
        let usual = std::mem::replace(&mut self.engine.settings_mut().captures_dead_stones, true);
        let reply = self.genmove(words);
        self.engine.settings_mut().captures_dead_stones = usual;
        reply
    }
}
