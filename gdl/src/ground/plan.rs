//! The order in which a join takes a rule's literals.

use super::store::Store;
use crate::rules::{Literal, Rule, Scope, Sheet};
use crate::{Budget, Error};

/// A relation that is still growing is taken to have at least this many rows.
const LIKELY_ROWS: usize = 256;

#[derive(Debug)]
pub(super) struct JoinStep {
    pub(super) literal: usize,
    /// For a literal that binds variables: its index, and the variables to look up there.
    pub(super) scan: Option<(usize, Vec<u32>)>,
}

/// Plans a join of the literals other than `given`, whose variables are already bound. Each test
/// goes as early as it can. Among the other literals, the one with the fewest expected rows goes
/// first.
pub(super) fn plan(
    sheet: &Sheet,
    store: &mut Store,
    rule: &Rule,
    given: Option<usize>,
    budget: &Budget,
) -> Result<Vec<JoinStep>, Error> {
    let mut is_bound = vec![false; rule.variables as usize];
    let mut remaining = Vec::from_iter(rule.body.iter().map(Literal::variables).enumerate());
    let (mut steps, mut last) = (Vec::new(), given.map(|given| remaining.remove(given).1));
    loop {
        budget.check(store.bytes())?;
        last.iter().flatten().for_each(|&variable| is_bound[variable as usize] = true);
        let free =
            |variables: &[u32]| variables.iter().filter(|&&one| !is_bound[one as usize]).count();
        let tests = remaining.extract_if(.., |(_, variables)| free(variables) == 0);
        steps.extend(tests.map(|(literal, _)| JoinStep { literal, scan: None }));

        let scans = remaining.iter().enumerate().filter_map(|(position, (literal, variables))| {
            let sentence = rule.body[*literal].positive()?;
            let is_growing = sheet.relation(sentence.relation).scope > Scope::Game;
            let rows = store.rows[sentence.relation.index()].len();
            let rows = rows.max(if is_growing { LIKELY_ROWS } else { 1 });
            // Proportional to `log(rows) * free variables / all variables`: the logarithm of the
            // rows that match, if each bound variable narrows them equally.
            let cost =
                (rows as u64).pow(2).ilog2() as usize * 64 * free(variables) / variables.len();
            Some((cost, position, sentence))
        });
        let Some((_, position, sentence)) = scans.min_by_key(|&(cost, ..)| cost) else {
            return Ok(steps);
        };
        let (literal, variables) = remaining.remove(position);
        steps.push(JoinStep { literal, scan: Some(store.index(sentence, &is_bound)) });
        last = Some(variables);
    }
}
