//! What each set of rules gives White for a handicap.

use std::str::FromStr;

use go_core::{Komi, Ruleset};
use go_sgf::Replay;

/// The komi to give an [`Engine`](crate::Engine): `komi`, plus the points that `rules` give White for so
/// many handicap `stones`.
///
/// ```
/// use go_core::{Komi, Ruleset};
///
/// assert_eq!(go_engine::full_komi(Ruleset::AGA, Komi::new(0.5)?, 4), Komi::new(3.5)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn full_komi(rules: Ruleset, komi: Komi, stones: usize) -> Komi {
    // A komi near its limit decides the game without them.
    Komi::new(komi.get() + rules.handicap.points(stones) as f64).unwrap_or(komi)
}

/// What a handicap is worth when a game is counted by area, whatever its rules. To play and count under
/// the rules themselves, give the game a [`Ruleset`] and use [`full_komi`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// White gets a point for each stone.
    #[default]
    Chinese,
    /// A point for each stone but the first.
    Aga,
    /// The same, which brings a count of area within a point of a count of territory.
    Japanese,
    /// Nothing.
    NewZealand,
}

impl Rules {
    /// Those that a record's `RU` names, if they are known.
    pub fn of_record(replay: &Replay<'_>) -> Option<Self> {
        replay.rules()?.parse().ok()
    }

    /// The komi for a count of area, in a game with `komi` and so many handicap `stones`.
    pub fn area_komi(self, komi: Komi, stones: usize) -> Komi {
        let points = match self {
            Self::Chinese => stones,
            Self::Aga | Self::Japanese => stones.saturating_sub(1),
            Self::NewZealand => 0,
        };
        // A komi near its limit decides the game without them.
        Komi::new(komi.get() + points as f64).unwrap_or(komi)
    }
}

/// The name of no known rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rules are chinese, japanese, aga or new_zealand")]
#[non_exhaustive]
pub struct ParseRulesError;

/// Reads the names that KGS and SGF use, in any case.
impl FromStr for Rules {
    type Err = ParseRulesError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match &*name.trim().to_ascii_lowercase() {
            "chinese" | "goe" | "ing" => Ok(Self::Chinese),
            "aga" => Ok(Self::Aga),
            "japanese" | "korean" => Ok(Self::Japanese),
            "new_zealand" | "nz" => Ok(Self::NewZealand),
            _ => Err(ParseRulesError),
        }
    }
}
