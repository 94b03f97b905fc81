//! Ground terms, interned: each is stored once, so equal terms have equal numbers.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::Error;
use crate::budget::{bytes_of, bytes_of_table};
use crate::kif::{MAX_BYTES, MAX_DEPTH};

/// How many hash tables share the terms.
const TABLES: usize = 128;

/// A name. `f`, the `f` of `(f)` and a relation `f` are three symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symbol(pub(crate) u32);

/// A term or a sentence. Its arguments have lower numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(pub(crate) u32);

impl Term {
    /// The value of an unbound variable. In a query it is a wildcard.
    pub(crate) const ANY: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Spelling {
    pub(crate) name: Arc<str>,
    pub(crate) has_brackets: bool,
}

#[derive(Clone, Copy, Debug)]
struct TermNode {
    symbol: Symbol,
    first: u32,
    arity: u32,
    /// The length of its text. It is limited, since shared subterms could double it at every level.
    length: u32,
    depth: u16,
    has_any: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Terms {
    spellings: Arc<Vec<Spelling>>,
    nodes: Vec<TermNode>,
    arguments: Vec<Term>,
    /// Terms are shared out by their symbols, so that a small relation stays in the cache beside a vast one.
    tables: Box<[HashTable<Term>; TABLES]>,
    table_capacity: usize,
}

impl Terms {
    pub(crate) fn new() -> Self {
        let any =
            TermNode { symbol: Symbol(0), first: 0, arity: 0, length: 1, depth: 0, has_any: true };
        Self {
            spellings: Arc::new(vec![Spelling { name: "?".into(), has_brackets: false }]),
            nodes: vec![any],
            arguments: Vec::new(),
            tables: Box::new(std::array::from_fn(|_| HashTable::new())),
            table_capacity: 0,
        }
    }

    pub(crate) fn add_symbol(&mut self, spelling: Spelling) -> Symbol {
        Arc::make_mut(&mut self.spellings).push(spelling);
        Symbol(self.spellings.len() as u32 - 1)
    }

    /// How many symbols it has.
    pub(crate) fn symbols(&self) -> usize {
        self.spellings.len()
    }

    pub(crate) fn spelling(&self, symbol: Symbol) -> &Spelling {
        &self.spellings[symbol.0 as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        bytes_of(&self.nodes)
            + bytes_of(&self.arguments)
            + bytes_of_table::<Term>(self.table_capacity)
    }

    pub(crate) fn symbol(&self, term: Term) -> Symbol {
        self.nodes[term.index()].symbol
    }

    pub(crate) fn arguments(&self, term: Term) -> &[Term] {
        let TermNode { first, arity, .. } = self.nodes[term.index()];
        &self.arguments[first as usize..][..arity as usize]
    }

    pub(crate) fn has_any(&self, term: Term) -> bool {
        self.nodes[term.index()].has_any
    }

    pub(crate) fn find(&self, symbol: Symbol, arguments: &[Term]) -> Option<Term> {
        let is_it =
            |&term: &Term| self.symbol(term) == symbol && self.arguments(term).iter().eq(arguments);
        self.tables[symbol.0 as usize % TABLES].find(hash(symbol, arguments), is_it).copied()
    }

    pub(crate) fn add(&mut self, symbol: Symbol, arguments: &[Term]) -> Result<Term, Error> {
        if let Some(term) = self.find(symbol, arguments) {
            return Ok(term);
        }
        let Spelling { name, has_brackets } = self.spelling(symbol);
        let (mut length, mut depth, mut has_any) = (name.len(), u16::from(*has_brackets), false);
        for argument in arguments {
            let node = &self.nodes[argument.index()];
            length = length.saturating_add(node.length as usize + 1);
            depth = depth.max(node.depth + 1);
            has_any |= node.has_any;
        }
        if length > MAX_BYTES || usize::from(depth) > MAX_DEPTH {
            return Err(Error::Growth);
        }
        let term = Term(self.nodes.len() as u32);
        let (first, arity) = (self.arguments.len() as u32, arguments.len() as u32);
        self.nodes.push(TermNode { symbol, first, arity, length: length as u32, depth, has_any });
        self.arguments.extend(arguments);
        let table = &mut self.tables[symbol.0 as usize % TABLES];
        self.table_capacity -= table.capacity();
        table.insert_unique(hash(symbol, arguments), term, |term| {
            let TermNode { symbol, first, arity, .. } = self.nodes[term.index()];
            hash(symbol, &self.arguments[first as usize..][..arity as usize])
        });
        self.table_capacity += table.capacity();
        Ok(term)
    }

    /// Whether `term` is `query` with something in place of each [`Term::ANY`].
    pub(crate) fn answers(&self, query: Term, term: Term) -> bool {
        if !self.has_any(query) || query == Term::ANY {
            return query == term || query == Term::ANY;
        }
        let (asked, given) = (self.arguments(query), self.arguments(term));
        self.symbol(query) == self.symbol(term)
            && asked.len() == given.len()
            && asked.iter().zip(given).all(|(&asked, &given)| self.answers(asked, given))
    }

    /// Collects garbage: returns a copy of `base`, from which this store grew, with only the `kept`
    /// terms added. It renumbers `kept` to match.
    pub(crate) fn shrunk_to(&self, base: &Self, kept: &mut [Term]) -> Result<Self, Error> {
        let mut is_kept = vec![false; self.len()];
        kept.iter().for_each(|term| is_kept[term.index()] = true);
        let added = (base.len()..self.len()).map(|index| Term(index as u32));
        for term in added.clone().rev() {
            if is_kept[term.index()] {
                self.arguments(term).iter().for_each(|argument| is_kept[argument.index()] = true);
            }
        }
        let (mut shrunk, mut moved) =
            (base.clone(), Vec::from_iter((0..self.len() as u32).map(Term)));
        for term in added.filter(|term| is_kept[term.index()]) {
            let arguments =
                Vec::from_iter(self.arguments(term).iter().map(|one| moved[one.index()]));
            moved[term.index()] = shrunk.add(self.symbol(term), &arguments)?;
        }
        kept.iter_mut().for_each(|term| *term = moved[term.index()]);
        Ok(shrunk)
    }

    pub(crate) fn spell(&self, term: Term) -> String {
        let mut text = String::new();
        self.write(term, &mut text);
        text
    }

    fn write(&self, term: Term, text: &mut String) {
        let Spelling { name, has_brackets } = self.spelling(self.symbol(term));
        text.extend(has_brackets.then_some('('));
        text.push_str(name);
        for &argument in self.arguments(term) {
            text.push(' ');
            self.write(argument, text);
        }
        text.extend(has_brackets.then_some(')'));
    }

    /// The goal value that a term is, if it is a whole number from 0 to 100.
    pub(crate) fn goal_value(&self, term: Term) -> Option<u8> {
        let Spelling { name, has_brackets } = self.spelling(self.symbol(term));
        name.parse().ok().filter(|&value| value <= 100 && !has_brackets)
    }
}

fn hash(symbol: Symbol, arguments: &[Term]) -> u64 {
    FxBuildHasher.hash_one((symbol, arguments))
}
