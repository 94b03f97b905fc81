//! Replaces the variables of the rules with every value that they could have in play.
//!
//! First [`reach`] lists the sentences that could hold. Then the instances of the rules are found for
//! one head at a time, as a caller asks, so they are never all in memory. `base` and `input`, which
//! may be absent or wrong, are not read.

mod join;
mod plan;
mod program;
mod reach;
mod rewrite;
mod store;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::budget::bytes_of;
use crate::interpreter::Prover;
use crate::rules::{RelationId, Rule, Scope, Sheet};
use crate::terms::{Term, Terms};
use crate::{Budget, Error};
pub(crate) use join::Bodies;
use join::Joiner;
use plan::{Given, JoinStep};
use program::Program;
use store::Store;

/// The form in which rules are ground. Both give the same game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// As the sheet has them.
    Plain,
    /// Split into short rules, and narrowed to what play asks of them.
    Rewritten,
}

pub(crate) struct Grounding<'a> {
    joiner: Joiner<'a>,
    program: Program,
    /// For each symbol, the wired relation that it names.
    wired: Vec<Option<RelationId>>,
    /// The facts of wired relations.
    facts: FxHashSet<Term>,
    /// The number of each wired rule, and its plan once it has one. A rule with a ground head is
    /// under that sentence, and any other under `Term::ANY`.
    rules: FxHashMap<(RelationId, Term), Vec<PlannedRule>>,
}

type PlannedRule = (usize, Option<Vec<JoinStep>>);

impl<'a> Grounding<'a> {
    /// Grounds what play needs. After `max_work` steps it gives up, as if its time had run out.
    pub(crate) fn new(
        sheet: &Sheet,
        form: Form,
        budget: &'a Budget,
        max_work: usize,
    ) -> Result<Self, Error> {
        let (mut program, mut store) = (Program::new(sheet), Store::new(sheet));
        let roots = Vec::from_iter((0..=RelationId::TERMINAL.0).map(RelationId));
        program.keep_only(&roots);
        // A fixed point cannot compute a static stratum with negation inside it.
        for &member in sheet.strata_with_negation().flatten() {
            let relation = RelationId(member);
            if sheet.relation(relation).scope == Scope::Game
                && let Some(rule) = program.take_rules(relation).first()
            {
                prove_all(sheet, rule, &mut store, budget)?;
            }
        }
        Self::of(sheet, program, store, &roots, form, budget, max_work)
    }

    /// Grounds what `roots` need, with a wire for each of their sentences, even if they are static.
    pub(crate) fn for_relations(
        sheet: &Sheet,
        roots: &[RelationId],
        budget: &'a Budget,
        max_work: usize,
    ) -> Result<Self, Error> {
        let (mut program, mut roots) = (Program::new(sheet), roots.to_vec());
        roots.iter().for_each(|root| program.is_wired[root.index()] = true);
        for members in sheet.strata.iter() {
            let rules = members.iter().flat_map(|&member| program.rules(RelationId(member)));
            let is_wired = rules.flat_map(|rule| &rule.body).any(|one| program.has_wire(one));
            members.iter().for_each(|&member| program.is_wired[member as usize] |= is_wired);
        }
        if roots.iter().any(|&root| sheet.relation(root).scope > Scope::Game) {
            roots.extend((0..=RelationId::LEGAL.0).map(RelationId));
        }
        Self::of(sheet, program, Store::new(sheet), &roots, Form::Plain, budget, max_work)
    }

    fn of(
        sheet: &Sheet,
        mut program: Program,
        mut store: Store,
        roots: &[RelationId],
        form: Form,
        budget: &'a Budget,
        max_work: usize,
    ) -> Result<Self, Error> {
        let is_needed = program.keep_only(roots);
        for id in program.ids().filter(|&id| is_needed[id.index()] && program.rules(id).is_empty())
        {
            sheet.facts(id).iter().for_each(|&fact| store.add(id, fact));
        }
        rewrite::chain::apply(&mut program, &mut store, budget)?;
        if form == Form::Rewritten {
            rewrite::tail_calls::apply(&mut program, &mut store, sheet);
            program.keep_only(roots);
            rewrite::unions::apply(&mut program, &mut store);
            rewrite::demand::apply(&mut program, &mut store, roots, budget)?;
            rewrite::split::apply(&mut program, &mut store, budget)?;
        }
        let mut joiner = Joiner::new(store, program.is_wired.clone(), budget, max_work);
        joiner.other_bytes = program.bytes;
        reach::list(&mut joiner, sheet, &mut program, roots)?;

        program.drop_guards();
        joiner.store.drop_indexes();
        let mut wired = vec![None; joiner.store.terms.symbols()];
        let (mut facts, mut rules) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
        for id in program.ids().filter(|id| program.is_wired[id.index()]) {
            wired[program.relations[id.index()].symbol.0 as usize] = Some(id);
            facts.extend(sheet.facts(id));
            for (number, rule) in program.rules(id).iter().enumerate() {
                rules.entry((id, rule.head.pattern.key())).or_default().push((number, None));
            }
        }
        Ok(Self { joiner, program, wired, facts, rules })
    }

    pub(crate) fn terms(&self) -> &Terms {
        &self.joiner.store.terms
    }

    /// The sentences of a relation that could hold. Those of a static relation all do.
    pub(crate) fn rows(&self, relation: RelationId) -> &[Term] {
        &self.joiner.store.rows[relation.index()]
    }

    pub(crate) fn bytes(&self) -> usize {
        self.joiner.bytes()
    }

    /// The bodies of the instances whose head is `sentence`, which is a root or in another's body.
    /// `visit` is called with each rule that was tried, and the bodies up to that rule's.
    pub(crate) fn bodies(
        &mut self,
        sentence: Term,
        mut visit: impl FnMut(&Rule, &Bodies),
    ) -> Result<Bodies, Error> {
        let (joiner, mut bodies) = (&mut self.joiner, Bodies::default());
        let Some(relation) = self.wired[joiner.store.terms.symbol(sentence).0 as usize] else {
            return Ok(bodies);
        };
        if self.facts.contains(&sentence) {
            bodies.end_body();
        }
        joiner.bodies = Some(bodies);
        for term in [sentence, Term::ANY] {
            for (number, steps) in self.rules.get_mut(&(relation, term)).into_iter().flatten() {
                let rule = &self.program.rules(relation)[*number];
                joiner.spend(1)?;
                joiner.bindings.clear(rule.variables);
                if !joiner.bindings.matches_term(&joiner.store.terms, &rule.head.pattern, sentence)
                {
                    continue;
                }
                let steps = match steps {
                    Some(steps) => steps,
                    None => {
                        let plan = joiner.plan(rule, Given::Head)?;
                        joiner.other_bytes += bytes_of(&plan);
                        steps.insert(plan)
                    }
                };
                joiner.join(rule, steps, None)?;
                joiner.bodies.iter().for_each(|bodies| visit(rule, bodies));
            }
        }
        Ok(joiner.bodies.take().unwrap_or_default())
    }
}

/// Has the interpreter's prover list the relation that `rule` defines.
fn prove_all(sheet: &Sheet, rule: &Rule, store: &mut Store, budget: &Budget) -> Result<(), Error> {
    let (mut prover, relation) = (Prover::new(sheet), rule.head.relation);
    let arguments = vec![Term::ANY; rule.head.pattern.arguments(&store.terms).len()];
    let query = store.terms.add(sheet.relation(relation).symbol, &arguments)?;
    prover.budget = budget.clone();
    std::mem::swap(&mut prover.terms, &mut store.terms);
    let rows = prover.ask(sheet, relation, query)?;
    store.terms = prover.terms;
    rows.into_iter().for_each(|row| store.add(relation, row));
    Ok(())
}
