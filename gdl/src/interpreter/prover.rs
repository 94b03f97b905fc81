//! Answers a question from the top down, and remembers the answer to every question on the way.
//!
//! A rule that needs a lower stratum pauses while a new frame answers that in full, so negation
//! always reads a finished table. One that needs its own stratum becomes a waiter, and is woken for
//! each new answer, so recursion ends. Frames are on the heap, however deep the rules go.

use super::facts::Facts;
use super::tables::{END, Tables, Task, Waiter};
use crate::budget::{Pace, bytes_of};
use crate::pattern::Bindings;
use crate::rules::{Literal, RelationId, Rule, Scope, Sheet};
use crate::terms::{Term, Terms};
use crate::{Budget, Error};

#[derive(Debug)]
pub(super) struct Prover {
    pub(super) terms: Terms,
    pub(super) facts: Facts,
    pub(super) budget: Budget,
    /// For each scope.
    known: [Tables; 3],
    /// Finished frames, for their allocations.
    spare: Vec<Frame>,
    pace: Pace,
    /// What the sheet's own terms take, once their vectors have doubled. The budget leaves it out.
    sheet_bytes: usize,
}

/// The work on one stratum.
#[derive(Debug, Default)]
struct Frame {
    agenda: Vec<Step>,
    /// The rule in progress, and the literal that it has reached.
    current: Option<(Task, u32)>,
    bindings: Bindings,
    choices: Vec<Choice>,
}

#[derive(Debug)]
enum Step {
    /// This rule, and then those after it.
    Try(Task),
    Wake(Scope, u32),
}

/// A literal's answers that are left to try: those after the link `seen`, up to `last`.
#[derive(Debug)]
struct Choice {
    literal: u32,
    seen: u32,
    last: u32,
    mark: usize,
}

impl Prover {
    pub(super) fn new(sheet: &Sheet) -> Self {
        let (terms, facts) = (sheet.terms.clone(), Facts::new(sheet));
        let (budget, known, spare, pace) = Default::default();
        Self { terms, facts, budget, known, spare, pace, sheet_bytes: 2 * sheet.terms.bytes() }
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
    pub(super) fn ask(
        &mut self,
        sheet: &Sheet,
        relation: RelationId,
        question: Term,
    ) -> Result<Vec<Term>, Error> {
        let mut frames = Vec::new();
        let (table, task) = self.open(sheet, relation, question);
        frames.extend(task.map(|task| self.frame(task)));
        while let Some(frame) = frames.last_mut() {
            match self.work(sheet, frame) {
                Ok(Some(task)) => frames.push(self.frame(task)),
                Ok(None) => self.spare.extend(frames.pop()),
                Err(error) => {
                    // Half-filled tables would pass for finished ones.
                    self.forget(Scope::Game);
                    return Err(error);
                }
            }
        }
        let answers = self.known[sheet.relation(relation).scope as usize].answers(table);
        Ok(answers.filter(|&answer| self.terms.answers(question, answer)).collect())
    }

    fn frame(&mut self, task: Task) -> Frame {
        let mut frame = self.spare.pop().unwrap_or_default();
        frame.agenda.push(Step::Try(task));
        frame
    }

    /// The question's table. A new one gets its facts at once, and comes with its first rule.
    fn open(&mut self, sheet: &Sheet, relation: RelationId, question: Term) -> (u32, Option<Task>) {
        let known = &mut self.known[sheet.relation(relation).scope as usize];
        let (table, is_new) = known.open(question);
        if is_new {
            let candidates = self.facts.candidates(sheet, &self.terms, relation, &question);
            self.pace.add(candidates.len());
            for &fact in candidates.iter().filter(|&&fact| self.terms.answers(question, fact)) {
                match relation {
                    RelationId::TRUE | RelationId::DOES => known.append(table, fact),
                    _ => drop(known.answer(table, fact)),
                }
            }
        }
        let has_rules = is_new && !sheet.relation(relation).rules.is_empty();
        (table, has_rules.then_some(Task { relation, rule: 0, table }))
    }

    /// Until the frame is finished, or needs the returned task of a lower stratum to be.
    fn work(&mut self, sheet: &Sheet, frame: &mut Frame) -> Result<Option<Task>, Error> {
        loop {
            if self.pace.is_due(1) {
                self.budget.check(self.bytes() + bytes_of(&frame.agenda))?;
            }
            let Some((task, place)) = frame.current else {
                let Some(step) = frame.agenda.pop() else { return Ok(None) };
                self.begin(sheet, frame, step);
                continue;
            };
            let rule = rule_of(sheet, task);
            let holds = match rule.body.get(place as usize) {
                None => self.conclude(sheet, frame, task).map(|()| false)?,
                Some(Literal::Compare { terms, are_equal }) => {
                    let one = frame.bindings.build(&mut self.terms, &terms[0])?;
                    (one == frame.bindings.build(&mut self.terms, &terms[1])?) == *are_equal
                }
                Some(literal @ (Literal::Holds(sentence) | Literal::Not(sentence))) => {
                    let (is_wanted, id) = (literal.positive().is_some(), sentence.relation);
                    let relation = sheet.relation(id);
                    let question = frame.bindings.build(&mut self.terms, &sentence.pattern)?;
                    if relation.rules.is_empty() && !self.terms.has_any(question) {
                        self.facts.holds(id, question) == is_wanted
                    } else {
                        let (table, first) = self.open(sheet, id, question);
                        let known = &mut self.known[relation.scope as usize];
                        if relation.stratum == sheet.relation(task.relation).stratum {
                            self.pace.add(frame.bindings.values().len());
                            frame
                                .agenda
                                .push(Step::Wake(relation.scope, wait(known, frame, table)));
                            frame.agenda.extend(first.map(Step::Try));
                            false
                        } else if first.is_some() {
                            return Ok(first);
                        } else if is_wanted {
                            let (table, mark) =
                                (known.tables[table as usize], frame.bindings.mark());
                            let (seen, last) = (table.head, table.last);
                            frame.choices.push(Choice { literal: place, seen, last, mark });
                            false
                        } else {
                            !known.is_settled(table)
                        }
                    }
                }
            };
            let next = if holds { Some(place + 1) } else { self.choose(sheet, frame, rule) };
            frame.current = next.map(|place| (task, place));
        }
    }

    fn begin(&mut self, sheet: &Sheet, frame: &mut Frame, step: Step) {
        match step {
            Step::Try(task) => {
                let (relation, rule) = (sheet.relation(task.relation), rule_of(sheet, task));
                let known = &self.known[relation.scope as usize];
                if known.is_settled(task.table) {
                    return;
                }
                if task.rule as usize + 1 < relation.rules.len() {
                    frame.agenda.push(Step::Try(Task { rule: task.rule + 1, ..task }));
                }
                let question = known.tables[task.table as usize].question;
                frame.bindings.clear(rule.variables);
                let fits = frame.bindings.fit(&self.terms, &rule.head.pattern, question);
                frame.current = fits.then_some((task, 0));
            }
            Step::Wake(scope, waiter) => {
                let known = &mut self.known[scope as usize];
                let waiter = &mut known.waiters[waiter as usize];
                let Waiter { task, literal, values, seen, source, .. } = *waiter;
                let (rule, last) = (rule_of(sheet, task), known.tables[source as usize].last);
                (waiter.seen, waiter.is_woken) = (last, false);
                frame.bindings.restore(&known.values[values as usize..][..rule.variables as usize]);
                frame.choices.push(Choice { literal, seen, last, mark: 0 });
                frame.current = self.choose(sheet, frame, rule).map(|place| (task, place));
            }
        }
    }

    /// Takes the next answer of the latest literal that has one, and returns the literal after it.
    fn choose(&mut self, sheet: &Sheet, frame: &mut Frame, rule: &Rule) -> Option<u32> {
        while let Some(choice) = frame.choices.last_mut() {
            let sentence = rule.body[choice.literal as usize].positive()?;
            let links = &self.known[sheet.relation(sentence.relation).scope as usize].links;
            while choice.seen != choice.last {
                self.pace.add(1);
                choice.seen = links[choice.seen as usize].1;
                frame.bindings.undo(choice.mark);
                if frame.bindings.fit(&self.terms, &sentence.pattern, links[choice.seen as usize].0)
                {
                    return Some(choice.literal + 1);
                }
            }
            frame.choices.pop();
        }
        None
    }

    /// Records the head of a rule whose body holds.
    fn conclude(&mut self, sheet: &Sheet, frame: &mut Frame, task: Task) -> Result<(), Error> {
        let answer = frame.bindings.build(&mut self.terms, &rule_of(sheet, task).head.pattern)?;
        let scope = sheet.relation(task.relation).scope;
        let known = &mut self.known[scope as usize];
        let mut next = known.tables[task.table as usize].waiter;
        if known.answer(task.table, answer) {
            while next != END {
                self.pace.add(1);
                let waiter = &mut known.waiters[next as usize];
                if !std::mem::replace(&mut waiter.is_woken, true) {
                    frame.agenda.push(Step::Wake(scope, next));
                }
                next = waiter.older;
            }
        }
        if known.is_settled(task.table) {
            frame.choices.clear();
        }
        Ok(())
    }
}

fn rule_of(sheet: &Sheet, task: Task) -> &Rule {
    &sheet.relation(task.relation).rules[task.rule as usize]
}

/// Makes the frame's rule a waiter on the table `source`.
fn wait(known: &mut Tables, frame: &Frame, source: u32) -> u32 {
    let (task, literal) = frame.current.expect("a rule is in progress");
    let (table, values) = (&mut known.tables[source as usize], known.values.len() as u32);
    let (seen, older) = (table.head, table.waiter);
    table.waiter = known.waiters.len() as u32;
    known.values.extend(frame.bindings.values());
    known.waiters.push(Waiter { task, literal, values, seen, source, is_woken: true, older });
    table.waiter
}
