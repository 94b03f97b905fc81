//! The time commands, and the two clocks that they set.

use std::time::Duration;

use go_core::Color;

use super::arguments::{Failure, count, parse};
use super::excerpt;
use crate::{Clock, Overtime};

/// Over thirty years. It keeps sums of times far from overflow.
const MAX_SECONDS: f64 = 1e9;

/// What `kata-time_settings` takes.
pub(super) const SYSTEMS: &str = "none absolute byoyomi canadian fischer fischer-capped";

#[derive(Debug, Default)]
pub(super) struct Clocks {
    /// Each side's clock at the start of a game.
    start: Option<Clock>,
    /// Whether the controller said that there is no limit. Some send `time_left` all the same.
    is_unlimited: bool,
    now: [Option<Clock>; 2],
}

impl Clocks {
    pub(super) fn of(&mut self, color: Color) -> Option<&mut Clock> {
        self.now[color.index()].as_mut()
    }

    pub(super) fn is_set(&self) -> bool {
        self.start.is_some()
    }

    pub(super) fn restart(&mut self) {
        self.now = [self.start; 2];
    }

    fn start_with(&mut self, start: Option<Clock>) {
        *self = Self { start, is_unlimited: start.is_none(), now: [start; 2] };
    }

    /// `time_settings`.
    pub(super) fn set_standard(&mut self, words: &[&str]) -> Result<(), Failure> {
        let (main, period, stones) = (time(words[0])?, time(words[1])?, count(words[2])?);
        // GTP's way to say that there is no limit.
        let is_unlimited = !period.is_zero() && stones == 0;
        self.start_with(
            (!is_unlimited).then(|| Clock::new(main, Overtime::Canadian { period, stones })),
        );
        Ok(())
    }

    /// `kgs-time_settings`.
    pub(super) fn set_kgs(&mut self, words: &[&str]) -> Result<(), Failure> {
        let clock = |main, overtime| time(main).map(|main| Some(Clock::new(main, overtime)));
        let start = match (words[0].to_ascii_lowercase().as_str(), &words[1..]) {
            ("none", []) => None,
            ("absolute", [main]) => clock(main, Overtime::None)?,
            ("byoyomi" | "byo-yomi", [main, period, periods]) => {
                clock(main, Overtime::Japanese { period: time(period)?, periods: count(periods)? })?
            }
            ("canadian", [main, period, stones]) => {
                clock(main, Overtime::Canadian { period: time(period)?, stones: count(stones)? })?
            }
            _ => {
                return Err(Failure::new(
                    "syntax error: the forms are \"none\", \"absolute MAIN\", \
                     \"byoyomi MAIN PERIOD PERIODS\" and \"canadian MAIN PERIOD STONES\"",
                ));
            }
        };
        self.start_with(start);
        Ok(())
    }

    /// `kata-time_settings`, which adds Fischer time to KGS's systems.
    pub(super) fn set_kata(&mut self, words: &[&str]) -> Result<(), Failure> {
        let cap = |word| if is_negative(word) { Ok(None) } else { time(word).map(Some) };
        let (main, increment, max_main, max_per_move) = match (
            &*words[0].to_ascii_lowercase(),
            &words[1..],
        ) {
            ("fischer", [main, increment]) => (main, increment, None, None),
            ("fischer-capped", [main, increment, max_main, max_per_move]) => {
                (main, increment, cap(max_main)?, cap(max_per_move)?)
            }
            ("none" | "absolute" | "byoyomi" | "byo-yomi" | "canadian", _) => {
                return self.set_kgs(words);
            }
            _ => {
                return Err(Failure::new(
                    "syntax error: the forms are those of kgs-time_settings, \"fischer MAIN INCREMENT\" and \
                     \"fischer-capped MAIN INCREMENT MAX_MAIN MAX_PER_MOVE\"",
                ));
            }
        };
        let (main, increment) = (time(main)?, time(increment)?);
        if max_main.is_some_and(|max_main| max_main < main) {
            return Err(Failure::new("the cap on the main time is below the main time"));
        }
        self.start_with(Some(Clock::new(
            main,
            Overtime::Fischer { increment, max_main, max_per_move },
        )));
        Ok(())
    }

    /// `time_left`. A controller that lets a clock overrun sends a negative time, which counts as none.
    pub(super) fn set_left(&mut self, words: &[&str]) -> Result<(), Failure> {
        let (color, count): (Color, _) = (parse(words[0])?, count(words[2])?);
        let left = if is_negative(words[1]) { Duration::ZERO } else { time(words[1])? };
        if !self.is_unlimited {
            self.now[color.index()]
                .get_or_insert(Clock::new(left, Overtime::None))
                .set(left, count);
        }
        Ok(())
    }
}

fn is_negative(word: &str) -> bool {
    word.parse().is_ok_and(|seconds: f64| seconds.is_finite() && seconds < 0.0)
}

fn time(word: &str) -> Result<Duration, Failure> {
    let seconds = word.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    let refusal =
        || format!("syntax error: {}: a time is a number of seconds, from 0", excerpt(word));
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(MAX_SECONDS)))
        .ok_or_else(|| Failure::new(refusal()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_command_sets_its_kind_of_overtime() {
        let period = Duration::from_secs(30);
        for (words, overtime) in [
            ("absolute 600", Overtime::None),
            ("byoyomi 600 30 5", Overtime::Japanese { period, periods: 5 }),
            ("Canadian 600 30 5", Overtime::Canadian { period, stones: 5 }),
            (
                "fischer 600 30",
                Overtime::Fischer { increment: period, max_main: None, max_per_move: None },
            ),
            (
                "fischer-capped 600 30 -1 30",
                Overtime::Fischer { increment: period, max_main: None, max_per_move: Some(period) },
            ),
            ("600 30 5", Overtime::Canadian { period, stones: 5 }),
        ] {
            let (words, mut clocks) = (Vec::from_iter(words.split(' ')), Clocks::default());
            let set = if words[0] == "600" { Clocks::set_standard } else { Clocks::set_kata };
            assert!(set(&mut clocks, &words).is_ok());
            assert_eq!(clocks.now, [Some(Clock::new(Duration::from_secs(600), overtime)); 2]);
        }
    }
}
