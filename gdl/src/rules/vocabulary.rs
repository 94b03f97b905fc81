//! The names that a rule sheet uses.

use std::collections::HashMap;
use std::sync::Arc;

use super::syntax::{RESERVED, Relation, RelationId};
use crate::Warning;
use crate::kif::excerpt;
use crate::terms::{Spelling, Symbol, Terms};

/// The symbols of constants, and those of functions.
pub(super) type Symbols = [HashMap<Arc<str>, Symbol>; 2];

/// A name's count of arguments, or `None` where it stands without brackets.
pub(super) type Arity = Option<usize>;

pub(super) struct Vocabulary<'a> {
    pub(super) terms: Terms,
    pub(super) symbols: Symbols,
    pub(super) relations: Vec<Relation>,
    pub(super) warnings: Vec<Warning>,
    relation_ids: HashMap<(&'a str, Arity), RelationId>,
    /// The first arity of each function and relation, or `None` once a second one has been warned
    /// about.
    arities: HashMap<(&'a str, bool), Option<Arity>>,
    /// The first spelling of each name, keyed by its lower case, or `None` once a second one has
    /// been warned about.
    cases: HashMap<String, Option<&'a str>>,
}

/// The name under which a symbol is kept: a game manager takes reserved words in any case.
pub(super) fn key(name: &str) -> &str {
    RelationId::reserved(name).map_or(name, |relation| RESERVED[relation.index()].0)
}

impl<'a> Vocabulary<'a> {
    pub(super) fn new() -> Self {
        let mut vocabulary = Self {
            terms: Terms::new(),
            symbols: Symbols::default(),
            relations: Vec::new(),
            warnings: Vec::new(),
            relation_ids: HashMap::new(),
            arities: HashMap::new(),
            cases: HashMap::new(),
        };
        for (name, arity) in RESERVED {
            vocabulary.add_relation(name, arity > 0);
        }
        vocabulary
    }

    pub(super) fn add_relation(&mut self, name: &str, has_brackets: bool) -> RelationId {
        let symbol = self.terms.add_symbol(Spelling { name: name.into(), has_brackets });
        self.relations.push(Relation::new(symbol));
        RelationId(self.relations.len() as u32 - 1)
    }

    pub(super) fn relation(&mut self, name: &'a str, arity: Arity, line: u32) -> RelationId {
        if let Some(&relation) = self.relation_ids.get(&(name, arity)) {
            return relation;
        }
        self.note_arity(name, true, arity, line);
        self.note_case(name, line);
        let relation = self.add_relation(name, arity.is_some());
        self.relation_ids.insert((name, arity), relation);
        relation
    }

    pub(super) fn symbol(&mut self, name: &'a str, arity: Arity, line: u32) -> Symbol {
        let has_brackets = arity.is_some();
        if has_brackets {
            self.note_arity(name, false, arity, line);
        }
        if let Some(&symbol) = self.symbols[usize::from(has_brackets)].get(key(name)) {
            return symbol;
        }
        self.note_case(name, line);
        let symbol = self.terms.add_symbol(Spelling { name: name.into(), has_brackets });
        self.symbols[usize::from(has_brackets)].insert(key(name).into(), symbol);
        symbol
    }

    /// A relation's name, cut short enough for a message.
    pub(super) fn name(&self, relation: RelationId) -> String {
        excerpt(&self.terms.spelling(self.relations[relation.index()].symbol).name)
    }

    fn note_arity(&mut self, name: &'a str, is_relation: bool, arity: Arity, line: u32) {
        let kept = self.arities.entry((name, is_relation)).or_insert(Some(arity));
        if let Some(first) = kept.take_if(|first| *first != arity) {
            let describe = |arity: Arity| match arity {
                None => "no brackets".to_owned(),
                Some(1) => "1 argument".to_owned(),
                Some(count) => format!("{count} arguments"),
            };
            let (name, here, first) = (excerpt(name), describe(arity), describe(first));
            let message = format!("`{name}` has {here} here and {first} before, so the two differ");
            self.warnings.push(Warning::at(line, message));
        }
    }

    fn note_case(&mut self, name: &'a str, line: u32) {
        let kept = self.cases.entry(name.to_lowercase()).or_insert(Some(name));
        if let Some(first) = kept.take_if(|first| *first != name) {
            let (name, first) = (excerpt(name), excerpt(first));
            let message = format!("`{name}` is not `{first}`, though some managers ignore case");
            self.warnings.push(Warning::at(line, message));
        }
    }
}
