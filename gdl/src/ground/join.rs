//! Finds the instances of one rule among the sentences found so far.

use rustc_hash::FxHashSet;

use super::plan::JoinStep;
use super::store::{NONE, Store};
use crate::budget::{StepCounter, bytes_of};
use crate::pattern::Bindings;
use crate::rules::{Literal, Rule, Sentence};
use crate::terms::Term;
use crate::{Budget, Error};

/// The bodies of some ground rules, without their literals that are the same in every state. A
/// literal is `2 * sentence + is_negated`, and a 0 ends a body.
#[derive(Debug, Default)]
pub(crate) struct Bodies(Vec<u32>);

impl Bodies {
    /// Each body's sentences, with whether they are negated.
    pub(crate) fn iter(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = (Term, bool)>> {
        self.0.split_inclusive(|&literal| literal == 0).map(|body| {
            body[..body.len() - 1].iter().map(|&literal| (Term(literal >> 1), literal & 1 == 1))
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn bytes(&self) -> usize {
        bytes_of(&self.0)
    }

    pub(super) fn end_body(&mut self) {
        self.0.push(0);
    }
}

pub(super) struct Joiner<'a> {
    pub(super) budget: &'a Budget,
    pub(super) store: Store,
    /// As in the [`Program`](super::program::Program).
    is_wired: Vec<bool>,
    pub(super) bindings: Bindings,
    /// The `true` sentences that hold in every state.
    pub(super) invariants: FxHashSet<Term>,
    /// If there are any, a join adds its instances to them. Otherwise it adds their heads to the store.
    pub(super) bodies: Option<Bodies>,
    /// Memory that the caller holds.
    pub(super) other_bytes: usize,
    /// The steps so far, and how many count as running out of time.
    pub(super) work: usize,
    max_work: usize,
    /// The sentence that each positive literal stands for.
    matched: Vec<Term>,
    /// For each scan in progress: its step, its next link, and the bindings' mark.
    scans: Vec<(usize, u32, usize)>,
    step_counter: StepCounter,
}

/// The literal that a new sentence has matched, in semi-naive evaluation. An instance is made only
/// when its newest sentence is processed, and only at the first literal that matches that sentence,
/// so it is made at most once.
#[derive(Clone, Copy)]
pub(super) struct Trigger {
    pub(super) literal: usize,
    pub(super) age: u32,
}

impl<'a> Joiner<'a> {
    pub(super) fn new(
        store: Store,
        is_wired: Vec<bool>,
        budget: &'a Budget,
        max_work: usize,
    ) -> Self {
        let (bindings, invariants, bodies, other_bytes, work, matched, scans, step_counter) =
            Default::default();
        Self {
            budget,
            store,
            is_wired,
            bindings,
            invariants,
            bodies,
            other_bytes,
            work,
            max_work,
            matched,
            scans,
            step_counter,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.store.bytes() + self.bodies.as_ref().map_or(0, Bodies::bytes) + self.other_bytes
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Error> {
        self.work = self.work.saturating_add(steps);
        match self.step_counter.is_due(steps) {
            true if self.work > self.max_work => Err(Error::Time),
            true => self.budget.check(self.bytes()),
            false => Ok(()),
        }
    }

    fn has_wire(&self, sentence: &Sentence) -> bool {
        self.is_wired[sentence.relation.index()]
    }

    /// Finds the instances of `rule` that extend the bindings.
    pub(super) fn join(
        &mut self,
        rule: &Rule,
        steps: &[JoinStep],
        trigger: Option<Trigger>,
    ) -> Result<(), Error> {
        self.matched.resize(rule.body.len(), Term::ANY);
        let age_limit =
            |literal| trigger.map_or(NONE, |one| one.age + u32::from(literal > one.literal));
        // The scans that were in progress when the head was bound.
        let (mut position, mut head_scans) = (0, usize::MAX);
        loop {
            self.spend(1)?;
            let holds = match steps.get(position) {
                None => {
                    self.conclude(rule)?;
                    self.scans.truncate(head_scans);
                    false
                }
                Some(JoinStep::Scan { index, variables, .. }) => {
                    let rows = self.store.update(*index);
                    self.spend(rows)?;
                    let link = self.store.first_link(*index, variables, &self.bindings);
                    self.scans.push((position, link, self.bindings.mark()));
                    false
                }
                Some(&JoinStep::Test { literal }) => {
                    self.test(rule, literal, age_limit(literal))?
                }
                Some(JoinStep::Head) => {
                    head_scans = self.scans.len();
                    self.find(&rule.head, NONE).is_none()
                }
            };
            if holds {
                position += 1;
                continue;
            }
            position = loop {
                let Some((step, link, mark)) = self.scans.last_mut() else { return Ok(()) };
                let JoinStep::Scan { literal, index, ref variables } = steps[*step] else {
                    unreachable!("only scans are stacked")
                };
                let is_old = |row| trigger.is_none() || self.store.age(row) < age_limit(literal);
                let Some((next, row, values)) =
                    self.store.link(index, *link).filter(|link| is_old(link.1))
                else {
                    self.scans.pop();
                    continue;
                };
                (*link, self.matched[literal]) = (next, row);
                self.bindings.undo(*mark);
                if variables
                    .iter()
                    .zip(values)
                    .all(|(&one, &value)| self.bindings.bind(one, Term(value)))
                {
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
            // Grounding must assume that a sentence with a wire can be false, unless it is an
            // invariant.
            Literal::Not(sentence) if self.has_wire(sentence) => {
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
        let Some(bodies) = &mut self.bodies else {
            let head = self.bindings.build(&mut self.store.terms, &rule.head.pattern)?;
            self.store.add(rule.head.relation, head);
            return Ok(());
        };
        for (literal, matched) in rule.body.iter().zip(&self.matched) {
            let wired = literal.sentence().filter(|one| self.is_wired[one.relation.index()]);
            bodies.0.push(match (literal, wired) {
                (_, None) => continue,
                (Literal::Holds(_), _) => matched.0 << 1,
                (_, Some(sentence)) => {
                    self.bindings.build(&mut self.store.terms, &sentence.pattern)?.0 << 1 | 1
                }
            });
        }
        bodies.end_body();
        self.spend(rule.body.len())
    }
}
