//! Making and changing records.

use go_core::{Color, Game, Komi, Move, Ruleset, Size};

use crate::collection::{Entry, Name};
use crate::value::escape;
use crate::{Collection, NodeId, points};

impl Collection {
    /// A record of `game`: its first position, its moves, and its rules unless those are the
    /// default.
    pub fn from_game(game: &Game, komi: Komi) -> Self {
        let (mut record, size) = (Self::without_games(Default::default()), game.size());
        let root = record.add_child(NodeId::TOP);
        record.set(root, "GM", ["1"]);
        record.set(root, "SZ", [size.to_string()]);
        record.set_komi(root, komi);
        if game.rules() != Ruleset::default() {
            record.set_rules(root, game.rules());
        }
        let start = game.start();
        for (name, color) in [("AB", Color::Black), ("AW", Color::White)] {
            let stones = start.board().stones(color).iter();
            record.set(root, name, stones.map(|point| points::name(point.into(), size)));
        }
        if *start != *Game::new(size).position() {
            record.set(root, "PL", [letter(start.to_move())]);
        }
        record.add_line(root, size, game.moves());
        record
    }

    /// Gives a node's property `name` these values, or with none removes it. Each is plain text, and is
    /// escaped here. A colon stays as it is, so that `aa:label` has two [sides](crate::Value::split).
    ///
    /// # Panics
    ///
    /// If `name` is not 1 to 255 capital letters.
    pub fn set(&mut self, node: NodeId, name: &str, values: impl IntoIterator<Item: AsRef<str>>) {
        let is_name = (1..=Name::MAX_LENGTH).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_uppercase());
        assert!(is_name, "{name:?} is not a property's name");
        let stored = self.store_name(name);
        let entry = |text: &str| Entry { name: stored, value: self.store(&escape(text)) };
        let values: Vec<_> = values.into_iter().collect();
        let added: Vec<_> = values.iter().map(AsRef::as_ref).map(entry).collect();

        let mut entries = self.node(node).entries().to_vec();
        let is_replaced = |entry: &Entry| self.name_at(entry.name) == name;
        let start = entries.iter().position(is_replaced).unwrap_or(entries.len());
        let count = entries[start..].iter().take_while(|entry| is_replaced(entry)).count();
        entries.splice(start..start + count, added);
        self.edited.insert(node, entries);
    }

    /// Sets `KM` in a game's root.
    pub fn set_komi(&mut self, root: NodeId, komi: Komi) {
        // Without a decimal point, 375 would read as Fox's 7.5.
        self.set(root, "KM", [format!("{:?}", komi.get())]);
    }

    /// Sets `RU` in a game's root. Rules that SGF has a name for get that name, and the rest get
    /// one that reads back as the same rules.
    ///
    /// ```
    /// let mut record = go_sgf::Collection::read(b"(;SZ[9])")?;
    /// record.set_rules(record.first().id(), go_core::Ruleset::NEW_ZEALAND);
    /// assert_eq!(record.first().text("RU").as_deref(), Some("NZ"));
    /// # Ok::<(), go_sgf::ReadError>(())
    /// ```
    pub fn set_rules(&mut self, root: NodeId, rules: Ruleset) {
        let name = match rules {
            Ruleset::CHINESE => "Chinese",
            Ruleset::JAPANESE => "Japanese",
            Ruleset::AGA => "AGA",
            Ruleset::NEW_ZEALAND => "NZ",
            Ruleset::TROMP_TAYLOR => "Tromp-Taylor",
            Ruleset::ING => "GOE",
            _ => &rules.to_string(),
        };
        self.set(root, "RU", [name]);
    }

    /// Adds a paragraph to a node's comment.
    pub fn add_comment(&mut self, node: NodeId, paragraph: &str) {
        let comment = match self.node(node).text("C") {
            Some(old) if !old.is_empty() => format!("{old}\n\n{paragraph}"),
            _ => paragraph.to_owned(),
        };
        self.set(node, "C", [comment]);
    }

    /// Adds a node for each move, the first as the last child of `parent`, and returns that first one.
    ///
    /// # Panics
    ///
    /// If a move is off a board of `size`.
    pub fn add_line(
        &mut self,
        parent: NodeId,
        size: Size,
        moves: impl IntoIterator<Item = (Color, Move)>,
    ) -> Option<NodeId> {
        let (mut first, mut last) = (None, parent);
        for (color, play) in moves {
            last = self.add_child(last);
            self.set(last, letter(color), [points::name(play, size)]);
            first.get_or_insert(last);
        }
        first
    }
}

pub(crate) fn letter(color: Color) -> &'static str {
    if color == Color::Black { "B" } else { "W" }
}
