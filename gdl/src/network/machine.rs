//! The network as a state machine: one state at a time for queries, and the lanes for playouts.

use super::{Bits, Gates, Network, Role};
use crate::kif::excerpt;
use crate::lanes::{LANES, Lanes};
use crate::machine::check_joint_move;
use crate::terms::Term;
use crate::{Budget, Error, Isa, Job, Move, Outcome, Rules, State, StateMachine};

/// A [`Network`] with the memory to run it. A state is a bit for each fact.
#[derive(Debug)]
pub struct NetworkMachine {
    network: Network,
    isa: Isa,
    slots: Vec<bool>,
    /// The state that the legal program last ran on, and whether the goal program has run since.
    loaded: Vec<u32>,
    is_loaded: bool,
    is_scored: bool,
    /// Made for the first playout.
    lanes: Option<Box<Lanes>>,
    seed: u64,
    budget: Budget,
}

impl NetworkMachine {
    pub(super) fn new(network: Network, isa: Isa) -> Self {
        let mut slots = vec![false; network.0.slots];
        slots[0] = true;
        let (loaded, is_loaded, is_scored, lanes, seed, budget) = Default::default();
        Self { network, isa, slots, loaded, is_loaded, is_scored, lanes, seed, budget }
    }

    /// The instructions that its playouts use.
    pub fn isa(&self) -> Isa {
        self.isa
    }

    fn load(&mut self, state: &State) -> Result<(), Error> {
        if self.is_loaded && self.loaded == *state.0 {
            return Ok(());
        }
        let gates = &*self.network.0;
        gates.check(state)?;
        let facts = &mut self.slots[1..=gates.facts.len()];
        facts.fill(false);
        true_facts(state).for_each(|fact| facts[fact] = true);
        self.is_loaded = false;
        gates.legal_program.run_within(&mut self.slots, &self.budget)?;
        self.loaded.clear();
        self.loaded.extend(&state.0);
        (self.is_loaded, self.is_scored) = (true, false);
        Ok(())
    }
}

impl Gates {
    fn role(&self, role: usize) -> Result<&Role, Error> {
        self.rules.0.role(role).map(|_| &self.roles[role])
    }

    fn state(&self, facts: impl IntoIterator<Item = usize>) -> State {
        let mut words = vec![0; self.facts.len().div_ceil(32)];
        facts.into_iter().for_each(|fact| words[fact / 32] |= 1 << (fact % 32));
        State(words.into())
    }

    fn check(&self, State(words): &State) -> Result<(), Error> {
        let spare =
            words.get(self.facts.len() / 32).map_or(0, |last| last >> (self.facts.len() % 32));
        match words.len() == self.facts.len().div_ceil(32) && spare == 0 {
            true => Ok(()),
            false => Err(Error::Foreign("another machine's state".into())),
        }
    }
}

pub(crate) fn true_facts(State(words): &State) -> impl Iterator<Item = usize> {
    let ones = |(index, &word): (usize, &u32)| {
        crate::lanes::ones(word.into()).map(move |bit| 32 * index + bit)
    };
    words.iter().enumerate().flat_map(ones)
}

impl StateMachine for NetworkMachine {
    fn rules(&self) -> &Rules {
        &self.network.0.rules
    }

    fn name(&self) -> &'static str {
        "network"
    }

    fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    fn initial_state(&mut self) -> Result<State, Error> {
        Ok(self.network.0.state(self.network.0.initial.iter().copied()))
    }

    fn is_terminal(&mut self, state: &State) -> Result<bool, Error> {
        self.load(state)?;
        Ok(bool::read(&self.slots, self.network.0.terminal))
    }

    fn legal_moves(&mut self, state: &State, role: usize) -> Result<Vec<Move>, Error> {
        self.load(state)?;
        let role = self.network.0.role(role)?;
        let moves = role.legal.iter().zip(role.first_move as u32..);
        Ok(moves
            .filter(|&(&wire, _)| bool::read(&self.slots, wire))
            .map(|(_, slot)| Move(slot))
            .collect())
    }

    fn next_state(&mut self, state: &State, moves: &[Move]) -> Result<State, Error> {
        self.load(state)?;
        let gates = &*self.network.0;
        check_joint_move(&gates.rules, moves)?;
        for (role, played) in gates.roles.iter().zip(moves) {
            let own = &mut self.slots[role.first_move..][..role.moves.len()];
            own.fill(false);
            let made = own.get_mut((played.0 as usize).wrapping_sub(role.first_move));
            *made.ok_or_else(|| Error::Foreign("another role's or machine's move".into()))? = true;
        }
        gates.next_program.run_within(&mut self.slots, &self.budget)?;
        let word = |wires: &[_]| {
            wires
                .iter()
                .rev()
                .fold(0, |word, &wire| word << 1 | u32::from(bool::read(&self.slots, wire)))
        };
        Ok(State(gates.next.chunks(32).map(word).collect()))
    }

    fn goal_values(&mut self, state: &State, role: usize) -> Result<Vec<u8>, Error> {
        self.load(state)?;
        if !self.is_scored {
            self.network.0.goal_program.run_within(&mut self.slots, &self.budget)?;
            self.is_scored = true;
        }
        let goals = self.network.0.role(role)?.goals.iter();
        Ok(goals
            .filter(|&&(_, wire)| bool::read(&self.slots, wire))
            .map(|&(value, _)| value)
            .collect())
    }

    fn spell(&self, played: Move) -> String {
        let (gates, slot) = (&*self.network.0, played.0 as usize);
        let role = gates.roles.iter().rfind(|role| role.first_move <= slot);
        let term = role.and_then(|role| role.moves.get(slot - role.first_move));
        term.map(|&term| gates.terms.spell(term)).unwrap_or_default()
    }

    fn facts(&self, state: &State) -> Vec<String> {
        let gates = &*self.network.0;
        let terms = true_facts(state).filter_map(|fact| gates.facts.get(fact));
        let mut facts = Vec::from_iter(terms.map(|&term| gates.terms.spell(term)));
        facts.sort_unstable();
        facts
    }

    fn state_of(&mut self, facts: &[String]) -> Result<State, Error> {
        let gates = &*self.network.0;
        let mut find = |symbol, arguments: &[Term]| gates.terms.find(symbol, arguments);
        let numbers = facts.iter().map(|fact| {
            let number = gates.fact_numbers.get(&gates.rules.0.read_term(fact, &mut find)?);
            number.copied().ok_or_else(|| Error::Foreign(format!("the fact {:?}", excerpt(fact))))
        });
        Ok(gates.state(numbers.collect::<Result<Vec<_>, _>>()?))
    }

    fn lanes(&self) -> u32 {
        LANES
    }

    fn reset_playouts(&mut self, seed: u64) {
        self.seed = seed;
        self.lanes.iter_mut().for_each(|lanes| lanes.reset(seed));
    }

    fn vacancies(&self) -> u32 {
        self.lanes.as_ref().map_or(LANES, |lanes| lanes.vacancies())
    }

    fn submit(&mut self, job: Job) -> Result<(), Error> {
        let gates = &*self.network.0;
        gates.check(&job.state)?;
        self.lanes.get_or_insert_with(|| Box::new(Lanes::new(gates, self.seed))).submit(job);
        Ok(())
    }

    fn advance(&mut self, outcomes: &mut Vec<Outcome>) -> Result<bool, Error> {
        let Some(lanes) = &mut self.lanes else { return Ok(false) };
        let advanced = self.isa.advance(lanes, &self.network.0, &self.budget, outcomes);
        advanced.inspect_err(|_| lanes.reset(self.seed))?;
        Ok(lanes.has_jobs())
    }
}
