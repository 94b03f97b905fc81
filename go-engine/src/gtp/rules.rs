//! The commands that set the rules: KGS's, and KataGo's three.

use go_core::{HandicapBonus, KoRule, Ruleset, Scoring};
use serde_json::{Map, Value, json};

use super::arguments::{Failure, parse};
use super::excerpt;
use super::session::{Reply, Session};

// KataGo's words for each field.
const KO: [(KoRule, &str); 3] = [
    (KoRule::Simple, "SIMPLE"),
    (KoRule::Positional, "POSITIONAL"),
    (KoRule::Situational, "SITUATIONAL"),
];
const SCORING: [(Scoring, &str); 2] = [(Scoring::Area, "AREA"), (Scoring::Territory, "TERRITORY")];
const HANDICAP: [(HandicapBonus, &str); 3] = [
    (HandicapBonus::Zero, "0"),
    (HandicapBonus::PerStoneButOne, "N-1"),
    (HandicapBonus::PerStone, "N"),
];
const FLAG: [(bool, &str); 2] = [(true, "true"), (false, "false")];

/// Here the tax follows from the scoring: only a territory count leaves out the eyes of a seki.
const TAX: [(Scoring, &str); 2] = [(Scoring::Area, "NONE"), (Scoring::Territory, "SEKI")];

impl Session {
    pub(super) fn set_kgs_rules(&mut self, words: &[&str]) -> Reply {
        self.adopt(parse(words[0])?)
    }

    /// Takes a name, or a JSON object whose missing fields stay as they are.
    pub(super) fn set_kata_rules(&mut self, words: &[&str]) -> Reply {
        let text = words.join(" ");
        if text.starts_with('{') {
            let refusal = |why| {
                Failure::new(format_args!("syntax error: the rules are no JSON object: {why}"))
            };
            return self.change(&serde_json::from_str(&text).map_err(refusal)?);
        }
        let mut rules: Ruleset = parse(&text)?;
        // KataGo keeps superko for `chinese-kgs` and `chinese-ogs`.
        if text.eq_ignore_ascii_case("chinese") {
            rules.ko = KoRule::Simple;
        }
        self.adopt(rules)
    }

    pub(super) fn set_kata_rule(&mut self, words: &[&str]) -> Reply {
        self.change(&Map::from_iter([(words[0].to_owned(), words[1].into())]))
    }

    pub(super) fn get_kata_rules(&mut self, _: &[&str]) -> Reply {
        let rules = self.game.rules();
        let fields = json!({
            "friendlyPassOk": rules.friendly_pass,
            "hasButton": false,
            "ko": word(&KO, rules.ko),
            "scoring": word(&SCORING, rules.scoring),
            "suicide": rules.suicide,
            "tax": word(&TAX, rules.scoring),
            "whiteHandicapBonus": word(&HANDICAP, rules.handicap),
        });
        Ok(fields.to_string())
    }

    fn change(&mut self, fields: &Map<String, Value>) -> Reply {
        let (mut rules, mut taxed) = (self.game.rules(), None);
        for (name, value) in fields {
            match name.as_str() {
                "ko" => rules.ko = read(&KO, name, value)?,
                "scoring" => rules.scoring = read(&SCORING, name, value)?,
                "suicide" => rules.suicide = read(&FLAG, name, value)?,
                "whiteHandicapBonus" => rules.handicap = read(&HANDICAP, name, value)?,
                "friendlyPassOk" => rules.friendly_pass = read(&FLAG, name, value)?,
                "tax" => taxed = Some(read(&TAX, name, value)?),
                "hasButton" => _ = read(&FLAG[1..], name, value)?,
                _ => return Err(Failure::new(format_args!("unknown rule: {}", excerpt(name)))),
            }
        }
        if taxed.is_some_and(|scoring| scoring != rules.scoring) {
            return Err(Failure::new(
                "unsupported rules: tax is NONE with AREA, and SEKI with TERRITORY",
            ));
        }
        self.adopt(rules)
    }

    fn adopt(&mut self, rules: Ruleset) -> Reply {
        self.rules = rules;
        self.game.set_rules(rules);
        Ok(String::new())
    }
}

fn word<T: PartialEq>(table: &[(T, &'static str)], value: T) -> Option<&'static str> {
    table.iter().find(|entry| entry.0 == value).map(|entry| entry.1)
}

fn read<T: Copy>(table: &[(T, &str)], name: &str, value: &Value) -> Result<T, Failure> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let found = table.iter().find(|entry| entry.1.eq_ignore_ascii_case(&text));
    found.map(|entry| entry.0).ok_or_else(|| {
        let words = Vec::from_iter(table.iter().map(|entry| entry.1)).join(" or ");
        Failure::new(format_args!(
            "unsupported rules: {name} is {words}, and not {}",
            excerpt(&text)
        ))
    })
}
