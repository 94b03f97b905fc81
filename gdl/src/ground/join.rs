//! Finds the instances of one rule among the sentences found so far.

use rustc_hash::FxHashSet;

use super::plan::JoinStep;
use super::store::{NONE, Store};
use crate::budget::{StepCounter, bytes_of};
use crate::pattern::Bindings;
use crate::rules::{Literal, RelationId, Rule, Scope, Sentence, Sheet};
use crate::terms::Term;
use crate::{Budget, Error};

/// Ground rules, without their literals that are the same in every state.
#[derive(Debug, Default)]
pub(crate) struct Instances {
    /// Each rule's head, and the end of its body in `literals`.
    pub(crate) heads: Vec<(Term, u32)>,
    /// `2 * sentence + is_negated`.
    literals: Vec<u32>,
}

impl Instances {
    /// A rule's body: its sentences, each with whether it is negated.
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
    pub(super) invariants: FxHashSet<Term>,
    /// Memory that the caller holds.
    pub(super) other_bytes: usize,
    /// The sentence that each positive literal stands for.
    matched: Vec<Term>,
    /// For each scan in progress: its step, its next link, and the bindings' mark.
    scans: Vec<(usize, u32, usize)>,
    step_counter: StepCounter,
}

/// The literal that a new sentence has matched, in semi-naive evaluation. An instance is made only
/// when its newest sentence is processed, and only at the first literal that matches that sentence,
/// so it is made exactly once.
#[derive(Clone, Copy)]
pub(super) struct Trigger {
    pub(super) literal: usize,
    pub(super) age: u32,
}

impl<'a> Joiner<'a> {
    pub(super) fn new(sheet: &'a Sheet, budget: &'a Budget) -> Self {
        let (instances, bindings, invariants, other_bytes, matched, scans, step_counter) =
            Default::default();
        let store = Store::new(sheet);
        Self {
            sheet,
            budget,
            store,
            instances,
            bindings,
            invariants,
            other_bytes,
            matched,
            scans,
            step_counter,
        }
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Error> {
        match self.step_counter.is_due(steps) {
            true => {
                self.budget.check(self.store.bytes() + self.instances.bytes() + self.other_bytes)
            }
            false => Ok(()),
        }
    }

    fn varies(&self, sentence: &Sentence) -> bool {
        self.sheet.relation(sentence.relation).scope > Scope::Game
    }

    /// Finds every instance of `rule` that extends the bindings which the trigger has made.
    pub(super) fn join(
        &mut self,
        rule: &Rule,
        steps: &[JoinStep],
        trigger: Option<Trigger>,
    ) -> Result<(), Error> {
        self.matched.resize(rule.body.len(), Term::ANY);
        if let Some(Trigger { literal, age }) = trigger {
            self.matched[literal] = self.store.found[age as usize].1;
        }
        let age_limit =
            |literal| trigger.map_or(NONE, |one| one.age + u32::from(literal > one.literal));
        let mut position = 0;
        loop {
            self.spend(1)?;
            match steps.get(position) {
                None => self.conclude(rule)?,
                Some(JoinStep { scan: Some((index, keys)), .. }) => {
                    self.step_counter.add(self.store.update(*index));
                    let link = self.store.first_link(*index, keys, &self.bindings);
                    self.scans.push((position, link, self.bindings.mark()));
                }
                Some(&JoinStep { literal, scan: None }) => {
                    if self.test(rule, literal, age_limit(literal))? {
                        position += 1;
                        continue;
                    }
                }
            }
            position = loop {
                let Some((step, link, mark)) = self.scans.last_mut() else { return Ok(()) };
                let JoinStep { literal, scan: Some((index, _)) } = steps[*step] else {
                    unreachable!("only scans are stacked")
                };
                let is_old = |&(row, _): &(Term, u32)| self.store.age(row) < age_limit(literal);
                let Some((row, next)) = self.store.link(index, *link).filter(is_old) else {
                    self.scans.pop();
                    continue;
                };
                (*link, self.matched[literal]) = (next, row);
                self.bindings.undo(*mark);
                if self.bindings.matches_term(
                    &self.store.terms,
                    &rule.body[literal].patterns()[0],
                    row,
                ) {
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
            // Grounding must assume that a sentence which varies can be false, unless it is an
            // invariant.
            Literal::Not(sentence) if self.varies(sentence) => {
                let term = self.bindings.find(&self.store.terms, &sentence.pattern);
                term.is_none_or(|term| !self.invariants.contains(&term))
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
        self.step_counter.add(rule.body.len());
        for (position, literal) in rule.body.iter().enumerate() {
            let literal = match literal {
                Literal::Holds(sentence) if self.varies(sentence) => self.matched[position].0 << 1,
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
