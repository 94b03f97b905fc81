//! The order in which a join takes a rule's literals.

use super::join::Joiner;
use crate::Error;
use crate::rules::{Literal, Rule, variables};

#[derive(Debug)]
pub(super) enum JoinStep {
    /// A literal whose variables are all bound.
    Test { literal: usize },
    /// A literal that binds variables, its index, and its variables in that index's order.
    Scan { literal: usize, index: usize, variables: Vec<u32> },
    /// The head is bound from here on, so only one instance is needed, and none if the head is known.
    Head,
}

/// What has bound some variables before a join starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Given {
    Nothing,
    Literal(usize),
    /// The join is to find all the instances with one head.
    Head,
}

impl Joiner<'_> {
    /// Each test goes as early as it can. Among the other literals, the one that gives the fewest
    /// rows for each variable that it binds goes first.
    pub(super) fn plan(&mut self, rule: &Rule, given: Given) -> Result<Vec<JoinStep>, Error> {
        let mut is_bound = vec![false; rule.variables as usize];
        let mut remaining = Vec::from_iter(rule.body.iter().map(Literal::variables).enumerate());
        let (mut steps, mut head) = (Vec::new(), Some(variables([&rule.head.pattern])));
        let mut last = match given {
            Given::Nothing => None,
            Given::Literal(literal) => Some(remaining.remove(literal).1),
            Given::Head => head.take(),
        };
        loop {
            self.spend(remaining.len())?;
            last.iter().flatten().for_each(|&variable| is_bound[variable as usize] = true);
            let free = |variables: &[u32]| {
                variables.iter().filter(|&&one| !is_bound[one as usize]).count()
            };
            let tests = remaining.extract_if(.., |(_, variables)| free(variables) == 0);
            steps.extend(tests.map(|(literal, _)| JoinStep::Test { literal }));
            if remaining.is_empty() {
                return Ok(steps);
            }
            steps.extend(head.take_if(|head| free(head) == 0).map(|_| JoinStep::Head));

            let mut best: Option<(usize, usize, JoinStep)> = None;
            for (position, (literal, variables)) in remaining.iter().enumerate() {
                let Some(sentence) = rule.body[*literal].positive() else { continue };
                let (index, order) = self.store.index(sentence, &is_bound);
                let (rows, work) = self.store.fan_out(index);
                self.spend(work / 4)?;
                // `log2(rows + 1)` from a float's bits, which is the same on every system.
                let cost = ((rows + 1.0).to_bits() - 1_f32.to_bits()) as usize / free(variables);
                if best.as_ref().is_none_or(|&(least, ..)| cost < least) {
                    best = Some((
                        cost,
                        position,
                        JoinStep::Scan { literal: *literal, index, variables: order },
                    ));
                }
            }
            let (_, position, scan) = best.expect("a safe rule binds every variable");
            steps.push(scan);
            last = Some(remaining.remove(position).1);
        }
    }
}
