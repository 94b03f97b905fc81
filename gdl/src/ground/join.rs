//! Finds the instances of one rule among the sentences found so far.

use rustc_hash::FxHashSet;

use super::plan::Step;
use super::store::{NONE, Store};
use crate::budget::{Pace, bytes_of};
use crate::pattern::Bindings;
use crate::rules::{Literal, RelationId, Rule, Scope, Sentence, Sheet};
use crate::terms::Term;
use crate::{Budget, Error};

/// Ground rules, without their literals that are the same in every state.
#[derive(Debug, Default)]
pub(crate) struct Instances {
    /// Each one's head, and the end of its body in `literals`.
    pub(crate) heads: Vec<(Term, u32)>,
    /// A sentence's number times two, plus one if it is negated.
    literals: Vec<u32>,
}

impl Instances {
    /// Sentences, each with whether it is negated.
    pub(crate) fn body(&self, instance: u32) -> impl Iterator<Item = (Term, bool)> + Clone {
        let start = instance.checked_sub(1).map_or(0, |before| self.heads[before as usize].1);
        let literals = &self.literals[start as usize..self.heads[instance as usize].1 as usize];
        literals.iter().map(|&literal| (Term(literal >> 1), literal & 1 == 1))
    }

    pub(crate) fn bytes(&self) -> usize {
        bytes_of(&self.heads) + bytes_of(&self.literals)
    }

    pub(super) fn close(&mut self, head: Term) {
        self.heads.push((head, self.literals.len() as u32));
    }
}

pub(super) struct Joiner<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) budget: &'a Budget,
    pub(super) store: Store,
    pub(super) instances: Instances,
    pub(super) bindings: Bindings,
    /// The `true` sentences that hold in every state.
    pub(super) lasting: FxHashSet<Term>,
    /// Memory that the caller holds.
    pub(super) other_bytes: usize,
    /// The sentence that each positive literal stands for.
    matched: Vec<Term>,
    /// For each scan in progress: its step, its next link, and the bindings' mark.
    scans: Vec<(usize, u32, usize)>,
    pace: Pace,
}

/// The literal that a new sentence has matched. An instance is made when its youngest sentence is
/// taken, at the first literal that is that sentence, and so just once.
#[derive(Clone, Copy)]
pub(super) struct Trigger {
    pub(super) literal: usize,
    pub(super) age: u32,
}

impl<'a> Joiner<'a> {
    pub(super) fn new(sheet: &'a Sheet, budget: &'a Budget) -> Self {
        let (instances, bindings, lasting, other_bytes, matched, scans, pace) = Default::default();
        let store = Store::new(sheet);
        Self {
            sheet,
            budget,
            store,
            instances,
            bindings,
            lasting,
            other_bytes,
            matched,
            scans,
            pace,
        }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Error> {
        match self.pace.is_due(steps) {
            true => {
                self.budget.check(self.store.bytes() + self.instances.bytes() + self.other_bytes)
            }
            false => Ok(()),
        }
    }

    fn varies(&self, sentence: &Sentence) -> bool {
        self.sheet.relation(sentence.relation).scope > Scope::Game
    }

    /// Goes on from the bindings that the trigger has made.
    pub(super) fn join(
        &mut self,
        rule: &Rule,
        steps: &[Step],
        trigger: Option<Trigger>,
    ) -> Result<(), Error> {
        self.matched.resize(rule.body.len(), Term::ANY);
        if let Some(Trigger { literal, age }) = trigger {
            self.matched[literal] = self.store.found[age as usize].1;
        }
        let age_limit =
            |literal| trigger.map_or(NONE, |one| one.age + u32::from(literal > one.literal));
        let mut place = 0;
        loop {
            self.spend(1)?;
            match steps.get(place) {
                None => self.conclude(rule)?,
                Some(Step { scan: Some((index, keys)), .. }) => {
                    self.pace.add(self.store.update(*index));
                    let link = self.store.first_link(*index, keys, &self.bindings);
                    self.scans.push((place, link, self.bindings.mark()));
                }
                Some(&Step { literal, scan: None }) => {
                    if self.test(rule, literal, age_limit(literal))? {
                        place += 1;
                        continue;
                    }
                }
            }
            place = loop {
                let Some((step, link, mark)) = self.scans.last_mut() else { return Ok(()) };
                let Step { literal, scan: Some((index, _)) } = steps[*step] else {
                    unreachable!("only scans are stacked")
                };
                let is_old = |&(row, _): &(Term, u32)| self.store.age(row) < age_limit(literal);
                let Some((row, next)) = self.store.link(index, *link).filter(is_old) else {
                    self.scans.pop();
                    continue;
                };
                (*link, self.matched[literal]) = (next, row);
                self.bindings.undo(*mark);
                if self.bindings.fit(&self.store.terms, &rule.body[literal].patterns()[0], row) {
                    break *step + 1;
                }
            };
        }
    }

    fn test(&mut self, rule: &Rule, literal: usize, age_limit: u32) -> Result<bool, Error> {
        Ok(match &rule.body[literal] {
            Literal::Compare { terms, are_equal } => {
                let one = self.bindings.build(&mut self.store.terms, &terms[0])?;
                (one == self.bindings.build(&mut self.store.terms, &terms[1])?) == *are_equal
            }
            // What varies may be false in some state, as far as grounding knows.
            Literal::Not(sentence) if self.varies(sentence) => {
                let term = self.bindings.find(&self.store.terms, &sentence.pattern);
                term.is_none_or(|term| !self.lasting.contains(&term))
            }
            Literal::Not(sentence) => self.find(sentence, NONE).is_none(),
            Literal::Holds(sentence) => {
                self.find(sentence, age_limit).map(|found| self.matched[literal] = found).is_some()
            }
        })
    }

    fn find(&mut self, sentence: &Sentence, age_limit: u32) -> Option<Term> {
        let term = self.bindings.find(&self.store.terms, &sentence.pattern);
        term.filter(|&term| self.store.age(term) < age_limit)
    }

    fn conclude(&mut self, rule: &Rule) -> Result<(), Error> {
        let head = self.bindings.build(&mut self.store.terms, &rule.head.pattern)?;
        self.store.add(rule.head.relation, head);
        if !self.varies(&rule.head)
            || matches!(rule.head.relation, RelationId::TRUE | RelationId::DOES)
        {
            return Ok(());
        }
        self.pace.add(rule.body.len());
        for (place, literal) in rule.body.iter().enumerate() {
            let literal = match literal {
                Literal::Holds(sentence) if self.varies(sentence) => self.matched[place].0 << 1,
                Literal::Not(sentence) if self.varies(sentence) => {
                    self.bindings.build(&mut self.store.terms, &sentence.pattern)?.0 << 1 | 1
                }
                _ => continue,
            };
            self.instances.literals.push(literal);
        }
        self.instances.close(head);
        Ok(())
    }
}
