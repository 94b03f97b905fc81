//! The questions that have been asked, their answers, and the rules that wait for more.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::{bytes_of, bytes_of_table};
use crate::terms::Term;

/// The end of a chain.
pub(super) const END: u32 = u32::MAX;

/// A question. Its answers and its waiters are chains, in the order that they came.
#[derive(Clone, Copy, Debug)]
pub(super) struct Table {
    pub(super) question: Term,
    /// A link before the first answer, so that a reader can always keep the last link that it saw.
    pub(super) head: u32,
    pub(super) last: u32,
    /// The newest.
    pub(super) waiter: u32,
}

/// A rule that has stopped at a literal of its own stratum, and goes on with each of its answers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Waiter {
    pub(super) task: Task,
    pub(super) literal: u32,
    /// Where its variables' values start in [`Tables::values`].
    pub(super) values: u32,
    /// The last link that it has seen.
    pub(super) seen: u32,
    pub(super) source: u32,
    pub(super) is_woken: bool,
    pub(super) older: u32,
}

/// A rule of a relation, at work on a table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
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
    pub(super) waiters: Vec<Waiter>,
    pub(super) values: Vec<Term>,
    by_question: FxHashMap<Term, u32>,
    answered: FxHashSet<(u32, Term)>,
}

impl Tables {
    pub(super) fn clear(&mut self) {
        // Clearing a hash table costs its capacity, which one hard state must not leave high for ever.
        if self.by_question.capacity() > 4096 + 64 * self.tables.len() {
            *self = Self::default();
        }
        self.tables.clear();
        self.links.clear();
        self.waiters.clear();
        self.values.clear();
        self.by_question.clear();
        self.answered.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.tables)
            + bytes_of(&self.links)
            + bytes_of(&self.waiters)
            + bytes_of(&self.values)
            + bytes_of_table::<(Term, u32)>(self.by_question.capacity() + self.answered.capacity())
    }

    /// The question's table, and whether it is new.
    pub(super) fn open(&mut self, question: Term) -> (u32, bool) {
        match self.by_question.entry(question) {
            Entry::Occupied(known) => (*known.get(), false),
            Entry::Vacant(place) => {
                let head = self.links.len() as u32;
                self.links.push((Term::ANY, END));
                self.tables.push(Table { question, head, last: head, waiter: END });
                (*place.insert(self.tables.len() as u32 - 1), true)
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

    /// For an answer that cannot come twice.
    pub(super) fn append(&mut self, table: u32, answer: Term) {
        let (table, link) = (&mut self.tables[table as usize], self.links.len() as u32);
        self.links[table.last as usize].1 = link;
        self.links.push((answer, END));
        table.last = link;
    }

    /// Whether the question has no variable and is known to hold, so that nothing more can come.
    pub(super) fn is_settled(&self, table: u32) -> bool {
        let table = &self.tables[table as usize];
        self.links[table.last as usize].0 == table.question
    }

    pub(super) fn answers(&self, table: u32) -> impl Iterator<Item = Term> {
        let mut link = self.tables[table as usize].head;
        std::iter::from_fn(move || {
            link = self.links.get(link as usize)?.1;
            Some(self.links.get(link as usize)?.0)
        })
    }
}
