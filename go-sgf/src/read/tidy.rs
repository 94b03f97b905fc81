//! Mends a node that has just been read, so that it can be written as `FF[4]`.

use std::collections::HashMap;

use crate::collection::Entry;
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
    pub(super) fn see_entry(&mut self, Entry { name, value }: Entry) {
        self.is_suspicious |= value.range().is_empty() && name.range().len() == 2;
        self.comments += u32::from(self.in_comment);
    }

    #[inline]
    pub(super) fn is_suspicious(&self) -> bool {
        self.is_suspicious || self.comments > 1
    }
}

/// The node's entries are those from `first` on.
pub(super) fn last_node(collection: &mut Collection, first: usize, is_root: bool) {
    let mut entries = collection.entries.split_off(first);
    let name = |entry: &Entry| collection.text_at(entry.name);
    entries.retain(|entry| match name(entry) {
        "FF" | "CA" => !is_root,
        name => !(entry.value.range().is_empty() && NEVER_EMPTY.contains(&name)),
    });

    // A property that is repeated joins its first appearance.
    let mut places = HashMap::with_capacity(entries.len().min(64));
    entries.sort_by_cached_key(|entry| {
        let count = places.len();
        *places.entry(name(entry)).or_insert(count)
    });

    let values = |wanted| {
        let entries = entries.iter().filter(move |entry| name(entry) == wanted);
        entries.map(|entry| collection.text_at(entry.value))
    };
    let is_fox = values("AP").any(|program| program.contains("foxwq"));
    let comment = values("C").nth(1).map(|_| Vec::from_iter(values("C")).join("\n\n"));
    let komi = values("KM").next().and_then(|komi| plain_komi(&Value(komi).text(), is_fox));
    if comment.is_some() {
        entries.dedup_by(|next, one| name(next) == "C" && name(one) == "C");
    }
    for (wanted, value) in [("C", comment), ("KM", komi)] {
        let entry = entries.iter_mut().find(|entry| collection.text_at(entry.name) == wanted);
        if let Some((entry, value)) = entry.zip(value) {
            entry.value = collection.store(&value);
        }
    }
    collection.entries.append(&mut entries);
}

/// A komi in points and with a decimal point, if `text` gives one in any known way.
fn plain_komi(text: &str, is_fox: bool) -> Option<String> {
    let is_unit = |symbol: char| symbol.is_ascii_alphabetic() || " 目点".contains(symbol);
    let number = text.trim().trim_end_matches(is_unit).replace(',', ".");
    let written: f64 = number.parse().ok().filter(|points: &f64| points.is_finite())?;
    // Fox counts in hundredths. From 275 on, no one means points, whatever the program.
    let least = if is_fox { 25.0 } else { 275.0 };
    let in_hundredths =
        !number.contains('.') && (least..=1000.0).contains(&written) && written % 25.0 == 0.0;
    let amount = if in_hundredths { written / 100.0 } else { written };
    // Under Chinese rules it counts stones, each of which is worth two points.
    let in_stones = (is_fox || in_hundredths) && amount % 0.5 == 0.25 && amount < 10.0
        || in_hundredths && (2.75..=4.0).contains(&amount);
    let points = if in_stones { 2.0 * amount } else { amount };
    Some(if points == written { number } else { points.to_string() })
}
