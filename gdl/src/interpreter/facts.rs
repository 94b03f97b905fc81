//! The sentences that hold without a rule: the sheet's facts, the state and the moves.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rules::{RelationId, Sheet};
use crate::terms::{Term, Terms};

#[derive(Debug, Default)]
pub(super) struct Facts {
    stated: FxHashSet<Term>,
    /// The sheet's facts, under their relation, the place of an argument, and that argument.
    by_argument: FxHashMap<(RelationId, usize, Term), Vec<Term>>,
    /// The `true` sentences, sorted.
    pub(super) state: Vec<Term>,
    /// The `does` sentences, sorted.
    pub(super) moves: Vec<Term>,
}

impl Facts {
    pub(super) fn new(sheet: &Sheet) -> Self {
        let mut facts = Self::default();
        for (relation, id) in sheet.relations.iter().zip((0..).map(RelationId)) {
            for &fact in relation.facts.iter().filter(|&&fact| facts.stated.insert(fact)) {
                let arguments = sheet.terms.arguments(fact);
                // A question about one argument is a look-up, or else asks for everything.
                for (place, &argument) in
                    arguments.iter().enumerate().filter(|_| arguments.len() > 1)
                {
                    facts.by_argument.entry((id, place, argument)).or_default().push(fact);
                }
            }
        }
        facts
    }

    pub(super) fn holds(&self, relation: RelationId, sentence: Term) -> bool {
        match relation {
            RelationId::TRUE => self.state.binary_search(&sentence).is_ok(),
            RelationId::DOES => self.moves.binary_search(&sentence).is_ok(),
            _ => self.stated.contains(&sentence),
        }
    }

    /// Some sentences, among which are all that answer the question.
    pub(super) fn candidates<'a>(
        &'a self,
        sheet: &'a Sheet,
        terms: &Terms,
        relation: RelationId,
        question: &'a Term,
    ) -> &'a [Term] {
        let all = &sheet.relation(relation).facts[..];
        match relation {
            _ if !terms.has_any(*question) => match self.holds(relation, *question) {
                true => std::slice::from_ref(question),
                false => &[],
            },
            RelationId::TRUE => &self.state,
            RelationId::DOES => &self.moves,
            _ if all.is_empty() => all,
            _ => {
                let known = terms.arguments(*question).iter().enumerate();
                let lists = known.filter(|&(_, &argument)| !terms.has_any(argument)).map(
                    |(place, &argument)| {
                        self.by_argument
                            .get(&(relation, place, argument))
                            .map_or(&[][..], |list| list)
                    },
                );
                lists.min_by_key(|list| list.len()).unwrap_or(all)
            }
        }
    }
}
