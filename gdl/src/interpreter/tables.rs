//! The tables of tabled resolution: each query, its answers, and the rules that wait for more.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::negations::Negations;
use crate::budget::{bytes_of, bytes_of_table};
use crate::terms::Term;

/// The end of a chain.
pub(super) const END: u32 = u32::MAX;

/// The context of every table but those that prove a negation inside a stratum.
pub(super) const SHARED: u32 = 0;

/// A query. Its answers form a linked list in the order that they were found, and its consumers
/// another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Table {
    pub(super) query: Term,
    pub(super) context: u32,
    /// A sentinel link before the first answer, so that a reader always has a last link that it
    /// saw.
    pub(super) head: u32,
    pub(super) last: u32,
    /// The newest consumer.
    pub(super) consumer: u32,
}

/// A rule that is suspended at a literal of its own stratum, and resumes with each answer to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Consumer {
    pub(super) call: RuleCall,
    pub(super) literal: u32,
    /// Where its variables' values start in [`Tables::values`].
    pub(super) values: u32,
    /// The last link that it has seen.
    pub(super) seen: u32,
    pub(super) source: u32,
    pub(super) is_woken: bool,
    pub(super) older: u32,
}

/// One rule of a relation, called to add answers to a table.
#[derive(Clone, Copy, Debug)]
pub(super) struct RuleCall {
    pub(super) relation: crate::rules::RelationId,
    pub(super) rule: u32,
    pub(super) table: u32,
}

/// All that is known of the relations of one scope.
#[derive(Clone, Debug, Default)]
pub(super) struct Tables {
    pub(super) tables: Vec<Table>,
    /// An answer, and the next link.
    pub(super) links: Vec<(Term, u32)>,
    pub(super) consumers: Vec<Consumer>,
    pub(super) values: Vec<Term>,
    pub(super) negations: Negations,
    by_query: FxHashMap<(Term, u32), u32>,
    answered: FxHashSet<(u32, Term)>,
}

impl Tables {
    pub(super) fn clear(&mut self) {
        // Clearing a hash table costs its capacity, which one hard state must not leave high for ever.
        if self.by_query.capacity() > 4096 + 64 * self.tables.len() {
            *self = Self::default();
        }
        self.tables.clear();
        self.links.clear();
        self.consumers.clear();
        self.values.clear();
        self.negations.clear();
        self.by_query.clear();
        self.answered.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.tables)
            + bytes_of(&self.links)
            + bytes_of(&self.consumers)
            + bytes_of(&self.values)
            + bytes_of_table::<(Term, u32, u32)>(self.by_query.capacity())
            + bytes_of_table::<(Term, u32)>(self.answered.capacity())
            + self.negations.bytes()
    }

    /// The query's table, and whether it is new.
    pub(super) fn open(&mut self, query: Term, context: u32) -> (u32, bool) {
        match self.by_query.entry((query, context)) {
            Entry::Occupied(known) => (*known.get(), false),
            Entry::Vacant(vacant) => {
                let head = self.links.len() as u32;
                self.links.push((Term::ANY, END));
                self.tables.push(Table { query, context, head, last: head, consumer: END });
                (*vacant.insert(self.tables.len() as u32 - 1), true)
            }
        }
    }

    /// Returns whether the answer is new.
    pub(super) fn answer(&mut self, table: u32, answer: Term) -> bool {
        let is_new = self.answered.insert((table, answer));
        if is_new {
            self.append(table, answer);
        }
        is_new
    }

    /// Adds an answer without checking for a duplicate.
    pub(super) fn append(&mut self, table: u32, answer: Term) {
        let (table, link) = (&mut self.tables[table as usize], self.links.len() as u32);
        self.links[table.last as usize].1 = link;
        self.links.push((answer, END));
        table.last = link;
    }

    /// Whether the query is ground and known to hold, so that it can get no more answers.
    pub(super) fn is_complete(&self, table: u32) -> bool {
        let table = &self.tables[table as usize];
        self.links[table.last as usize].0 == table.query
    }

    pub(super) fn answers(&self, table: u32) -> impl Iterator<Item = Term> {
        let mut link = self.tables[table as usize].head;
        std::iter::from_fn(move || {
            link = self.links.get(link as usize)?.1;
            Some(self.links.get(link as usize)?.0)
        })
    }
}
