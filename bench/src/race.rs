//! Times entrants in interleaved rounds, so that noise on the machine affects all of them alike.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use cpu_time::ProcessTime;
use go_core::{Backend, Batch, Job, Policy, Position, Size};
use serde_json::Value;

/// About how long each entrant runs in a round.
const TURN: Duration = Duration::from_millis(250);

/// How many untimed turns calibrate an entrant's count of playouts, and the count that they start
/// from.
const TRIALS: u32 = 3;
const TRIAL_COUNT: u64 = 2000;

/// Something that plays about as many playouts as it is asked for, and returns its rate a second.
pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(crate) run: Box<dyn FnMut(u64) -> anyhow::Result<f64>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Clock {
    Cpu,
    Wall,
}

/// One of our backends, from the empty board.
pub(crate) fn ours(
    backend: impl Backend + 'static,
    size: Size,
    policy: Policy,
    clock: Clock,
) -> Entrant {
    ours_from(backend, Position::new(size), policy, clock)
}

/// One of our backends, from `start`. Each turn plays new games, so that the branch predictor
/// cannot learn them.
pub(crate) fn ours_from(
    mut backend: impl Backend + 'static,
    start: Position,
    policy: Policy,
    clock: Clock,
) -> Entrant {
    let name = match policy {
        Policy::Uniform => backend.name().to_owned(),
        _ => format!("{} ({policy})", backend.name()),
    };
    let mut seed = 0;
    let run = move |count| {
        seed += 1;
        let jobs = [Job::new(start, count)];
        let batch = Batch::new(&jobs)?.with_policy(policy).with_seed(seed);
        let (cpu, wall) = (ProcessTime::try_now()?, Instant::now());
        let totals = backend.run_one(&batch)?;
        let elapsed = if matches!(clock, Clock::Cpu) { cpu.try_elapsed()? } else { wall.elapsed() };
        Ok(totals.playouts as f64 / elapsed.as_secs_f64())
    };
    Entrant { name, run: Box::new(run) }
}

/// The playouts a second of a program that prints its `playouts` and `seconds` as JSON.
pub(crate) fn printed_rate(command: &mut Command) -> anyhow::Result<f64> {
    let output =
        command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    let row: Value = serde_json::from_slice(&output.stdout)?;
    let [playouts, seconds] = ["playouts", "seconds"].map(|field| row[field].as_f64());
    playouts
        .zip(seconds)
        .map(|(playouts, seconds)| playouts / seconds)
        .context("it printed no rate")
}

/// An entrant's rate in each round.
pub(crate) struct Record {
    pub(crate) name: String,
    pub(crate) rates: Vec<f64>,
}

impl Record {
    pub(crate) fn rate(&self) -> Spread {
        Spread::of(self.rates.iter().copied())
    }

    /// The median and quartiles of `self's rate / other's rate`, taken round by round.
    pub(crate) fn ratio_to(&self, other: &Self) -> Spread {
        Spread::of(self.rates.iter().zip(&other.rates).map(|(own, other)| own / other))
    }
}

/// The median and the quartiles of some measurements.
#[derive(Debug, PartialEq)]
pub(crate) struct Spread {
    pub(crate) median: f64,
    pub(crate) quartiles: [f64; 2],
}

impl std::fmt::Display for Spread {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { median, quartiles: [low, high] } = self;
        write!(formatter, "{median:5.2} ({low:.2} to {high:.2})")
    }
}

impl Spread {
    pub(crate) fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let at = |share: f64| {
            let place = share * (values.len() - 1) as f64;
            let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
            below + place.fract() * (above - below)
        };
        Self { median: at(0.5), quartiles: [at(0.25), at(0.75)] }
    }
}

/// Something with a name that does its work once, and returns its rate a second.
pub(crate) type Turn<'a> = (String, Box<dyn FnMut() -> anyhow::Result<f64> + 'a>);

/// Calibrates each entrant to take about one `TURN`, and then times them in `rounds` rounds, at
/// least 1.
pub(crate) fn race(entrants: Vec<Entrant>, rounds: u32) -> anyhow::Result<Vec<Record>> {
    take_turns(entrants.into_iter().map(calibrate).collect::<anyhow::Result<_>>()?, rounds)
}

pub(crate) fn calibrate(Entrant { name, mut run }: Entrant) -> anyhow::Result<Turn<'static>> {
    // A GPU reaches its full rate only on a count that fills it, so the count is refined in steps.
    let mut count = TRIAL_COUNT;
    for _ in 0..TRIALS {
        count = TRIAL_COUNT.max((run(count)? * TURN.as_secs_f64()) as u64);
    }
    Ok((name, Box::new(move || run(count))))
}

/// Times entrants that do a fixed amount of work, once each in every round.
pub(crate) fn take_turns(field: Vec<Turn<'_>>, rounds: u32) -> anyhow::Result<Vec<Record>> {
    let start = |(name, run)| (run, Record { name, rates: Vec::new() });
    let mut field: Vec<_> = field.into_iter().map(start).collect();
    for _ in 0..rounds {
        for (run, record) in &mut field {
            record.rates.push(run()?);
        }
    }
    Ok(field.into_iter().map(|(_, record)| record).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_round_that_both_share_leaves_the_ratio_alone() {
        let record = |rates: [f64; 4]| Record { name: String::new(), rates: rates.into() };
        let (ours, peer) = (record([60.0, 30.0, 66.0, 90.0]), record([10.0, 5.0, 11.0, 15.0]));
        assert_eq!(ours.ratio_to(&peer), Spread { median: 6.0, quartiles: [6.0, 6.0] });
        assert_eq!(peer.rate(), Spread { median: 10.5, quartiles: [8.75, 12.0] });
    }
}
