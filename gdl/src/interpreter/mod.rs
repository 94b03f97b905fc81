//! The reasoner that needs no preparation, and the network's oracle.

mod facts;
mod negations;
mod playouts;
mod prover;
mod tables;

use rustc_hash::FxHashMap;

use crate::machine::check_joint_move;
use crate::rules::{RelationId, Scope};
use crate::terms::Term;
use crate::{Budget, Error, Job, Move, Outcome, Rules, State, StateMachine};
pub(crate) use facts::FactIndex;
use playouts::Playouts;
pub(crate) use prover::Prover;

/// How many facts and moves that only playouts have seen may build up before they are dropped. Most
/// games never reach it.
const MAX_UNEXPORTED: usize = 1 << 12;

/// Plays any valid rule sheet, by proving what it is asked.
#[derive(Debug)]
pub struct Interpreter {
    rules: Rules,
    prover: Prover,
    /// The facts and moves that callers may hold, by their numbers. Any other term may be collected
    /// as garbage.
    pinned: Vec<Term>,
    numbers: FxHashMap<Term, u32>,
    /// Numbers below this may have reached a caller. The rest have been seen only by playouts.
    exported: usize,
    is_playing_out: bool,
    /// The state that the prover's tables are for.
    loaded: Option<State>,
    playouts: Playouts,
}

impl Interpreter {
    /// An interpreter with the default [`Budget`].
    pub fn new(rules: &Rules) -> Self {
        let (pinned, numbers, loaded, playouts) = Default::default();
        Self {
            rules: rules.clone(),
            prover: Prover::new(&rules.0),
            pinned,
            numbers,
            exported: 0,
            is_playing_out: false,
            loaded,
            playouts,
        }
    }

    fn pin(&mut self, term: Term) -> u32 {
        let number = *self.numbers.entry(term).or_insert_with(|| {
            self.pinned.push(term);
            self.pinned.len() as u32 - 1
        });
        if !self.is_playing_out {
            self.exported = self.exported.max(number as usize + 1);
        }
        number
    }

    /// Unpins the terms that only finished playouts have used, so that they can be collected.
    fn unpin_unexported(&mut self) {
        if self.pinned.len() > self.exported + MAX_UNEXPORTED {
            self.pinned.drain(self.exported..).for_each(|term| _ = self.numbers.remove(&term));
            self.loaded = None;
        }
    }

    fn pinned(&self, number: u32) -> Result<Term, Error> {
        let term = self.pinned.get(number as usize).copied();
        term.ok_or_else(|| Error::Foreign("another machine's state or move".into()))
    }

    fn state(&mut self, facts: Vec<Term>) -> State {
        let mut numbers = Vec::from_iter(facts.into_iter().map(|fact| self.pin(fact)));
        numbers.sort_unstable();
        numbers.dedup();
        State(numbers.into())
    }

    /// The last argument of every sentence of `relation` that holds, for `role` if the relation
    /// takes one. If memory runs out, it collects garbage and tries once more.
    fn ask(
        &mut self,
        state: &State,
        moves: &[Move],
        relation: RelationId,
        role: Option<usize>,
    ) -> Result<Vec<Term>, Error> {
        match self.try_to_ask(state, moves, relation, role) {
            Err(Error::Memory(_)) => {
                self.collect_garbage()?;
                self.try_to_ask(state, moves, relation, role)
            }
            answer => answer,
        }
    }

    fn try_to_ask(
        &mut self,
        state: &State,
        moves: &[Move],
        relation: RelationId,
        role: Option<usize>,
    ) -> Result<Vec<Term>, Error> {
        self.load(state, moves)?;
        let sheet = &*self.rules.0;
        let arguments = match role {
            Some(role) => &[sheet.role(role)?, Term::ANY][..],
            None if relation == RelationId::TERMINAL => &[],
            None => &[Term::ANY],
        };
        let query = self.prover.terms.add(sheet.relation(relation).symbol, arguments)?;
        let answers = self.prover.ask(sheet, relation, query)?;
        let last = |answer| self.prover.terms.arguments(answer).last().copied().unwrap_or(answer);
        Ok(answers.into_iter().map(last).collect())
    }

    fn load(&mut self, state: &State, moves: &[Move]) -> Result<(), Error> {
        let symbol = |relation| self.rules.0.relation(relation).symbol;
        if self.loaded.as_ref() != Some(state) {
            self.loaded = None;
            self.prover.forget(Scope::State);
            self.prover.facts.state.clear();
            for &fact in &state.0 {
                let fact = self.pinned(fact)?;
                let sentence = self.prover.terms.add(symbol(RelationId::TRUE), &[fact])?;
                self.prover.facts.state.push(sentence);
            }
            self.prover.facts.state.sort_unstable();
            self.loaded = Some(state.clone());
        }
        if !moves.is_empty() {
            self.prover.forget(Scope::Move);
            self.prover.facts.moves.clear();
            for (&role, played) in self.rules.0.roles.iter().zip(moves) {
                let arguments = [role, self.pinned(played.0)?];
                let sentence = self.prover.terms.add(symbol(RelationId::DOES), &arguments)?;
                self.prover.facts.moves.push(sentence);
            }
            self.prover.facts.moves.sort_unstable();
        }
        Ok(())
    }

    fn collect_garbage(&mut self) -> Result<(), Error> {
        self.loaded = None;
        self.prover.forget(Scope::Game);
        self.prover.terms = self.prover.terms.shrunk_to(&self.rules.0.terms, &mut self.pinned)?;
        self.numbers = self.pinned.iter().copied().zip(0..).collect();
        self.prover.budget.check(self.prover.bytes())
    }
}

impl StateMachine for Interpreter {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn name(&self) -> &'static str {
        "interpreter"
    }

    fn set_budget(&mut self, budget: Budget) {
        self.prover.budget = budget;
    }

    fn initial_state(&mut self) -> Result<State, Error> {
        let facts = self.ask(&State::default(), &[], RelationId::INIT, None)?;
        Ok(self.state(facts))
    }

    fn is_terminal(&mut self, state: &State) -> Result<bool, Error> {
        Ok(!self.ask(state, &[], RelationId::TERMINAL, None)?.is_empty())
    }

    fn legal_moves(&mut self, state: &State, role: usize) -> Result<Vec<Move>, Error> {
        let moves = self.ask(state, &[], RelationId::LEGAL, Some(role))?;
        let mut moves = Vec::from_iter(moves.into_iter().map(|one| Move(self.pin(one))));
        // The order of answers depends on what happens to be remembered.
        moves.sort_unstable();
        Ok(moves)
    }

    fn next_state(&mut self, state: &State, moves: &[Move]) -> Result<State, Error> {
        check_joint_move(&self.rules, moves)?;
        let facts = self.ask(state, moves, RelationId::NEXT, None)?;
        Ok(self.state(facts))
    }

    fn goal_values(&mut self, state: &State, role: usize) -> Result<Vec<u8>, Error> {
        let values = self.ask(state, &[], RelationId::GOAL, Some(role))?;
        let mut values =
            Vec::from_iter(values.iter().flat_map(|&one| self.prover.terms.goal_value(one)));
        values.sort_unstable();
        values.dedup();
        Ok(values)
    }

    fn spell(&self, played: Move) -> String {
        self.pinned(played.0).map(|term| self.prover.terms.spell(term)).unwrap_or_default()
    }

    fn facts(&self, state: &State) -> Vec<String> {
        let mut facts = Vec::from_iter(state.0.iter().map(|&fact| self.spell(Move(fact))));
        facts.sort_unstable();
        facts
    }

    fn state_of(&mut self, facts: &[String]) -> Result<State, Error> {
        let mut add = |symbol, arguments: &[Term]| self.prover.terms.add(symbol, arguments).ok();
        let facts = facts.iter().map(|fact| self.rules.0.read_term(fact, &mut add));
        let facts = facts.collect::<Result<_, _>>()?;
        Ok(self.state(facts))
    }

    fn lanes(&self) -> u32 {
        1
    }

    fn reset_playouts(&mut self, seed: u64) {
        self.playouts = Playouts::new(seed);
    }

    fn vacancies(&self) -> u32 {
        self.playouts.is_idle().into()
    }

    fn submit(&mut self, job: Job) -> Result<(), Error> {
        self.playouts.submit(job, self.rules.roles().len());
        Ok(())
    }

    fn advance(&mut self, outcomes: &mut Vec<Outcome>) -> Result<bool, Error> {
        let mut playouts = std::mem::take(&mut self.playouts);
        self.is_playing_out = true;
        let advanced = playouts.advance(self, outcomes);
        self.is_playing_out = false;
        if std::mem::take(&mut playouts.has_new_line) {
            self.exported = self.pinned.len();
        } else if playouts.is_between_games() {
            self.unpin_unexported();
        }
        self.playouts = playouts;
        advanced.map(|()| !self.playouts.is_idle())
    }
}
