//! Lists the sentences that play could reach.
//!
//! Static relations are computed exactly, a stratum at a time. The rest are over-approximated by a
//! fixed point from the initial state: whatever could be `next` could be `true`, whatever could be
//! `legal` could be done, and any negation could hold unless it denies an invariant.

use rustc_hash::FxHashMap;

use super::join::{Joiner, Trigger};
use super::plan::{Given, JoinStep};
use super::program::Program;
use crate::Error;
use crate::budget::bytes_of;
use crate::pattern::Pattern;
use crate::rules::{Literal, RelationId, Rule, Scope, Sentence, Sheet, assign_by_rules};
use crate::terms::Term;

/// The steps after which a join is first planned again, with the sizes that relations have by then.
const STEPS_PER_PLAN: usize = 1024;

/// A positive literal of a relation that is growing, and the plan for the rest of its rule.
struct Watch<'a> {
    rule: &'a Rule,
    literal: usize,
    steps: Vec<JoinStep>,
    /// The steps that its joins have taken, and the count at which it is planned again.
    work: usize,
    next_plan: usize,
}

pub(super) fn list(
    joiner: &mut Joiner<'_>,
    sheet: &Sheet,
    program: &mut Program,
    roots: &[RelationId],
) -> Result<(), Error> {
    let strata = assign_by_rules(&mut program.relations);
    let program = &*program;
    // No join reads a wired relation that is only ever negated.
    let mut is_read = Vec::from_iter(program.is_wired.iter().map(|is_wired| !is_wired));
    let read = program.all_rules().flat_map(|rule| &rule.body).filter_map(Literal::positive);
    read.map(|one| one.relation)
        .chain(roots.iter().copied())
        .for_each(|id| is_read[id.index()] = true);

    let (relation, mut varying) = (|id: RelationId| &program.relations[id.index()], Vec::new());
    for members in strata.iter() {
        let first = relation(RelationId(members[0]));
        let members = members.iter().copied().map(RelationId);
        let members = members.filter(|&id| is_read[id.index()] && !program.rules(id).is_empty());
        match first.scope {
            Scope::Game => {
                let is_growing = |one| relation(one).stratum == first.stratum;
                saturate(joiner, sheet, program, &Vec::from_iter(members), &[], is_growing)?;
            }
            _ => varying.extend(members),
        }
    }
    if !program.is_wired[RelationId::INIT.index()] {
        find_invariants(joiner, sheet)?;
    }
    let is_growing = |one| relation(one).scope > Scope::Game;
    saturate(joiner, sheet, program, &varying, &turns(program), is_growing)
}

/// Finds the invariants: initial facts that a rule `(<= (next X) (true X))` keeps for ever. They
/// are often walls, without which a piece would seem able to go anywhere.
fn find_invariants(joiner: &mut Joiner<'_>, sheet: &Sheet) -> Result<(), Error> {
    let initial = joiner.store.rows[RelationId::INIT.index()].clone();
    for rule in &sheet.relation(RelationId::NEXT).rules {
        let [Literal::Holds(Sentence { relation: RelationId::TRUE, pattern })] = &rule.body[..]
        else {
            continue;
        };
        for &init in &initial {
            joiner.spend(1)?;
            let (terms, bindings) = (&mut joiner.store.terms, &mut joiner.bindings);
            let fact = [terms.arguments(init)[0]];
            let now = terms.add(sheet.relation(RelationId::TRUE).symbol, &fact)?;
            let next = terms.add(sheet.relation(RelationId::NEXT).symbol, &fact)?;
            bindings.clear(rule.variables);
            if bindings.matches_term(terms, pattern, now)
                && bindings.matches_term(terms, &rule.head.pattern, next)
            {
                joiner.invariants.insert(now);
            }
        }
    }
    Ok(())
}

/// The rules that lead from one turn to the next.
fn turns(program: &Program) -> [Rule; 3] {
    let sentence = |relation, arity| program.sentence(relation, (0..arity).map(Pattern::Variable));
    let rule = |head, arity, body: &[(RelationId, u32)]| Rule {
        head: sentence(head, arity),
        body: body.iter().map(|&(used, arity)| Literal::Holds(sentence(used, arity))).collect(),
        variables: arity,
        line: 0,
    };
    [
        rule(RelationId::TRUE, 1, &[(RelationId::INIT, 1)]),
        rule(RelationId::TRUE, 1, &[(RelationId::NEXT, 1)]),
        rule(RelationId::DOES, 2, &[(RelationId::LEGAL, 2), (RelationId::ROLE, 1)]),
    ]
}

/// Applies the rules of some relations up to a fixed point. It is semi-naive: each new sentence is
/// joined once with those found before it.
fn saturate(
    joiner: &mut Joiner<'_>,
    sheet: &Sheet,
    program: &Program,
    relations: &[RelationId],
    more_rules: &[Rule],
    is_growing: impl Fn(RelationId) -> bool,
) -> Result<(), Error> {
    let mut age = joiner.store.found.len();
    for &id in relations {
        sheet.facts(id).iter().for_each(|&fact| joiner.store.add(id, fact));
    }
    // A ground literal is watched under its sentence, and any other under `Term::ANY`.
    let mut watches = FxHashMap::<_, Vec<_>>::default();
    for rule in relations.iter().flat_map(|&id| program.rules(id)).chain(more_rules) {
        let mut is_watched = false;
        for (literal, sentence) in rule.body.iter().map(Literal::positive).enumerate() {
            let Some(sentence) = sentence.filter(|one| is_growing(one.relation)) else { continue };
            let term = sentence.pattern.key();
            let watch = Watch { rule, literal, steps: Vec::new(), work: 0, next_plan: 0 };
            watches.entry((sentence.relation, term)).or_default().push(watch);
            is_watched = true;
        }
        if !is_watched {
            let steps = joiner.plan(rule, Given::Nothing)?;
            joiner.bindings.clear(rule.variables);
            joiner.join(rule, &steps, None)?;
        }
    }
    let bytes_before = joiner.other_bytes;
    while let Some(&(relation, sentence)) = joiner.store.found.get(age) {
        for term in [sentence, Term::ANY] {
            for watch in watches.get_mut(&(relation, term)).into_iter().flatten() {
                watch.fire(joiner, sentence, age as u32)?;
            }
        }
        age += 1;
    }
    joiner.other_bytes = bytes_before;
    Ok(())
}

impl Watch<'_> {
    fn fire(&mut self, joiner: &mut Joiner<'_>, sentence: Term, age: u32) -> Result<(), Error> {
        let Self { rule, literal, .. } = *self;
        joiner.spend(1)?;
        joiner.bindings.clear(rule.variables);
        let pattern = &rule.body[literal].patterns()[0];
        if !joiner.bindings.matches_term(&joiner.store.terms, pattern, sentence) {
            return Ok(());
        }
        if self.work >= self.next_plan {
            joiner.other_bytes -= bytes_of(&self.steps);
            self.steps = joiner.plan(rule, Given::Literal(literal))?;
            joiner.other_bytes += bytes_of(&self.steps);
            self.next_plan = self.work.saturating_mul(2).saturating_add(STEPS_PER_PLAN);
        }
        let before = joiner.work;
        joiner.join(rule, &self.steps, Some(Trigger { literal, age }))?;
        self.work += joiner.work - before;
        Ok(())
    }
}
