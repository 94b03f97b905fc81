//! Times entrants in turn, round after round, so that a noisy spell falls on all of them.

use std::time::Duration;

/// About how long each entrant runs in a round.
const TURN: Duration = Duration::from_millis(250);

/// The count of the first turn, which only finds an entrant's pace.
const TRIAL_COUNT: u64 = 2000;

/// Something that plays about as many playouts as it is asked for, and returns its rate a second.
pub(crate) struct Entrant {
    pub(crate) name: String,
    pub(crate) run: Box<dyn FnMut(u64) -> anyhow::Result<f64>>,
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

    /// Compares round by round.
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

impl Spread {
    fn of(values: impl Iterator<Item = f64>) -> Self {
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

/// `rounds` is at least 1.
pub(crate) fn race(entrants: Vec<Entrant>, rounds: u32) -> anyhow::Result<Vec<Record>> {
    let mut field = Vec::new();
    for Entrant { name, mut run } in entrants {
        let count = (run(TRIAL_COUNT)? * TURN.as_secs_f64()) as u64;
        field.push((run, count.max(TRIAL_COUNT), Record { name, rates: Vec::new() }));
    }
    for _ in 0..rounds {
        for (run, count, record) in &mut field {
            record.rates.push(run(*count)?);
        }
    }
    Ok(field.into_iter().map(|(.., record)| record).collect())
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
