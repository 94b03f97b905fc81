//! Checks that negation is stratified fact by fact, which is called local stratification.
//!
//! A relation may depend on its own negation, as in `(<= (goal r 0) (not (goal r 100)))`, but no fact
//! may. The rules' patterns usually show that. Where they do not, the rules are ground to find out.

use rustc_hash::FxHashMap;

use super::{RelationId, Rule, Sentence, Sheet};
use crate::graph::{AdjacencyLists, Graph, find_components};
use crate::ground::{Bodies, Grounding};
use crate::kif::excerpt;
use crate::terms::Term;
use crate::{Budget, Error, Fault, RulesError};

/// The most steps of each check, which take under a second.
const MAX_WORK: usize = 1 << 22;

pub(super) fn check(sheet: &Sheet) -> Result<(), RulesError> {
    let mut work_left = MAX_WORK;
    let mut strata = sheet.strata_with_negation();
    let Some(line) = strata.find_map(|members| doubtful_line(sheet, members, &mut work_left))
    else {
        return Ok(());
    };
    let roots = Vec::from_iter(sheet.strata_with_negation().flatten().copied().map(RelationId));
    let budget = Budget::default().with_memory(256 << 20);
    let search = || {
        let grounding = Grounding::for_relations(sheet, &roots, &budget, MAX_WORK)?;
        let facts =
            Vec::from_iter(roots.iter().flat_map(|&root| grounding.rows(root)).map(|one| one.0));
        find_components(&mut Facts { grounding, open: FxHashMap::default() }, facts)
    };
    search().map_err(|stop| match stop {
        Stop::Cycle(error) => error,
        Stop::Limit => {
            let message = "a relation depends on its own negation, and the rules pass the limit for \
                checking that no fact does";
            Fault::Unstratified.at(line, message)
        }
    })
}

/// The line of a negation in this stratum that may be in a cycle, by the patterns of its rules.
fn doubtful_line(sheet: &Sheet, members: &[u32], work_left: &mut usize) -> Option<u32> {
    let rules =
        Vec::from_iter(members.iter().flat_map(|&one| &sheet.relations[one as usize].rules));
    let (mut needs, mut negations) = (Vec::new(), Vec::new());
    for (rule, user) in rules.iter().zip(0..) {
        for literal in &rule.body {
            let is_inside = |one: &&Sentence| sheet.is_recursive(rule, one);
            let Some(sentence) = literal.sentence().filter(is_inside) else { continue };
            let Some(left) = work_left.checked_sub(rules.len() * sentence.pattern.size()) else {
                return Some(rule.line);
            };
            *work_left = left;
            for (other, used) in rules.iter().zip(0..) {
                if other.head.pattern.overlaps(&sentence.pattern, &sheet.terms) {
                    needs.push((user, used));
                    negations.extend(literal.positive().is_none().then_some((user, used)));
                }
            }
        }
    }
    let mut component = vec![0; rules.len()];
    let components = AdjacencyLists::new(rules.len(), needs.iter().copied()).components();
    for (number, members) in components.iter().enumerate() {
        members.iter().for_each(|&member| component[member as usize] = number);
    }
    let mut negations = negations.into_iter().map(|(user, used)| (user as usize, used as usize));
    negations
        .find(|&(user, used)| component[user] == component[used])
        .map(|(user, _)| rules[user].line)
}

/// The graph of which fact depends on which.
struct Facts<'a> {
    grounding: Grounding<'a>,
    /// The bodies of the facts whose component is not yet closed.
    open: FxHashMap<Term, Bodies>,
}

enum Stop {
    Cycle(RulesError),
    Limit,
}

impl From<Error> for Stop {
    fn from(_: Error) -> Self {
        Self::Limit
    }
}

impl Graph for Facts<'_> {
    type Error = Stop;

    fn open(&mut self, fact: u32, targets: &mut Vec<u32>) -> Result<(), Stop> {
        let bodies = self.grounding.bodies(Term(fact), |_, _| {})?;
        targets.extend(bodies.iter().flatten().map(|(used, _)| used.0));
        self.open.insert(Term(fact), bodies);
        Ok(())
    }

    fn close(&mut self, members: &[u32]) -> Result<(), Stop> {
        // An open fact that a member needs can only be another member.
        for fact in members.iter().copied().map(Term) {
            let is_cyclic =
                |&(used, is_negated): &(Term, bool)| is_negated && self.open.contains_key(&used);
            let Some(literal) = self.open[&fact].iter().flatten().find(is_cyclic) else { continue };
            let mut line = None;
            self.grounding.bodies(fact, |rule: &Rule, bodies| {
                line = line.or_else(|| {
                    bodies.iter().flatten().any(|one| one == literal).then_some(rule.line)
                });
            })?;
            let negated = excerpt(&self.grounding.terms().spell(literal.0));
            let message =
                format!("negation is not stratified: `{negated}` depends on `(not {negated})`");
            return Err(Stop::Cycle(Fault::Unstratified.at(line.unwrap_or(1), message)));
        }
        members.iter().for_each(|&member| drop(self.open.remove(&Term(member))));
        Ok(())
    }
}
