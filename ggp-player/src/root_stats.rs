//! Root statistics as `ggp-merge` children, and the choice of a move from the merged ones.
//!
//! A move has two keys. One carries its visits and summed goals. The other is present only when the
//! move's goal is proven, or reached by a puzzle's line: it has no visits, and that goal as its reward.

use std::collections::{BTreeMap, BTreeSet};

use ggp_merge::{Child, Key, Level, Rule, Snapshot};

pub(crate) fn sampled(spelling: &str, visits: u64, reward: u64) -> Child {
    Child { key: Key::of(spelling), visits, reward }
}

pub(crate) fn proven(spelling: &str, goal: u8) -> Child {
    Child { key: proof_key(spelling), visits: 0, reward: goal.into() }
}

/// No move is spelt with a semicolon.
fn proof_key(spelling: &str) -> Key {
    Key::of(format!(";{spelling}"))
}

pub(crate) fn keys(spellings: &[String]) -> impl Iterator<Item = Key> {
    spellings.iter().flat_map(|spelling| [Key::of(spelling), proof_key(spelling)])
}

/// Merges several searches into one list. Visits and rewards are added, and the highest proven goal
/// is kept.
pub(crate) fn combine(level: &Level) -> Vec<Child> {
    let mut children = BTreeMap::new();
    for child in level.snapshots().flat_map(Snapshot::children) {
        let add = |sum: &mut Child| match child.visits {
            0 => sum.reward = sum.reward.max(child.reward),
            _ => {
                sum.visits = sum.visits.saturating_add(child.visits);
                sum.reward = sum.reward.saturating_add(child.reward);
            }
        };
        children.entry(child.key).and_modify(add).or_insert(*child);
    }
    children.into_values().collect()
}

#[derive(Debug, PartialEq)]
pub(crate) struct Candidate {
    /// The move's index among the spellings.
    pub(crate) index: usize,
    pub(crate) mean: Option<f64>,
    pub(crate) proven: Option<u8>,
}

/// The rule's choice among the unproven moves, unless a proven move is at least as good. In a
/// puzzle the best line always is, since no mean can exceed it.
pub(crate) fn decide(
    level: &Level,
    rule: Rule,
    spellings: &[String],
    is_puzzle: bool,
) -> Candidate {
    let found = BTreeMap::from_iter(combine(level).into_iter().map(|child| (child.key, child)));
    let candidate = |(index, spelling): (usize, &String)| {
        let proven = found.get(&proof_key(spelling)).map(|proof| proof.reward.min(100) as u8);
        let samples = found.get(&Key::of(spelling)).filter(|child| child.visits > 0);
        let mean = samples.map(|child| child.reward as f64 / child.visits as f64);
        (Key::of(spelling), Candidate { index, mean, proven })
    };
    let mut candidates = BTreeMap::from_iter(spellings.iter().enumerate().map(candidate));
    let best_proven = candidates.values().filter_map(|candidate| candidate.proven).max();
    let best_among = |proven| {
        let keys = candidates.iter().filter(|(_, candidate)| candidate.proven == proven);
        choose(level, rule, &keys.map(|(&key, _)| key).collect())
    };
    let (unproven, best_proven_key) =
        (best_among(None), best_proven.and_then(|goal| best_among(Some(goal))));
    let beats_unproven = |goal: u8| {
        let unproven_mean = unproven.and_then(|key| candidates[&key].mean).unwrap_or(50.0);
        is_puzzle || goal > 0 && f64::from(goal) >= unproven_mean
    };
    let key = if best_proven.is_some_and(beats_unproven) {
        best_proven_key
    } else {
        unproven.or(best_proven_key)
    };
    key.and_then(|key| candidates.remove(&key)).expect("there is a legal move")
}

/// The rule's choice if only these moves had been searched.
fn choose(level: &Level, rule: Rule, keys: &BTreeSet<Key>) -> Option<Key> {
    let mut narrowed = Level::new(level.stamp());
    for whole in level.snapshots() {
        let children = whole.children().iter().filter(|child| keys.contains(&child.key));
        let mut part = Snapshot::new(whole.stamp, whole.worker, 0, children.copied());
        part.weight = whole.weight;
        narrowed.insert(part).expect("it has the level's stamp");
    }
    narrowed.decide(rule).or(keys.first().copied())
}

#[cfg(test)]
mod tests {
    use ggp_merge::{Stamp, WorkerId};

    use super::*;

    fn choice(workers: &[&[Child]], is_puzzle: bool) -> usize {
        let mut level = Level::new(Stamp(0));
        for (children, worker) in workers.iter().zip(0..) {
            let children = children.iter().copied();
            level.insert(Snapshot::new(Stamp(0), WorkerId(worker), 0, children)).unwrap();
        }
        let spellings = ["a", "b", "c"].map(String::from);
        let indices =
            Rule::ALL.iter().map(|&rule| decide(&level, rule, &spellings, is_puzzle).index);
        indices.reduce(|one, other| if one == other { one } else { usize::MAX }).unwrap()
    }

    #[test]
    fn one_workers_proof_outweighs_all_samples() {
        let samples =
            &[sampled("a", 9000, 630_000), sampled("b", 90, 5400), sampled("c", 1, 100)][..];
        assert_eq!(choice(&[samples], false), 0);
        assert_eq!(choice(&[samples, &[proven("b", 100)]], false), 1);
        assert_eq!(choice(&[samples, &[proven("a", 0)]], false), 1);
        assert_eq!(choice(&[samples, &[proven("c", 75)]], false), 2);
        assert_eq!(choice(&[samples, &[proven("c", 40)], &[proven("c", 40)]], false), 0);
        assert_eq!(choice(&[samples, &[proven("b", 40)], &[proven("c", 41)]], true), 2);
        assert_eq!(choice(&[samples, &["a", "b", "c"].map(|one| proven(one, 0))], false), 0);
        assert_eq!(choice(&[&[proven("a", 0), proven("c", 0)]], false), 1);
    }
}
