//! The `gdl` crate's reasoners, as the search sees them.

use gdl::{Budget, Error, Move, State, StateMachine};

use crate::Game;
use crate::machine::{Job, Machine, Outcome, Searchable};

pub(crate) struct GdlMachine {
    reasoner: Box<dyn StateMachine>,
    outcomes: Vec<gdl::Outcome>,
}

impl Searchable for Game {
    type Machine = GdlMachine;

    fn new_machine(&self) -> GdlMachine {
        GdlMachine { reasoner: self.machine(), outcomes: Vec::new() }
    }

    fn has_better_than(&self, machine: &GdlMachine) -> bool {
        self.has_better_reasoner(&*machine.reasoner)
    }

    fn machine_budget(&self) -> Budget {
        self.budget()
    }
}

impl Machine for GdlMachine {
    type State = State;
    type Move = Move;

    fn roles(&self) -> usize {
        self.reasoner.rules().roles().len()
    }

    fn set_budget(&mut self, budget: Budget) {
        self.reasoner.set_budget(budget);
    }

    fn bytes(state: &State) -> usize {
        state.bytes()
    }

    fn state_of(&mut self, facts: &[String]) -> Result<State, Error> {
        self.reasoner.state_of(facts)
    }

    fn is_terminal(&mut self, state: &State) -> Result<bool, Error> {
        self.reasoner.is_terminal(state)
    }

    fn goal(&mut self, state: &State, role: usize) -> Result<u8, Error> {
        Ok(gdl::goal(&self.reasoner.goal_values(state, role)?))
    }

    fn legal_moves(&mut self, state: &State, role: usize) -> Result<Vec<Move>, Error> {
        self.reasoner.legal_moves(state, role)
    }

    fn next_state(&mut self, state: &State, moves: &[Move]) -> Result<State, Error> {
        self.reasoner.next_state(state, moves)
    }

    fn spell(&self, played: Move) -> String {
        self.reasoner.spell(played)
    }

    fn lanes(&self) -> u32 {
        self.reasoner.lanes()
    }

    fn reset_playouts(&mut self, seed: u64) {
        self.reasoner.reset_playouts(seed);
    }

    fn vacancies(&self) -> u32 {
        self.reasoner.vacancies()
    }

    fn submit(
        &mut self,
        Job { state, playouts, ticket, line_from }: Job<State>,
    ) -> Result<(), Error> {
        let mut job = gdl::Job::new(state, playouts);
        (job.ticket, job.line_from) = (ticket, line_from);
        self.reasoner.submit(job)
    }

    fn advance(&mut self, outcomes: &mut Vec<Outcome<Move>>) -> Result<(), Error> {
        let advanced = self.reasoner.advance(&mut self.outcomes);
        outcomes.extend(self.outcomes.drain(..).map(
            |gdl::Outcome { ticket, totals, line, .. }| Outcome {
                ticket,
                totals,
                line: line.map(|line| (line.goal, line.moves)),
            },
        ));
        advanced.map(drop)
    }
}
