//! Repairs a node that has just been read, so that it can be written as `FF[4]`.

use std::hash::{BuildHasher, RandomState};
use std::mem;

use go_core::Ruleset;
use hashbrown::HashTable;

use super::komi::{self, Dialect};
use crate::collection::{Entry, Name, Span};
use crate::{Collection, Value, header};

/// Properties whose type has no empty value. An empty one says nothing, and is dropped.
const NEVER_EMPTY: [&str; 21] = [
    "AB", "AE", "AW", "BL", "CR", "GM", "HA", "KM", "LB", "MA", "MN", "OB", "OW", "PL", "SL", "SQ",
    "ST", "SZ", "TM", "TR", "WL",
];

/// A cheap filter for the nodes that may need repair. Almost none does.
#[derive(Default)]
pub(super) struct Filter {
    /// A bit for the hash of each name so far.
    names: u64,
    in_comment: bool,
    comments: u32,
    is_suspicious: bool,
}

impl Filter {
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

/// Repairs the newest node, whose entries are those from `first` on. A node may fill the whole file, so
/// its entries are changed in place.
pub(super) fn last_node(collection: &mut Collection, first: usize, is_root: bool) {
    let mut entries = mem::take(&mut collection.entries);
    let first_names = entries[first..].iter().take(2).map(|entry| collection.name_at(entry.name));
    let has_own_start = is_root && first_names.eq(["FF", "CA"]);
    let kept = join_repeats(collection, &mut entries[first..], is_root);
    entries.truncate(first + kept);
    let is_own_header = has_own_start && has_own_layout(collection, &entries[first..]);

    if let Some(komi) = plain_komi(collection, &entries[first..], is_own_header) {
        let at = first + find(collection, &entries[first..], "KM").start;
        entries[at].value = collection.store(&komi);
    }
    let comments = find(collection, &entries[first..], "C");
    if comments.len() > 1 {
        let at = first + comments.start;
        let mut text = collection.text_at(entries[at].value).to_owned();
        for paragraph in entries.drain(at + 1..first + comments.end) {
            text.extend(["\n\n", collection.text_at(paragraph.value)]);
        }
        entries[at].value = collection.store(&text);
    }
    collection.entries = entries;
}

/// Drops the entries that say nothing, and moves the values of a repeated property to its first
/// appearance. Returns how many entries are left.
fn join_repeats(collection: &Collection, entries: &mut [Entry], is_root: bool) -> usize {
    // The names in the order of their first appearance, and a set of indices into that list.
    let (mut names, mut seen) = (Vec::new(), HashTable::<u32>::new());
    let (hasher, mut kept, mut start) = (RandomState::new(), 0, 0);
    while let Some(&Entry { name, .. }) = entries.get(start) {
        let count = entries[start..].iter().take_while(|entry| entry.name == name).count();
        let (text, first_kept) = (collection.name_at(name), kept);
        let is_dropped = is_root && matches!(text, "FF" | "CA");
        let may_be_empty = !NEVER_EMPTY.contains(&text);
        for index in start..start + count {
            if !is_dropped && (may_be_empty || !entries[index].value.range().is_empty()) {
                entries[kept] = entries[index];
                kept += 1;
            }
        }
        start += count;
        if kept > first_kept {
            let text_of = |&order: &u32| collection.name_at(names[order as usize]);
            let is_same = |order: &u32| text_of(order) == text;
            let found =
                seen.entry(hasher.hash_one(text), is_same, |order| hasher.hash_one(text_of(order)));
            let order = *found.or_insert(names.len() as u32).get() as usize;
            names.extend((order == names.len()).then_some(name));
            // Until they are sorted, the entries hold their property's order in place of its name.
            entries[first_kept..kept].iter_mut().for_each(|entry| entry.name = Name::at(order));
        }
    }
    drop(seen);
    entries[..kept].sort_by_key(|entry| entry.name.start());
    entries[..kept].iter_mut().for_each(|entry| entry.name = names[entry.name.start()]);
    kept
}

/// The range of a property's entries, which is empty if it is absent.
fn find(collection: &Collection, entries: &[Entry], name: &str) -> std::ops::Range<usize> {
    let mut start = 0;
    for property in entries.chunk_by(|one, next| one.name == next.name) {
        if collection.name_at(property[0].name) == name {
            return start..start + property.len();
        }
        start += property.len();
    }
    0..0
}

/// The node's komi as a plain number, if it has one that can be read.
fn plain_komi(collection: &Collection, entries: &[Entry], is_own_header: bool) -> Option<String> {
    let values = |name| {
        let own = &entries[find(collection, entries, name)];
        own.iter().map(|entry| Value(collection.text_at(entry.value)))
    };
    let komi = values("KM").next()?.text();
    let rules = values("RU").next().and_then(|name| header::ruleset(&name.text()));
    let dialect = Dialect {
        is_fox: values("AP").any(|program| header::is_fox(program.escaped())),
        is_even_game: values("HA").all(|stones| stones.text().trim() == "0")
            && values("AB").next().is_none(),
        is_chinese: rules == Some(Ruleset::CHINESE),
        quarters_are_stones: rules.is_none_or(|rules| rules == Ruleset::CHINESE) && !is_own_header,
    };
    komi::in_points(&komi, &dialect)
}

/// Whether the node has the properties, in their order, of a root from [`Collection::from_game`] or from
/// `go-engine match`. Those give komi in points, even if it is 3.75.
fn has_own_layout(collection: &Collection, entries: &[Entry]) -> bool {
    let properties = entries.chunk_by(|one, next| one.name == next.name);
    let names = properties.map(|property| collection.name_at(property[0].name));
    match Vec::from_iter(names.take(8))[..] {
        ["GM", "SZ", "KM", "RU", "PB", "PW", "RE", "GC"] => true,
        ["GM", "SZ", "KM", ref rest @ ..] => {
            rest.iter().all(|name| matches!(*name, "AB" | "AW" | "PL" | "C"))
        }
        _ => false,
    }
}
