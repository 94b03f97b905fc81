//! A team of an experiment: how many workers it has, and how they work together.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, anyhow, ensure};
use clap::ValueEnum;
use ggp_merge::Rule;

const MAX_WORKERS: u64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(super) enum Sharing {
    /// Each worker searches alone, and the roots are merged at the end.
    Root,
    /// The workers share the tops of their trees as they search.
    Top,
    /// One tree makes all the workers' playouts, with all their leaves in flight, as threads on one machine do.
    Tree,
    /// One tree, whose leaves the workers evaluate with the built-in network.
    Leaves,
}

impl Sharing {
    pub(super) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// It is written `SHARING:WORKERS`, or `SHARING:WORKERS:RULE`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lineup {
    pub(super) sharing: Sharing,
    pub(super) workers: u64,
    pub(super) rule: Rule,
}

impl Lineup {
    /// With the rule that go-engine has by default.
    pub(super) fn new(sharing: Sharing, workers: u64) -> Self {
        Self {
            sharing,
            workers,
            rule: if sharing == Sharing::Top { Rule::Visits } else { Rule::Mean },
        }
    }

    /// The rule that merges the roots, unless there is only one.
    pub(super) fn merging_rule(&self) -> Option<Rule> {
        matches!(self.sharing, Sharing::Root | Sharing::Top).then_some(self.rule)
    }
}

impl fmt::Display for Lineup {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}", self.sharing.name(), self.workers)?;
        self.merging_rule().map_or(Ok(()), |rule| write!(formatter, ":{rule}"))
    }
}

impl FromStr for Lineup {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (sharing, rest) = text.split_once(':').context("write it as SHARING:WORKERS")?;
        let sharing = Sharing::from_str(sharing, true)
            .map_err(|_| anyhow!("the ways of sharing are root, top, tree and leaves"))?;
        let (workers, rule) =
            rest.split_once(':').unwrap_or((rest, Self::new(sharing, 1).rule.name()));
        let workers = workers.parse().unwrap_or(0);
        ensure!((1..=MAX_WORKERS).contains(&workers), "a team has 1 to {MAX_WORKERS} workers");
        Ok(Self { sharing, workers, rule: rule.parse()? })
    }
}
