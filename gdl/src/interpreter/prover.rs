//! Top-down resolution with tabling: it answers a query, and keeps the answers to every subquery.
//!
//! A rule that needs a lower stratum pauses while a new frame answers that query in full, so
//! negation always reads a complete table. A rule that needs its own stratum becomes a consumer,
//! and is resumed for each new answer, so recursion terminates. Frames are on the heap, so deep
//! rules cannot overflow the stack.
//!
//! A negation inside a stratum cannot wait for the stratum to be complete. So it is proved in a new
//! frame with a new *context*, which shares none of that stratum's unfinished tables.

use std::ops::ControlFlow;

use super::facts::Facts;
use super::tables::{Consumer, END, RuleCall, SHARED, Tables};
use crate::budget::{StepCounter, bytes_of};
use crate::pattern::{Bindings, Pattern};
use crate::rules::{Literal, RelationId, Rule, Scope, Sheet};
use crate::terms::{Term, Terms};
use crate::{Budget, Error};

#[derive(Debug)]
pub(crate) struct Prover {
    pub(crate) terms: Terms,
    pub(super) facts: Facts,
    pub(crate) budget: Budget,
    /// The tables of each [`Scope`].
    known: [Tables; 3],
    /// Finished frames, kept to reuse their allocations.
    spare: Vec<Frame>,
    step_counter: StepCounter,
    /// The bytes of the sheet's own terms, doubled to allow for their vectors growing. They do not
    /// count against the budget.
    sheet_bytes: usize,
}

/// The work on one stratum.
#[derive(Debug, Default)]
struct Frame {
    agenda: Vec<Action>,
    /// The rule in progress, and the literal that it has reached.
    current: Option<(RuleCall, u32)>,
    bindings: Bindings,
    choices: Vec<ChoicePoint>,
    /// While the next frame proves a negation: its table, and the negations' mark when it began.
    negation: Option<(u32, usize)>,
}

#[derive(Debug)]
enum Action {
    /// Try this rule, and then the later rules of its relation.
    Try(RuleCall),
    Wake(Scope, u32),
}

/// A literal's answers that are left to try: those after the link `seen`, up to `last`.
#[derive(Debug)]
struct ChoicePoint {
    literal: u32,
    seen: u32,
    last: u32,
    mark: usize,
}

impl Prover {
    pub(crate) fn new(sheet: &Sheet) -> Self {
        let (terms, facts) = (sheet.terms.clone(), Facts::new(sheet));
        let (budget, known, spare, step_counter) = Default::default();
        Self {
            terms,
            facts,
            budget,
            known,
            spare,
            step_counter,
            sheet_bytes: 2 * sheet.terms.bytes(),
        }
    }

    /// Forgets what depends on `scope` or on anything narrower.
    pub(super) fn forget(&mut self, scope: Scope) {
        match scope {
            Scope::Game => (self.known, self.spare) = Default::default(),
            _ => self.known[scope as usize..].iter_mut().for_each(Tables::clear),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.terms.bytes().saturating_sub(self.sheet_bytes)
            + self.known.iter().map(Tables::bytes).sum::<usize>()
    }

    /// Every sentence that holds and answers the question.
    pub(crate) fn ask(
        &mut self,
        sheet: &Sheet,
        relation: RelationId,
        query: Term,
    ) -> Result<Vec<Term>, Error> {
        let mut frames = Vec::new();
        let (table, call) = self.open(sheet, relation, query, SHARED);
        frames.extend(call.map(|call| self.frame(call)));
        while let Some(frame) = frames.last_mut() {
            match self.work(sheet, frame) {
                Ok(Some(call)) => frames.push(self.frame(call)),
                Ok(None) => self.spare.extend(frames.pop()),
                Err(error) => {
                    // Otherwise incomplete tables would later be taken for complete ones.
                    self.forget(Scope::Game);
                    return Err(error);
                }
            }
        }
        let answers = self.known[sheet.relation(relation).scope as usize].answers(table);
        Ok(answers.filter(|&answer| self.terms.answers(query, answer)).collect())
    }

    fn frame(&mut self, call: RuleCall) -> Frame {
        let mut frame = self.spare.pop().unwrap_or_default();
        frame.agenda.push(Action::Try(call));
        frame
    }

    /// Finds or creates the query's table. A new table is filled with the matching facts, and is
    /// returned with the first rule to try.
    fn open(
        &mut self,
        sheet: &Sheet,
        relation: RelationId,
        query: Term,
        context: u32,
    ) -> (u32, Option<RuleCall>) {
        let known = &mut self.known[sheet.relation(relation).scope as usize];
        let (table, is_new) = known.open(query, context);
        if is_new {
            let candidates = self.facts.candidates(sheet, &self.terms, relation, &query);
            self.step_counter.add(candidates.len());
            for &fact in candidates.iter().filter(|&&fact| self.terms.answers(query, fact)) {
                match relation {
                    RelationId::TRUE | RelationId::DOES => known.append(table, fact),
                    _ => drop(known.answer(table, fact)),
                }
            }
        }
        let has_rules = is_new && !sheet.relation(relation).rules.is_empty();
        (table, has_rules.then_some(RuleCall { relation, rule: 0, table }))
    }

    /// Works until the frame is finished, or returns a call to a lower stratum that must finish
    /// first.
    fn work(&mut self, sheet: &Sheet, frame: &mut Frame) -> Result<Option<RuleCall>, Error> {
        loop {
            if self.step_counter.is_due(1) {
                self.budget.check(self.bytes() + bytes_of(&frame.agenda))?;
            }
            let Some((call, position)) = frame.current else {
                let Some(action) = frame.agenda.pop() else { return Ok(None) };
                self.begin(sheet, frame, action);
                continue;
            };
            let rule = rule_of(sheet, call);
            let holds = match rule.body.get(position as usize) {
                None => self.conclude(sheet, frame, call).map(|()| false)?,
                Some(Literal::Compare { terms, are_equal }) => {
                    let one = frame.bindings.build(&mut self.terms, &terms[0])?;
                    (one == frame.bindings.build(&mut self.terms, &terms[1])?) == *are_equal
                }
                Some(literal @ (Literal::Holds(sentence) | Literal::Not(sentence))) => {
                    let (is_wanted, id) = (literal.positive().is_some(), sentence.relation);
                    let relation = sheet.relation(id);
                    let is_recursive = relation.stratum == sheet.relation(call.relation).stratum;
                    let query = frame.bindings.build(&mut self.terms, &sentence.pattern)?;
                    if relation.rules.is_empty() && !self.terms.has_any(query) {
                        self.facts.holds(id, query) == is_wanted
                    } else if is_recursive && !is_wanted {
                        match self.negate(sheet, frame, call, (id, query)) {
                            ControlFlow::Break(first) => return Ok(Some(first)),
                            ControlFlow::Continue(holds) => holds,
                        }
                    } else {
                        let tables = &self.known[relation.scope as usize].tables;
                        let context =
                            if is_recursive { tables[call.table as usize].context } else { SHARED };
                        let (table, first) = self.open(sheet, id, query, context);
                        let known = &mut self.known[relation.scope as usize];
                        if is_recursive {
                            self.step_counter.add(frame.bindings.values().len());
                            frame
                                .agenda
                                .push(Action::Wake(relation.scope, suspend(known, frame, table)));
                            frame.agenda.extend(first.map(Action::Try));
                            false
                        } else if first.is_some() {
                            return Ok(first);
                        } else if is_wanted {
                            let (table, mark) =
                                (known.tables[table as usize], frame.bindings.mark());
                            let (seen, last) = (table.head, table.last);
                            frame.choices.push(ChoicePoint { literal: position, seen, last, mark });
                            false
                        } else {
                            !known.is_complete(table)
                        }
                    }
                }
            };
            let next = if holds { Some(position + 1) } else { self.backtrack(sheet, frame, rule) };
            frame.current = next.map(|position| (call, position));
        }
    }

    /// Whether the negation of `fact`, which is of the same stratum as `call`, holds. It breaks with
    /// a call that must finish first, and is then called again.
    fn negate(
        &mut self,
        sheet: &Sheet,
        frame: &mut Frame,
        call: RuleCall,
        (relation, fact): (RelationId, Term),
    ) -> ControlFlow<RuleCall, bool> {
        let known = &mut self.known[sheet.relation(relation).scope as usize];
        if let Some((table, mark)) = frame.negation.take() {
            known.negations.finish(fact, !known.is_complete(table));
            if known.tables[call.table as usize].context == SHARED {
                known.negations.check_since(mark);
            }
        }
        if let Some(holds) = known.negations.look_up_or_start(fact) {
            return ControlFlow::Continue(holds);
        }
        let (context, mark) = (SHARED + 1 + known.tables.len() as u32, known.negations.mark());
        let (table, first) = self.open(sheet, relation, fact, context);
        frame.negation = Some((table, mark));
        ControlFlow::Break(first.expect("the table is new, and a relation in a cycle has rules"))
    }

    fn begin(&mut self, sheet: &Sheet, frame: &mut Frame, action: Action) {
        match action {
            Action::Try(call) => {
                let (relation, rule) = (sheet.relation(call.relation), rule_of(sheet, call));
                let known = &self.known[relation.scope as usize];
                if known.is_complete(call.table) {
                    return;
                }
                if call.rule as usize + 1 < relation.rules.len() {
                    frame.agenda.push(Action::Try(RuleCall { rule: call.rule + 1, ..call }));
                }
                let query = known.tables[call.table as usize].query;
                frame.bindings.clear(rule.variables);
                let fits = frame.bindings.matches_term(&self.terms, &rule.head.pattern, query);
                frame.current = fits.then_some((call, 0));
            }
            Action::Wake(scope, consumer) => {
                let known = &mut self.known[scope as usize];
                let consumer = &mut known.consumers[consumer as usize];
                let Consumer { call, literal, values, seen, source, .. } = *consumer;
                let (rule, last) = (rule_of(sheet, call), known.tables[source as usize].last);
                (consumer.seen, consumer.is_woken) = (last, false);
                frame.bindings.restore(&known.values[values as usize..][..rule.variables as usize]);
                frame.choices.push(ChoicePoint { literal, seen, last, mark: 0 });
                frame.current = self.backtrack(sheet, frame, rule).map(|position| (call, position));
            }
        }
    }

    /// Backtracks to the newest choice point that has another answer, and returns the literal after
    /// it.
    fn backtrack(&mut self, sheet: &Sheet, frame: &mut Frame, rule: &Rule) -> Option<u32> {
        while let Some(choice) = frame.choices.last_mut() {
            let sentence = rule.body[choice.literal as usize].positive()?;
            let links = &self.known[sheet.relation(sentence.relation).scope as usize].links;
            while choice.seen != choice.last {
                self.step_counter.add(1);
                choice.seen = links[choice.seen as usize].1;
                frame.bindings.undo(choice.mark);
                if frame.bindings.matches_term(
                    &self.terms,
                    &sentence.pattern,
                    links[choice.seen as usize].0,
                ) {
                    return Some(choice.literal + 1);
                }
            }
            frame.choices.pop();
        }
        None
    }

    /// Records the head of a rule whose body holds.
    fn conclude(&mut self, sheet: &Sheet, frame: &mut Frame, call: RuleCall) -> Result<(), Error> {
        let answer = frame.bindings.build(&mut self.terms, &rule_of(sheet, call).head.pattern)?;
        let scope = sheet.relation(call.relation).scope;
        let known = &mut self.known[scope as usize];
        let mut next = known.tables[call.table as usize].consumer;
        if known.answer(call.table, answer) {
            while next != END {
                self.step_counter.add(1);
                let consumer = &mut known.consumers[next as usize];
                if !std::mem::replace(&mut consumer.is_woken, true) {
                    frame.agenda.push(Action::Wake(scope, next));
                }
                next = consumer.older;
            }
        }
        // Another instance could only give the same answer.
        if known.is_complete(call.table)
            || matches!(rule_of(sheet, call).head.pattern, Pattern::Ground(_))
        {
            frame.choices.clear();
        }
        Ok(())
    }
}

fn rule_of(sheet: &Sheet, call: RuleCall) -> &Rule {
    &sheet.relation(call.relation).rules[call.rule as usize]
}

/// Suspends the frame's rule as a consumer of the table `source`.
fn suspend(known: &mut Tables, frame: &Frame, source: u32) -> u32 {
    let (call, literal) = frame.current.expect("a rule is in progress");
    let (table, values) = (&mut known.tables[source as usize], known.values.len() as u32);
    let (seen, older) = (table.head, table.consumer);
    table.consumer = known.consumers.len() as u32;
    known.values.extend(frame.bindings.values());
    known.consumers.push(Consumer { call, literal, values, seen, source, is_woken: true, older });
    table.consumer
}
