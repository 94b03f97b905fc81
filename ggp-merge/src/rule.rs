//! The rules that turn a merged level into a move. They use integers alone, so every machine agrees.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;
use core::str::FromStr;

use crate::{Child, Key, Snapshot, Weight};

/// Under [`Rule::Mean`], a move counts only if `visits >= most visits / MEAN_VISITS_DIVISOR`.
const MEAN_VISITS_DIVISOR: u128 = 8;

/// How to choose among merged moves. Visits, rewards and votes are first multiplied by each worker's
/// [`Weight`]. Ties go to more visits, then to the higher mean, and then to the lower key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// The most visits in total.
    Visits,
    /// The highest mean reward, among the moves with at least 1/8 of the visits of the most
    /// visited. The threshold excludes moves that a tree visited once, with luck.
    #[default]
    Mean,
    /// The most workers, each of which votes as `Visits` would on its own snapshot.
    Vote,
}

/// A word that names no [`Rule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a rule is visits, mean or vote")]
#[non_exhaustive]
pub struct ParseRuleError;

impl Rule {
    /// Every rule.
    pub const ALL: &[Self] = &[Self::Visits, Self::Mean, Self::Vote];

    /// Its name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Visits => "visits",
            Self::Mean => "mean",
            Self::Vote => "vote",
        }
    }

    pub(crate) fn rank<'a>(self, snapshots: impl Iterator<Item = &'a Snapshot>) -> Vec<Merged> {
        let mut moves = BTreeMap::<Key, Merged>::new();
        for snapshot in snapshots {
            let own = snapshot.children.iter().map(|child| Merged::new(child, snapshot.weight));
            let favourite = own.clone().max_by(|one, other| Self::Visits.compare(one, other));
            let vote = favourite.filter(|merged| merged.visits > 0).map(|merged| merged.key);
            for mut merged in own {
                merged.votes = if vote == Some(merged.key) { snapshot.weight.0.into() } else { 0 };
                moves.entry(merged.key).and_modify(|sum| sum.add(&merged)).or_insert(merged);
            }
        }
        let mut ranking = Vec::from_iter(moves.into_values());
        let most = ranking.iter().map(|merged| merged.weighted_visits).max().unwrap_or(0);
        let least = if self == Self::Mean { most.div_ceil(MEAN_VISITS_DIVISOR) } else { 0 };
        let counts = |merged: &Merged| merged.weighted_visits >= least;
        ranking.sort_unstable_by(|one, other| {
            counts(other).cmp(&counts(one)).then_with(|| self.compare(other, one))
        });
        ranking
    }

    /// Orders two moves so that the better one is the greater.
    fn compare(self, one: &Merged, other: &Merged) -> Ordering {
        let by_mean = || match (one.weighted_visits, other.weighted_visits) {
            (ours @ 0, theirs) | (ours, theirs @ 0) => ours.cmp(&theirs),
            (ours, theirs) => {
                compare_fractions((one.weighted_reward, ours), (other.weighted_reward, theirs))
            }
        };
        let first = match self {
            Self::Visits => Ordering::Equal,
            Self::Mean => by_mean(),
            Self::Vote => one.votes.cmp(&other.votes),
        };
        first
            .then(one.weighted_visits.cmp(&other.weighted_visits))
            .then_with(by_mean)
            .then(other.key.cmp(&one.key))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = ParseRuleError;

    fn from_str(text: &str) -> Result<Self, ParseRuleError> {
        Self::ALL.iter().copied().find(|rule| rule.name() == text).ok_or(ParseRuleError)
    }
}

/// One move, summed over workers.
// A term is under 2^64 x 2^30, so it would take 2^34 workers to overflow a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Merged {
    key: Key,
    visits: u128,
    weighted_visits: u128,
    weighted_reward: u128,
    votes: u128,
}

impl Merged {
    fn new(&Child { key, visits, reward }: &Child, Weight(weight): Weight) -> Self {
        let weigh = |count: u64| u128::from(count) * u128::from(weight);
        Self {
            key,
            visits: visits.into(),
            weighted_visits: weigh(visits),
            weighted_reward: weigh(reward),
            votes: 0,
        }
    }

    fn add(&mut self, other: &Self) {
        self.visits += other.visits;
        self.weighted_visits += other.weighted_visits;
        self.weighted_reward += other.weighted_reward;
        self.votes += other.votes;
    }

    /// The move.
    pub const fn key(&self) -> Key {
        self.key
    }

    /// Its visits, without weights.
    pub const fn visits(&self) -> u128 {
        self.visits
    }

    /// `weighted reward / weighted visits`, or `None` without visits.
    pub fn mean(&self) -> Option<f64> {
        (self.visits > 0).then(|| self.weighted_reward as f64 / self.weighted_visits as f64)
    }

    /// The total weight of the workers that vote for it.
    pub fn votes(&self) -> f64 {
        self.votes as f64 / f64::from(Weight::default().0)
    }
}

/// Compares two fractions exactly, by their continued fractions, since cross products could
/// overflow. Neither denominator is 0.
fn compare_fractions(mut one: (u128, u128), mut other: (u128, u128)) -> Ordering {
    loop {
        let wholes = (one.0 / one.1).cmp(&(other.0 / other.1));
        let (rest, other_rest) = (one.0 % one.1, other.0 % other.1);
        if wholes.is_ne() || rest == 0 || other_rest == 0 {
            return wholes.then(rest.cmp(&other_rest));
        }
        (one, other) = ((other.1, other_rest), (one.1, rest));
    }
}
