//! The rules that are to be ground: those of the sheet that play needs, and what rewriting makes of
//! them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::store::Store;
use crate::pattern::Pattern;
use crate::rules::{Literal, Relation, RelationId, Rule, Scope, Sentence, Sheet};
use crate::terms::Spelling;

pub(super) struct Program {
    /// The sheet's relations, without their facts, and then the new ones.
    pub(super) relations: Vec<Relation>,
    /// Whether a relation's sentences get wires, because they hold in some states only. A sentence of
    /// any other relation is taken to hold once grounding has found it.
    pub(super) is_wired: Vec<bool>,
    /// The relations that only narrow the listing of sentences. A rule means the same without them.
    pub(super) guards: FxHashSet<RelationId>,
    /// The memory of the rules that have been added, and not taken again.
    pub(super) bytes: usize,
}

impl Program {
    pub(super) fn new(sheet: &Sheet) -> Self {
        let copy =
            |one: &Relation| Relation { rules: one.rules.clone(), ..Relation::new(one.symbol) };
        Self {
            relations: sheet.relations.iter().map(copy).collect(),
            is_wired: sheet.relations.iter().map(|one| one.scope > Scope::Game).collect(),
            guards: FxHashSet::default(),
            bytes: 0,
        }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = RelationId> + use<> {
        (0..self.relations.len() as u32).map(RelationId)
    }

    pub(super) fn rules(&self, relation: RelationId) -> &[Rule] {
        &self.relations[relation.index()].rules
    }

    pub(super) fn all_rules(&self) -> impl Iterator<Item = &Rule> + Clone {
        self.relations.iter().flat_map(|relation| &relation.rules)
    }

    pub(super) fn take_rules(&mut self, relation: RelationId) -> Vec<Rule> {
        let rules = std::mem::take(&mut self.relations[relation.index()].rules);
        self.bytes = self.bytes.saturating_sub(rules.iter().map(bytes_of_rule).sum());
        rules
    }

    pub(super) fn has_wire(&self, literal: &Literal) -> bool {
        literal.sentence().is_some_and(|sentence| self.is_wired[sentence.relation.index()])
    }

    /// Whether `roots` depend on each relation.
    pub(super) fn needed_by(&self, roots: impl IntoIterator<Item = RelationId>) -> Vec<bool> {
        let (mut is_needed, mut waiting) =
            (vec![false; self.relations.len()], Vec::from_iter(roots));
        while let Some(relation) = waiting.pop() {
            if !std::mem::replace(&mut is_needed[relation.index()], true) {
                let used = self.rules(relation).iter().flat_map(Rule::sentences);
                waiting.extend(used.map(|sentence| sentence.relation));
            }
        }
        is_needed
    }

    /// Drops the rules that `roots` do not depend on, and returns which relations they do.
    pub(super) fn keep_only(&mut self, roots: &[RelationId]) -> Vec<bool> {
        let is_needed = self.needed_by(roots.iter().copied());
        self.ids().filter(|id| !is_needed[id.index()]).for_each(|id| drop(self.take_rules(id)));
        is_needed
    }

    pub(super) fn add_relation(&mut self, store: &mut Store, is_wired: bool) -> RelationId {
        let symbol = store.terms.add_symbol(Spelling { name: "aux".into(), has_brackets: true });
        store.rows.push(Vec::new());
        self.relations.push(Relation::new(symbol));
        self.is_wired.push(is_wired);
        RelationId(self.relations.len() as u32 - 1)
    }

    /// Takes the guards out of the wired rules. With its head bound, a rule has no need of them.
    pub(super) fn drop_guards(&mut self) {
        let wired =
            self.relations.iter_mut().zip(&self.is_wired).filter(|(_, is_wired)| **is_wired);
        for rule in wired.flat_map(|(relation, _)| &mut relation.rules) {
            let is_guard = |one: &Sentence| self.guards.contains(&one.relation);
            let body = std::mem::take(&mut rule.body).into_iter();
            rule.body = body.filter(|literal| !literal.positive().is_some_and(is_guard)).collect();
        }
    }

    pub(super) fn sentence(
        &self,
        relation: RelationId,
        arguments: impl IntoIterator<Item = Pattern>,
    ) -> Sentence {
        let symbol = self.relations[relation.index()].symbol;
        Sentence { relation, pattern: Pattern::Compound(symbol, arguments.into_iter().collect()) }
    }

    /// Gives `body` a relation of its own, whose arguments are the variables `kept`, and returns the
    /// literal that stands for it.
    pub(super) fn define(
        &mut self,
        store: &mut Store,
        kept: impl IntoIterator<Item = u32>,
        body: &[Literal],
        is_wired: bool,
        line: u32,
    ) -> Literal {
        let relation = self.add_relation(store, is_wired);
        let head = self.sentence(relation, kept.into_iter().map(Pattern::Variable));
        self.add_rule(&head, body, line);
        Literal::Holds(head)
    }

    /// The variables are numbered anew, so that a piece of a long rule has few.
    pub(super) fn add_rule(&mut self, head: &Sentence, body: &[Literal], line: u32) {
        let mut numbers = FxHashMap::default();
        let mut renumber = |pattern: &Pattern| {
            pattern.renamed(&mut |variable| {
                let next = numbers.len() as u32;
                *numbers.entry(variable).or_insert(next)
            })
        };
        let head = Sentence { relation: head.relation, pattern: renumber(&head.pattern) };
        let body = body.iter().map(|literal| literal.map(&mut renumber)).collect();
        let rule = Rule { head, body, variables: numbers.len() as u32, line };
        self.bytes += bytes_of_rule(&rule);
        self.relations[rule.head.relation.index()].rules.push(rule);
    }
}

fn bytes_of_rule(rule: &Rule) -> usize {
    let patterns = rule.body.iter().flat_map(Literal::patterns).chain([&rule.head.pattern]);
    size_of::<Rule>() + patterns.map(Pattern::size).sum::<usize>() * size_of::<Literal>()
}
