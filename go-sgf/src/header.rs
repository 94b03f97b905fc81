//! What a record says of the whole game. It belongs in the root, but some programs put it later.

use go_core::{Komi, Point, PointSet, Ruleset, Size};

use crate::game_error::quote;
use crate::{GameError, Node, UnknownRules, Value, handicap};

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) size: Size,
    pub(crate) komi: Result<Option<Komi>, GameError>,
    /// `HA`, or 0 if that is not from 2 to one less than the board's area.
    pub(crate) handicap: usize,
    pub(crate) rules_name: Option<String>,
    pub(crate) rules: Result<Option<Ruleset>, UnknownRules>,
    /// Until 2018, Fox put the sixth and seventh handicap stones at the top and the bottom.
    is_old_fox: bool,
}

impl Header {
    pub(crate) fn read(root: Node<'_>) -> Result<Self, GameError> {
        const NAMES: [&str; 5] = ["GM", "SZ", "KM", "HA", "RU"];
        let mut found = [None; NAMES.len()];
        for property in root.main_line().flat_map(Node::properties) {
            let name = property.name();
            if let Some(index) = NAMES.iter().position(|&wanted| wanted == name) {
                found[index] = found[index].or(property.values().next());
            }
        }
        let [game, side, komi, handicap, rules] = found;
        if let Some(game) = game.filter(|&game| number(game).is_some_and(|game| game != 1)) {
            return Err(GameError::NotGo(quote(game)));
        }
        let size = side.map_or(Ok(Size::NINETEEN), size)?;
        let handicap = handicap.and_then(number).unwrap_or(0);
        let is_fox = root.values("AP").any(|program| is_fox(program.escaped()));

        let has_text = |value: &Value<'_>| !value.text().trim().is_empty();
        let read_komi =
            |komi: Value<'_>| komi.text().parse().map_err(|_| GameError::Komi(quote(komi)));
        // Fox's handicap of 1 is a game without komi.
        let implied_komi = Komi::new(0.0).ok().filter(|_| is_fox && handicap == 1);
        let komi = komi.filter(has_text).map(read_komi).transpose();
        let read_rules = |name: Value<'_>| ruleset(&name.text()).ok_or(UnknownRules(quote(name)));
        let year = root.text("DT").and_then(|date| date.get(..4)?.parse::<u32>().ok());
        Ok(Self {
            size,
            komi: komi.map(|komi| komi.or(implied_komi)),
            handicap: if (2..size.area()).contains(&handicap) { handicap } else { 0 },
            rules_name: rules.map(|name| name.text().into()),
            rules: rules.filter(has_text).map(read_rules).transpose(),
            is_old_fox: is_fox && year.is_some_and(|year| year < 2018),
        })
    }

    /// Where the handicap stones stand if the record does not place them.
    pub(crate) fn fixed_handicap(&self) -> Result<PointSet, GameError> {
        let (stones, size) = (self.handicap, self.size);
        let points =
            handicap::fixed_handicap(size, stones).ok_or(GameError::Handicap { stones, size })?;
        let transposed = points.iter().filter_map(|point| Point::new(point.row(), point.column()));
        let is_transposed = self.is_old_fox && matches!(stones, 6 | 7);
        Ok(if is_transposed { PointSet::from_points(size, transposed) } else { points })
    }
}

/// Whether a value of `AP` names the Fox server.
pub(crate) fn is_fox(program: &str) -> bool {
    program.contains("foxwq")
}

/// The rules that a value of `RU` names, in English or in their own language.
pub(crate) fn ruleset(name: &str) -> Option<Ruleset> {
    const SUFFIXES: [&str; 6] = ["规则", "規則", "ルール", "式", "룰", "규칙"];
    let name = name.trim();
    let country = SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    match country.trim_end() {
        "中国" | "中國" | "중국" => Some(Ruleset::CHINESE),
        "日本" | "일본" => Some(Ruleset::JAPANESE),
        "韩国" | "韓國" | "韓国" | "한국" => Some(Ruleset::KOREAN),
        "应氏" | "應氏" => Some(Ruleset::ING),
        _ => name.parse().ok(),
    }
}

fn number(value: Value<'_>) -> Option<usize> {
    value.text().trim().parse().ok()
}

fn size(value: Value<'_>) -> Result<Size, GameError> {
    let (columns, rows) = value.split().unwrap_or((value, value));
    match (number(columns), number(rows)) {
        (Some(columns), Some(rows)) if columns != rows => Err(GameError::NotSquare(quote(value))),
        (Some(side), Some(_)) => Size::new(side).map_err(|_| GameError::Size(quote(value))),
        _ => Err(GameError::Size(quote(value))),
    }
}
