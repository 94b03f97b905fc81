//! The order in which a join takes a rule's literals.

use super::store::Store;
use crate::rules::{Literal, Rule, Scope, Sheet};
use crate::{Budget, Error};

/// A relation that is still growing is taken to have at least this many rows.
const LIKELY_ROWS: usize = 256;

#[derive(Debug)]
pub(super) struct Step {
    pub(super) literal: usize,
    /// For a literal that binds variables: its index, and the variables to look up there.
    pub(super) scan: Option<(usize, Vec<u32>)>,
}

/// For the literals other than `given`, whose variables are known. Tests go as early as they can,
/// and otherwise the literal that should have the fewest rows.
pub(super) fn plan(
    sheet: &Sheet,
    store: &mut Store,
    rule: &Rule,
    given: Option<usize>,
    budget: &Budget,
) -> Result<Vec<Step>, Error> {
    let mut is_bound = vec![false; rule.variables as usize];
    let mut left = Vec::from_iter(rule.body.iter().map(Literal::variables).enumerate());
    let (mut steps, mut last) = (Vec::new(), given.map(|given| left.remove(given).1));
    loop {
        budget.check(store.bytes())?;
        last.iter().flatten().for_each(|&variable| is_bound[variable as usize] = true);
        let free =
            |variables: &[u32]| variables.iter().filter(|&&one| !is_bound[one as usize]).count();
        let tests = left.extract_if(.., |(_, variables)| free(variables) == 0);
        steps.extend(tests.map(|(literal, _)| Step { literal, scan: None }));

        let scans = left.iter().enumerate().filter_map(|(place, (literal, variables))| {
            let sentence = rule.body[*literal].positive()?;
            let is_growing = sheet.relation(sentence.relation).scope > Scope::Game;
            let rows = store.rows[sentence.relation.index()].len();
            let rows = rows.max(if is_growing { LIKELY_ROWS } else { 1 });
            // The logarithm of the rows that are left, if each variable narrows them alike.
            let spread =
                (rows as u64).pow(2).ilog2() as usize * 64 * free(variables) / variables.len();
            Some((spread, place, sentence))
        });
        let Some((_, place, sentence)) = scans.min_by_key(|&(spread, ..)| spread) else {
            return Ok(steps);
        };
        let (literal, variables) = left.remove(place);
        steps.push(Step { literal, scan: Some(store.index(sentence, &is_bound)) });
        last = Some(variables);
    }
}
