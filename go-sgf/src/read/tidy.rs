//! Mends a node that has just been read, so that it can be written as `FF[4]`.

use std::collections::HashMap;

use crate::collection::{Entry, Span};
use crate::{Collection, Value};

/// Properties whose type has no empty value. An empty one says nothing, and is dropped.
const NEVER_EMPTY: [&str; 21] = [
    "AB", "AE", "AW", "BL", "CR", "GM", "HA", "KM", "LB", "MA", "MN", "OB", "OW", "PL", "SL", "SQ",
    "ST", "SZ", "TM", "TR", "WL",
];

/// Tells cheaply which nodes may need mending. Almost none does.
#[derive(Default)]
pub(super) struct Watch {
    /// A bit for the hash of each name so far.
    names: u64,
    in_comment: bool,
    comments: u32,
    is_suspicious: bool,
}

impl Watch {
    #[inline]
    pub(super) fn see_name(&mut self, name: &[u8]) {
        let hash = name.iter().fold(0_u8, |hash, &byte| hash.wrapping_mul(7).wrapping_add(byte));
        let bit = 1 << (hash % 64);
        self.is_suspicious |= self.names & bit != 0 || matches!(name, b"FF" | b"CA" | b"KM");
        (self.names, self.in_comment) = (self.names | bit, name == b"C");
    }

    #[inline]
    pub(super) fn see_value(&mut self, value: Span) {
        self.is_suspicious |= value.range().is_empty();
        self.comments += u32::from(self.in_comment);
    }

    #[inline]
    pub(super) fn is_suspicious(&self) -> bool {
        self.is_suspicious || self.comments > 1
    }
}

/// The node's entries are those from `first` on.
pub(super) fn last_node(collection: &mut Collection, first: usize, is_root: bool) {
    let entries = collection.entries.split_off(first);
    let (mut properties, mut places) = (Vec::<Vec<Entry>>::new(), HashMap::new());
    for written in entries.chunk_by(|one, next| one.name == next.name) {
        let name = collection.name_at(written[0].name);
        if is_root && matches!(name, "FF" | "CA") {
            continue;
        }
        let may_be_empty = !NEVER_EMPTY.contains(&name);
        let mut kept = written
            .iter()
            .filter(|entry| may_be_empty || !entry.value.range().is_empty())
            .peekable();
        if kept.peek().is_some() {
            // A property that is repeated joins its first appearance.
            let place = *places.entry(name).or_insert(properties.len());
            properties.resize_with(properties.len().max(place + 1), Vec::new);
            let name = properties[place].first().map_or(written[0].name, |entry| entry.name);
            properties[place].extend(kept.map(|&entry| Entry { name, ..entry }));
        }
    }

    let [program, comment, komi] = ["AP", "C", "KM"].map(|name| places.get(name).copied());
    let text = |entry: &Entry| collection.text_at(entry.value);
    let is_fox =
        program.is_some_and(|at| properties[at].iter().any(|name| text(name).contains("foxwq")));
    let komi = komi
        .and_then(|at| Some((at, plain_komi(&Value(text(&properties[at][0])).text(), is_fox)?)));
    let comment = comment.filter(|&at| properties[at].len() > 1).map(|at| {
        let paragraphs = Vec::from_iter(properties[at].iter().map(text));
        properties[at].truncate(1);
        (at, paragraphs.join("\n\n"))
    });
    for (at, value) in komi.into_iter().chain(comment) {
        properties[at][0].value = collection.store(&value);
    }
    collection.entries.extend(properties.into_iter().flatten());
}

/// A komi in points and with a decimal point, if `text` gives one in any known way.
fn plain_komi(text: &str, is_fox: bool) -> Option<String> {
    let is_unit = |symbol: char| symbol.is_ascii_alphabetic() || " 目点".contains(symbol);
    let number = text.trim().replace("目半", ".5").replace(',', ".");
    let (number, names_stones) =
        number.strip_suffix('子').map_or((&*number, false), |rest| (rest, true));
    let number = number.trim_end_matches(is_unit).to_owned();
    let written: f64 = number.parse().ok().filter(|points: &f64| points.is_finite())?;
    // Fox counts in hundredths. From 275 on, no one means points, whatever the program.
    let least = if is_fox { 25.0 } else { 275.0 };
    let in_hundredths =
        !number.contains('.') && (least..=1000.0).contains(&written) && written % 25.0 == 0.0;
    let amount = if in_hundredths { written / 100.0 } else { written };
    // Under Chinese rules it counts stones, each of which is worth two points.
    let in_stones = names_stones
        || (is_fox || in_hundredths) && amount % 0.5 == 0.25 && amount < 10.0
        || in_hundredths && (2.75..=4.0).contains(&amount);
    let points = if in_stones { 2.0 * amount } else { amount };
    Some(if points == written { number } else { points.to_string() })
}
