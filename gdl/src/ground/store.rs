//! The sentences found so far, in the order that they were found, with indexes for joins.

use std::collections::hash_map::Entry;
use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use crate::budget::{bytes_of, bytes_of_table};
use crate::pattern::{Bindings, Pattern};
use crate::rules::{RelationId, Sentence, Sheet};
use crate::terms::{Term, Terms};

/// The end of a chain, and the age of a sentence that has not been found.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Store {
    pub(super) terms: Terms,
    /// A sentence's age is its index here.
    pub(super) found: Vec<(RelationId, Term)>,
    pub(super) rows: Vec<Vec<Term>>,
    ages: Vec<u32>,
    indexes: Vec<Index>,
    by_shape: FxHashMap<(Pattern, Vec<u32>), usize>,
    index_bytes: usize,
    bindings: Bindings,
}

/// A hash index of the sentences that match a pattern, keyed by the values of some of its
/// variables.
#[derive(Debug)]
struct Index {
    relation: RelationId,
    pattern: Pattern,
    variables: u32,
    keys: Vec<u32>,
    /// How many of the relation's rows it has indexed.
    seen: usize,
    /// The first and last link of the chain for each hash of the key. Collisions are harmless,
    /// since joins match each sentence again.
    chains: FxHashMap<u64, (u32, u32)>,
    /// For each link: the next one, the sentence, and its variables' values. With those at hand, a
    /// scan need not read the sentence, which is seldom in the cache.
    links: Vec<u32>,
    /// The last [`Store::fan_out`], and the rows that the relation had then.
    fan_out: (f32, usize),
}

impl Store {
    pub(super) fn new(sheet: &Sheet) -> Self {
        let (terms, rows) = (sheet.terms.clone(), vec![Vec::new(); sheet.relations.len()]);
        let (found, ages, indexes, by_shape, index_bytes, bindings) = Default::default();
        Self { terms, found, rows, ages, indexes, by_shape, index_bytes, bindings }
    }

    pub(super) fn bytes(&self) -> usize {
        // The rows together are as long as `found`, and half as wide.
        self.terms.bytes() + bytes_of(&self.found) / 2 * 3 + bytes_of(&self.ages) + self.index_bytes
    }

    pub(super) fn age(&self, sentence: Term) -> u32 {
        self.ages.get(sentence.index()).copied().unwrap_or(NONE)
    }

    pub(super) fn add(&mut self, relation: RelationId, sentence: Term) {
        if self.age(sentence) == NONE {
            self.ages.resize(self.terms.len(), NONE);
            self.ages[sentence.index()] = self.found.len() as u32;
            self.found.push((relation, sentence));
            self.rows[relation.index()].push(sentence);
        }
    }

    /// The index for looking up `sentence` by its bound variables, and all its variables in the order
    /// that they first occur. It holds nothing until it is [updated](Self::update).
    pub(super) fn index(&mut self, sentence: &Sentence, is_bound: &[bool]) -> (usize, Vec<u32>) {
        // Variables are renumbered by first occurrence, so that all literals of one shape share an
        // index.
        let (mut numbers, mut keys, mut order) = (FxHashMap::default(), Vec::new(), Vec::new());
        let pattern = sentence.pattern.renamed(&mut |variable| {
            let next = numbers.len() as u32;
            *numbers.entry(variable).or_insert_with(|| {
                keys.extend(is_bound[variable as usize].then_some(next));
                order.push(variable);
                next
            })
        });
        let index = self.by_shape.entry((pattern.clone(), keys.clone())).or_insert_with(|| {
            self.index_bytes += size_of::<Index>() + 2 * pattern.size() * size_of::<Pattern>();
            let (relation, variables) = (sentence.relation, numbers.len() as u32);
            let (seen, chains, links, fan_out) = Default::default();
            self.indexes.push(Index {
                relation,
                pattern,
                variables,
                keys,
                seen,
                chains,
                links,
                fan_out,
            });
            self.indexes.len() - 1
        });
        (*index, order)
    }

    /// The mean number of rows that an index would give for a key that it has, and how many rows
    /// were read to learn that. It is counted again once the relation has doubled.
    pub(super) fn fan_out(&mut self, index: usize) -> (f32, usize) {
        let index = &mut self.indexes[index];
        let rows = &self.rows[index.relation.index()];
        if rows.len() <= 2 * index.fan_out.1 {
            return (index.fan_out.0, 0);
        }
        let (mut matches, mut keys) = (0, FxHashSet::default());
        for &row in rows {
            self.bindings.clear(index.variables);
            if self.bindings.matches_term(&self.terms, &index.pattern, row) {
                matches += 1;
                keys.insert(key(&index.keys, &self.bindings));
            }
        }
        index.fan_out = (matches as f32 / keys.len().max(1) as f32, rows.len());
        index.fan_out
    }

    /// Frees the indexes, which no plan may name any longer.
    pub(super) fn drop_indexes(&mut self) {
        (self.indexes, self.by_shape, self.index_bytes) = Default::default();
    }

    /// Brings an index up to date, and returns how many rows that read.
    pub(super) fn update(&mut self, index: usize) -> usize {
        let index = &mut self.indexes[index];
        let rows = &self.rows[index.relation.index()][index.seen..];
        index.seen += rows.len();
        self.index_bytes -= index.bytes();
        for &row in rows {
            self.bindings.clear(index.variables);
            if self.bindings.matches_term(&self.terms, &index.pattern, row) {
                let link = index.links.len() as u32;
                index.links.extend([NONE, row.0]);
                index.links.extend(self.bindings.values().iter().map(|value| value.0));
                match index.chains.entry(key(&index.keys, &self.bindings)) {
                    Entry::Vacant(vacant) => drop(vacant.insert((link, link))),
                    Entry::Occupied(mut ends) => {
                        index.links[std::mem::replace(&mut ends.get_mut().1, link) as usize] = link;
                    }
                }
            }
        }
        self.index_bytes += index.bytes();
        rows.len()
    }

    /// `variables` are as [`Self::index`] returned them.
    pub(super) fn first_link(&self, index: usize, variables: &[u32], bindings: &Bindings) -> u32 {
        let Index { keys, chains, .. } = &self.indexes[index];
        let key = key(keys.iter().map(|&number| &variables[number as usize]), bindings);
        chains.get(&key).map_or(NONE, |&(first, _)| first)
    }

    /// The next link, a sentence, and the values of its variables in the order that they first occur.
    pub(super) fn link(&self, index: usize, link: u32) -> Option<(u32, Term, &[u32])> {
        let Index { links, variables, .. } = &self.indexes[index];
        let [next, row, values @ ..] = links.get(link as usize..)? else { return None };
        Some((*next, Term(*row), &values[..*variables as usize]))
    }
}

impl Index {
    fn bytes(&self) -> usize {
        bytes_of(&self.links) + bytes_of_table::<(u64, u64)>(self.chains.capacity())
    }
}

fn key<'a>(variables: impl IntoIterator<Item = &'a u32>, bindings: &Bindings) -> u64 {
    let mut hasher = FxHasher::default();
    variables
        .into_iter()
        .for_each(|&variable| hasher.write_u32(bindings.values()[variable as usize].0));
    hasher.finish()
}
