//! Turns checked statements into facts, and rules without `or`.

use std::collections::BTreeSet;

use super::syntax::{Literal, Rule, Sentence, Statement, bound_by, variables};
use super::vocabulary::Vocabulary;
use crate::pattern::Pattern;
use crate::{Fault, RulesError};

/// A rule whose `or`s have at most this many combinations becomes one rule for each.
const MAX_COMBINATIONS: usize = 16;

/// The limit on the symbols in all rules together. It is more than the longest sheet holds.
const MAX_SYMBOLS: usize = 1 << 24;

/// A sheet may expand to `SPARE_SYMBOLS + MAX_COMBINATIONS * its own symbols`.
const SPARE_SYMBOLS: usize = 1 << 19;

type Clause = Vec<Literal>;

pub(super) struct Lowering<'a, 'b> {
    vocabulary: &'b mut Vocabulary<'a>,
    symbols: usize,
    limit: usize,
    line: u32,
    variables: u32,
}

impl<'a, 'b> Lowering<'a, 'b> {
    pub(super) fn new(vocabulary: &'b mut Vocabulary<'a>) -> Self {
        Self { vocabulary, symbols: 0, limit: SPARE_SYMBOLS, line: 0, variables: 0 }
    }

    pub(super) fn add(&mut self, statement: Statement<'_>) -> Result<(), RulesError> {
        let Statement { line, head, mut clauses, variables } = statement;
        (self.line, self.variables) = (line, variables.len() as u32);
        if let (&Pattern::Ground(fact), []) = (&head.pattern, &clauses[..]) {
            self.vocabulary.relations[head.relation.index()].facts.push(fact);
            return Ok(());
        }
        let patterns = clauses.iter().flatten().flat_map(Literal::patterns).chain([&head.pattern]);
        self.limit = MAX_SYMBOLS
            .min(self.limit + MAX_COMBINATIONS * patterns.map(Pattern::size).sum::<usize>());
        if combinations(&clauses) > MAX_COMBINATIONS {
            clauses = self.chain(&head, clauses)?;
        }
        self.multiply_out(&head, &clauses)
    }

    /// Gives each `or` an auxiliary relation that extends the previous one, so twenty two-way `or`s
    /// make forty rules and not 2^20. Returns the clauses that are left.
    fn chain(&mut self, head: &Sentence, clauses: Vec<Clause>) -> Result<Vec<Clause>, RulesError> {
        let used_by = |clause: &Clause| variables(clause.iter().flat_map(Literal::patterns));
        let mut users = vec![0; self.variables as usize];
        let uses = clauses.iter().flat_map(used_by).chain(variables([&head.pattern]));
        uses.for_each(|variable| users[variable as usize] += 1);

        let is_plain = |clause: &Clause| matches!(clause[..], [Literal::Holds(_)]);
        let (mut link, mut rest): (Vec<_>, Vec<_>) = clauses.into_iter().partition(is_plain);
        let mut bound = BTreeSet::from_iter(link.iter().flat_map(used_by));
        // Clauses that bind variables go before those that only test them.
        rest.sort_by_key(|clause| clause.iter().any(|literal| literal.positive().is_none()));
        let mut left = Vec::new();
        for clause in rest {
            let binds = bound_by(&clause, |_| true);
            let is_settled = |variable: &u32| {
                bound.contains(variable)
                    || binds.binary_search(variable).is_ok()
                    || users[*variable as usize] == 1
            };
            if clause.len() == 1 || !used_by(&clause).iter().all(is_settled) {
                left.push(clause);
                continue;
            }
            bound.extend(binds);
            let relation = self.vocabulary.add_relation("or", true);
            // The relation takes the head's stratum, so that `order` still sees recursion through
            // it.
            let relations = &mut self.vocabulary.relations;
            relations[relation.index()].stratum = relations[head.relation.index()].stratum;
            let symbol = relations[relation.index()].symbol;
            let arguments = bound.iter().copied().map(Pattern::Variable).collect();
            let sentence = Sentence { relation, pattern: Pattern::Compound(symbol, arguments) };
            link.push(clause);
            self.multiply_out(&sentence, &link)?;
            link = vec![vec![Literal::Holds(sentence)]];
        }
        link.extend(left);
        Ok(link)
    }

    fn multiply_out(&mut self, head: &Sentence, clauses: &[Clause]) -> Result<(), RulesError> {
        for combination in 0..combinations(clauses) {
            let mut rest = combination;
            let body = Vec::from_iter(clauses.iter().map(|clause| {
                let chosen = rest % clause.len();
                rest /= clause.len();
                clause[chosen].clone()
            }));
            let patterns = body.iter().flat_map(Literal::patterns).chain([&head.pattern]);
            self.symbols += patterns.map(Pattern::size).sum::<usize>();
            if self.symbols > self.limit {
                let message =
                    format!("the rule's `or`s expand past the limit of {} symbols", self.limit);
                return Err(Fault::Limit.at(self.line, message));
            }
            let rule = Rule {
                head: head.clone(),
                body: self.order(head, body),
                variables: self.variables,
                line: self.line,
            };
            self.vocabulary.relations[head.relation.index()].rules.push(rule);
        }
        Ok(())
    }

    /// Keeps the author's order, but moves each test up to where its variables are bound. A
    /// recursive literal with a variable inside a function goes last, since it could otherwise make
    /// ever deeper queries.
    fn order(&self, head: &Sentence, mut body: Vec<Literal>) -> Box<[Literal]> {
        let stratum = |one: &Sentence| self.vocabulary.relations[one.relation.index()].stratum;
        let is_recursive = |one: &Sentence| stratum(one) == stratum(head);
        let wraps = |one: &Sentence| is_recursive(one) && one.pattern.has_open_function();
        body.sort_by_key(|literal| literal.positive().is_some_and(wraps));
        let mut bound_at = rustc_hash::FxHashMap::default();
        for (position, literal) in
            body.iter().enumerate().filter(|(_, one)| one.positive().is_some())
        {
            for variable in literal.variables() {
                bound_at.entry(variable).or_insert(position + 1);
            }
        }
        let mut body = Vec::from_iter(body.into_iter().zip(1..));
        body.sort_by_cached_key(|(literal, position)| {
            let ready = literal.variables().iter().map(|variable| bound_at[variable]).max();
            match literal.positive() {
                Some(sentence) if ready == Some(*position) || is_recursive(sentence) => {
                    (*position, false)
                }
                _ => (ready.unwrap_or(0), true),
            }
        });
        body.into_iter().map(|(literal, _)| literal).collect()
    }
}

fn combinations(clauses: &[Clause]) -> usize {
    clauses.iter().fold(1, |combinations, clause| combinations.saturating_mul(clause.len()))
}
