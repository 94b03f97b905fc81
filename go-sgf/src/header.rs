//! What a record says of the whole game. It belongs in the root, but some programs put it later.

use go_core::{Komi, Size};

use crate::game_error::quote;
use crate::{GameError, Node, Value};

#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) size: Size,
    pub(crate) komi: Result<Option<Komi>, GameError>,
    pub(crate) handicap: usize,
    pub(crate) rules: Option<String>,
}

impl Header {
    pub(crate) fn read(root: Node<'_>) -> Result<Self, GameError> {
        let find = |name| root.main_line().find_map(|node| node.values(name).next());
        if let Some(game) = find("GM").filter(|&game| number(game).is_some_and(|game| game != 1)) {
            return Err(GameError::NotGo(quote(game)));
        }
        let size = find("SZ").map_or(Ok(Size::NINETEEN), size)?;
        // Such as `KM[?]`.
        let says_something = |komi: &Value<'_>| komi.escaped().contains(char::is_numeric);
        let parse = |komi: Value<'_>| komi.text().parse().map_err(|_| GameError::Komi(quote(komi)));
        let komi = find("KM").filter(says_something).map(parse).transpose();
        let handicap =
            find("HA").and_then(number).filter(|stones| (2..size.area()).contains(stones));
        Ok(Self {
            size,
            komi,
            handicap: handicap.unwrap_or(0),
            rules: find("RU").map(|name| name.text().into()),
        })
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
