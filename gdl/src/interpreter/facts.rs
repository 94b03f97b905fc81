//! The sentences that hold without a rule: the sheet's facts, the state and the moves.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rules::{RelationId, Sheet};
use crate::terms::{Term, Terms};

/// The sheet's facts, ready to be looked up. All its interpreters share one.
#[derive(Debug, Default)]
pub(crate) struct FactIndex {
    stated: FxHashSet<Term>,
    /// The facts, keyed by relation, argument index and argument.
    by_argument: FxHashMap<(RelationId, u32, Term), Vec<Term>>,
}

impl FactIndex {
    fn new(sheet: &Sheet) -> Self {
        let mut index = Self::default();
        for (relation, id) in sheet.relations.iter().zip((0..).map(RelationId)) {
            for &fact in relation.facts.iter().filter(|&&fact| index.stated.insert(fact)) {
                let arguments = sheet.terms.arguments(fact);
                // A relation of one argument needs no index: a query is either ground or asks for
                // everything.
                for (&argument, position) in
                    arguments.iter().zip(0..).filter(|_| arguments.len() > 1)
                {
                    index.by_argument.entry((id, position, argument)).or_default().push(fact);
                }
            }
        }
        index
    }
}

#[derive(Debug)]
pub(super) struct Facts {
    index: Arc<FactIndex>,
    /// The `true` sentences, sorted.
    pub(super) state: Vec<Term>,
    /// The `does` sentences, sorted.
    pub(super) moves: Vec<Term>,
}

impl Facts {
    pub(super) fn new(sheet: &Sheet) -> Self {
        let index = sheet.fact_index.get_or_init(|| Arc::new(FactIndex::new(sheet))).clone();
        Self { index, state: Vec::new(), moves: Vec::new() }
    }

    pub(super) fn holds(&self, relation: RelationId, sentence: Term) -> bool {
        match relation {
            RelationId::TRUE => self.state.binary_search(&sentence).is_ok(),
            RelationId::DOES => self.moves.binary_search(&sentence).is_ok(),
            _ => self.index.stated.contains(&sentence),
        }
    }

    /// A superset of the sentences that answer the query.
    pub(super) fn candidates<'a>(
        &'a self,
        sheet: &'a Sheet,
        terms: &Terms,
        relation: RelationId,
        query: &'a Term,
    ) -> &'a [Term] {
        let all = &sheet.relation(relation).facts[..];
        match relation {
            _ if !terms.has_any(*query) => match self.holds(relation, *query) {
                true => std::slice::from_ref(query),
                false => &[],
            },
            RelationId::TRUE => &self.state,
            RelationId::DOES => &self.moves,
            _ if all.is_empty() => all,
            _ => {
                let known = terms.arguments(*query).iter().zip(0..);
                let lists = known.filter(|&(&argument, _)| !terms.has_any(argument)).map(
                    |(&argument, position)| {
                        self.index
                            .by_argument
                            .get(&(relation, position, argument))
                            .map_or(&[][..], |list| list)
                    },
                );
                lists.min_by_key(|list| list.len()).unwrap_or(all)
            }
        }
    }
}
