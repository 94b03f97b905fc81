//! Splits a rule by variable elimination, so that its instances add up and do not multiply.
//!
//! ```text
//! (<= (next (cell ?x ?p))                    (<= (spared ?x) (does ?r (move ?y)) (distinct ?x ?y))
//!     (true (cell ?x ?p))               →    (<= (next (cell ?x ?p))
//!     (does ?r (move ?y)) (distinct ?x ?y))      (true (cell ?x ?p)) (spared ?x))
//! ```
//!
//! The new rule also gets *guards*: the values that the other literals could give to its variables.
//! They bind `?x` above, and keep it from listing values that the old rule would never have met.

use crate::ground::program::Program;
use crate::ground::store::Store;
use crate::pattern::Pattern;
use crate::rules::{Literal, Rule, variables};
use crate::{Budget, Error};

/// A set of a rule's variables, with a bit for each.
type Variables = u64;

pub(in crate::ground) fn apply(
    program: &mut Program,
    store: &mut Store,
    budget: &Budget,
) -> Result<(), Error> {
    for relation in program.ids() {
        for Rule { head, body, variables, line } in program.take_rules(relation) {
            let mut body = Vec::from(body);
            while variables <= Variables::BITS
                && let Some(bucket) = smallest_bucket(program, store, &head.pattern, &body)
            {
                budget.check(program.bytes + store.bytes())?;
                let mut inside =
                    Vec::from_iter(body.extract_if(.., |one| bucket.has(of(one.patterns()))));
                let is_wired = program.is_wired[relation.index()]
                    && inside.iter().any(|literal| program.has_wire(literal));
                for literal in body.iter().filter(|literal| literal.positive().is_some()) {
                    let shared = of(literal.patterns()) & bucket.all;
                    if shared != 0 {
                        let guard = program.define(
                            store,
                            members(shared),
                            std::slice::from_ref(literal),
                            false,
                            line,
                        );
                        program.guards.extend(guard.positive().map(|guard| guard.relation));
                        inside.push(guard);
                    }
                }
                body.push(program.define(store, members(bucket.kept), &inside, is_wired, line));
            }
            program.add_rule(&head, &body, line);
        }
    }
    Ok(())
}

/// The variables that share a literal with one that is to be eliminated.
#[derive(Clone, Copy)]
struct Bucket {
    all: Variables,
    /// Those that the rest of the rule uses too.
    kept: Variables,
}

impl Bucket {
    fn has(self, literal: Variables) -> bool {
        literal != 0 && literal & !self.all == 0
    }
}

/// The bucket with the fewest variables, among those that save instances.
fn smallest_bucket(
    program: &Program,
    store: &mut Store,
    head: &Pattern,
    body: &[Literal],
) -> Option<Bucket> {
    let (head, literals) = (of([head]), Vec::from_iter(body.iter().map(|one| of(one.patterns()))));
    let union = |counts: &dyn Fn(Variables) -> bool| {
        literals.iter().filter(|&&one| counts(one)).fold(0, |union, one| union | one)
    };
    let everything = union(&|_| true);
    let mut buckets = Vec::from_iter(members(everything & !head).map(|variable| {
        let all = union(&|literal| literal >> variable & 1 == 1);
        Bucket { all, kept: all & (head | union(&|literal| literal & !all != 0)) }
    }));
    buckets.sort_by_key(|bucket| (bucket.all.count_ones(), bucket.kept.count_ones()));
    // A split saves nothing if one side has only one instance for each value of the kept variables.
    buckets.into_iter().find(|&Bucket { all, kept }| {
        let outside = everything & !all;
        outside != 0 && {
            let fixed = determined(program, store, body, kept);
            all & !fixed != 0 && outside & !fixed != 0
        }
    })
}

/// The variables whose values follow from those of `known`, by tables of facts such as `succ`.
fn determined(
    program: &Program,
    store: &mut Store,
    body: &[Literal],
    mut known: Variables,
) -> Variables {
    let tables =
        body.iter().filter(|literal| !program.has_wire(literal)).filter_map(Literal::positive);
    let mut tables = Vec::from_iter(tables.filter(|table| {
        program.rules(table.relation).is_empty() && !store.rows[table.relation.index()].is_empty()
    }));
    while let Some(position) = tables.iter().position(|table| {
        let is_bound: [_; Variables::BITS as usize] =
            std::array::from_fn(|one| known >> one & 1 == 1);
        let (index, _) = store.index(table, &is_bound);
        store.fan_out(index).0 <= 1.0
    }) {
        known |= of([&tables.swap_remove(position).pattern]);
    }
    known
}

fn of<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> Variables {
    variables(patterns).into_iter().fold(0, |set, variable| set | 1 << variable)
}

fn members(set: Variables) -> impl Iterator<Item = u32> {
    crate::lanes::ones(set).map(|variable| variable as u32)
}
