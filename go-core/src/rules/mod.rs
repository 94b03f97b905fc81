//! Rules as data: scoring, ko, suicide and handicap, and the named sets that servers use.

mod names;

pub use names::ParseRulesetError;

/// The points on which the rules of Go differ. The default is [`CHINESE`](Self::CHINESE).
///
/// | Name | Scoring | Ko | Suicide | Handicap of N gives White |
/// | --- | --- | --- | --- | --- |
/// | `chinese` | area | positional | no | N |
/// | `japanese`, `korean` | territory | simple | no | 0 |
/// | `aga` | area | situational | no | N - 1 |
/// | `new-zealand` | area | situational | yes | 0 |
/// | `tromp-taylor` | area | positional | yes | 0 |
/// | `ing` | area | positional | yes | N |
///
/// For other rules, change the fields of a named set.
///
/// ```
/// use go_core::{KoRule, Ruleset};
///
/// let mut rules: Ruleset = "New Zealand".parse()?;
/// assert_eq!(rules, Ruleset::NEW_ZEALAND);
/// assert_eq!(rules.to_string(), "new-zealand");
///
/// rules.ko = KoRule::Simple;
/// assert_eq!(rules.name(), None);
/// assert_eq!(rules.to_string(), "area,simple,suicide,handicap-0,friendly-pass");
/// assert_eq!(rules.to_string().parse(), Ok(rules));
/// # Ok::<(), go_core::ParseRulesetError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ruleset {
    /// What is counted at the end.
    pub scoring: Scoring,
    /// Which repetitions are forbidden.
    pub ko: KoRule,
    /// Whether a move may take the last liberty of its own group, which then leaves the board. The
    /// suicide of a single stone changes nothing, and is never legal.
    pub suicide: bool,
    /// What White gets for Black's handicap stones.
    pub handicap: HandicapBonus,
    /// Whether players may pass with dead stones on the board, and agree on them afterwards. If
    /// not, two passes end the game and the board is counted as it stands.
    pub friendly_pass: bool,
}

/// What is counted at the end of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scoring {
    /// Living stones and the points that they surround.
    Area,
    /// Surrounded points outside any seki, and prisoners.
    Territory,
}

/// Which repetitions are forbidden. A pass is always legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KoRule {
    /// A ko may not be retaken at once. Longer cycles are legal.
    Simple,
    /// Positional superko: no move may recreate an earlier board.
    Positional,
    /// Situational superko: no move may recreate an earlier board with the same side to move.
    Situational,
}

/// The points that White gets for a handicap of N stones, on top of the komi.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HandicapBonus {
    /// None.
    Zero,
    /// N.
    PerStone,
    /// N - 1.
    PerStoneButOne,
}

impl HandicapBonus {
    /// White's points for a handicap of `stones`. A handicap of one is only the first move, and
    /// gives none.
    ///
    /// ```
    /// use go_core::Ruleset;
    ///
    /// assert_eq!(Ruleset::CHINESE.handicap.points(4), 4);
    /// assert_eq!(Ruleset::AGA.handicap.points(4), 3);
    /// assert_eq!(Ruleset::JAPANESE.handicap.points(4), 0);
    /// assert_eq!(Ruleset::CHINESE.handicap.points(1), 0);
    /// ```
    pub const fn points(self, stones: usize) -> usize {
        match self {
            Self::PerStone if stones >= 2 => stones,
            Self::PerStoneButOne if stones >= 2 => stones - 1,
            _ => 0,
        }
    }
}

impl Ruleset {
    /// Chinese rules, with positional superko as on KGS and OGS.
    pub const CHINESE: Self = Self {
        scoring: Scoring::Area,
        ko: KoRule::Positional,
        suicide: false,
        handicap: HandicapBonus::PerStone,
        friendly_pass: true,
    };
    /// Japanese rules.
    pub const JAPANESE: Self = Self {
        scoring: Scoring::Territory,
        ko: KoRule::Simple,
        handicap: HandicapBonus::Zero,
        ..Self::CHINESE
    };
    /// Korean rules. They agree with the Japanese in every field, so they print as `japanese`.
    pub const KOREAN: Self = Self::JAPANESE;
    /// The American Go Association's rules, counted by area.
    pub const AGA: Self =
        Self { ko: KoRule::Situational, handicap: HandicapBonus::PerStoneButOne, ..Self::CHINESE };
    /// New Zealand rules.
    pub const NEW_ZEALAND: Self =
        Self { suicide: true, handicap: HandicapBonus::Zero, ..Self::AGA };
    /// Tromp-Taylor rules, under which the board is counted as it stands.
    pub const TROMP_TAYLOR: Self =
        Self { ko: KoRule::Positional, friendly_pass: false, ..Self::NEW_ZEALAND };
    /// Ing's rules, which SGF calls `GOE`. Positional superko stands in for their own ko rule.
    pub const ING: Self = Self { suicide: true, ..Self::CHINESE };
}

impl Default for Ruleset {
    fn default() -> Self {
        Self::CHINESE
    }
}
