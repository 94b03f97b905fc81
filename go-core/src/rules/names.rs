//! A ruleset as text: its name, the spellings found in records, and a form for unnamed rules.

use core::{fmt, str::FromStr};

use super::{HandicapBonus, KoRule, Ruleset, Scoring};

/// Each named set with its spellings. The first spelling is the one that is printed.
const NAMES: [(Ruleset, &[&str]); 7] = [
    (Ruleset::CHINESE, &["chinese", "cn", "zh", "china", "chinese-kgs", "chinese-ogs"]),
    (Ruleset::JAPANESE, &["japanese", "jp", "ja", "jpn", "japan"]),
    (Ruleset::KOREAN, &["korean", "ko", "kr", "korea"]),
    (Ruleset::AGA, &["aga", "american", "bga", "british", "french"]),
    (Ruleset::NEW_ZEALAND, &["new-zealand", "nz"]),
    (Ruleset::TROMP_TAYLOR, &["tromp-taylor", "tt"]),
    (Ruleset::ING, &["ing", "goe", "ing-goe"]),
];

// The words for each field of a ruleset that has no name.
const SCORING: [(Scoring, &str); 2] = [(Scoring::Area, "area"), (Scoring::Territory, "territory")];
const KO: [(KoRule, &str); 3] = [
    (KoRule::Simple, "simple"),
    (KoRule::Positional, "positional"),
    (KoRule::Situational, "situational"),
];
const SUICIDE: [(bool, &str); 2] = [(false, "no-suicide"), (true, "suicide")];
const HANDICAP: [(HandicapBonus, &str); 3] = [
    (HandicapBonus::Zero, "handicap-0"),
    (HandicapBonus::PerStone, "handicap-n"),
    (HandicapBonus::PerStoneButOne, "handicap-n-1"),
];
const PASS: [(bool, &str); 2] = [(false, "strict-pass"), (true, "friendly-pass")];

impl Ruleset {
    /// The name of these rules, such as `new-zealand`, or `None` if no named set equals them.
    pub fn name(self) -> Option<&'static str> {
        NAMES.iter().find(|(rules, _)| *rules == self).map(|(_, spellings)| spellings[0])
    }

    fn from_name(text: &str) -> Option<Self> {
        let is_spelling = |name: &&str| {
            letters(text).eq(letters(name))
                || letters(text).eq(letters(name).chain("rules".chars()))
        };
        NAMES
            .iter()
            .find(|(_, spellings)| spellings.iter().any(is_spelling))
            .map(|(rules, _)| *rules)
    }

    fn from_fields(text: &str) -> Option<Self> {
        let mut words = text.split(',').map(str::trim);
        let rules = Self {
            scoring: value(&SCORING, words.next()?)?,
            ko: value(&KO, words.next()?)?,
            suicide: value(&SUICIDE, words.next()?)?,
            handicap: value(&HANDICAP, words.next()?)?,
            friendly_pass: value(&PASS, words.next()?)?,
        };
        words.next().is_none().then_some(rules)
    }
}

/// The text in lower case, without the spaces, hyphens and underscores that separate words.
fn letters(text: &str) -> impl Iterator<Item = char> {
    let is_separator = |c: char| c.is_whitespace() || c == '-' || c == '_';
    text.chars().filter(move |&c| !is_separator(c)).map(|c| c.to_ascii_lowercase())
}

fn value<T: Copy>(table: &[(T, &str)], word: &str) -> Option<T> {
    table.iter().find(|entry| entry.1.eq_ignore_ascii_case(word)).map(|entry| entry.0)
}

fn word<T: PartialEq>(table: &[(T, &'static str)], value: T) -> Result<&'static str, fmt::Error> {
    table.iter().find(|entry| entry.0 == value).map(|entry| entry.1).ok_or(fmt::Error)
}

/// The [name](Ruleset::name), or else the five fields with commas between them. Both parse back to
/// the same rules.
impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = self.name() {
            return f.pad(name);
        }
        write!(
            f,
            "{},{},{},{},{}",
            word(&SCORING, self.scoring)?,
            word(&KO, self.ko)?,
            word(&SUICIDE, self.suicide)?,
            word(&HANDICAP, self.handicap)?,
            word(&PASS, self.friendly_pass)?,
        )
    }
}

impl FromStr for Ruleset {
    type Err = ParseRulesetError;

    /// Reads a name, or a spelling that records and servers use, such as `jp`, `NZ`, `TrompTaylor`
    /// or `GOE`. Case, spaces, hyphens, underscores and a closing "rules" do not matter. It also
    /// reads the list of fields that unnamed rules print as.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::from_name(text).or_else(|| Self::from_fields(text)).ok_or(ParseRulesetError)
    }
}

/// The text names no rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseRulesetError;

impl fmt::Display for ParseRulesetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "the rules are chinese, japanese, korean, aga, new-zealand, tromp-taylor or ing",
        )
    }
}

impl core::error::Error for ParseRulesetError {}
