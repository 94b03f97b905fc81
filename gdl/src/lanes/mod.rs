//! Playouts on the network, bit-sliced: every bit of a word is another game, so one pass over the
//! gates makes a move in each. A lane whose game has ended is scored, and starts the next.

mod choice;
mod history;
mod isa;
mod jobs;
mod lockstep;
mod numbering;
mod octet;
mod random;
mod transpose;
mod word;

pub use isa::Isa;
pub use lockstep::Lockstep;
pub use numbering::Numbering;
pub(crate) use word::{LANES, Word, ones};

use crate::network::{Bits, Gates, Role, Wire, true_facts};
use crate::{Budget, Error, Job, Line, MAX_MOVES, Outcome};
use choice::MoveSampler;
use history::History;
use jobs::{Jobs, Running};
use random::Random;

/// `advance` returns after about this many gates, which is under a millisecond.
const GATES_PER_CALL: usize = 100_000;

/// How many steps pass between two searches for the oldest game.
const AGE_CHECK_STEPS: u64 = 100;

#[derive(Clone, Copy, Debug, Default)]
struct Lane {
    job: usize,
    /// The steps at which its game began and ended.
    start: u64,
    end: u64,
}

#[derive(Debug)]
pub(crate) struct Lanes {
    slots: Vec<Word>,
    samplers: Vec<MoveSampler>,
    random: Random,
    jobs: Jobs,
    lanes: [Lane; LANES as usize],
    playing: Word,
    /// The lanes whose games have ended. They keep their last state until they are scored.
    ended: Word,
    /// The total steps that the ended lanes have waited.
    waited: usize,
    step: u64,
    /// No game in a lane began before this step.
    oldest: u64,
    /// It is recorded from the time that a job first asks for a line.
    history: Option<History>,
}

impl Lanes {
    pub(crate) fn new(gates: &Gates, seed: u64) -> Self {
        let mut slots = vec![Word::NONE; gates.slots];
        slots[0] = Word::ALL;
        let samplers = gates.roles.iter().map(|role| MoveSampler::new(&role.legal)).collect();
        Self::empty(slots, samplers, seed)
    }

    fn empty(slots: Vec<Word>, samplers: Vec<MoveSampler>, seed: u64) -> Self {
        let (random, lanes) = (Random::new(seed), [Lane::default(); LANES as usize]);
        let (jobs, playing, ended, waited, step, oldest, history) = Default::default();
        Self { slots, samplers, random, jobs, lanes, playing, ended, waited, step, oldest, history }
    }

    pub(crate) fn reset(&mut self, seed: u64) {
        *self =
            Self::empty(std::mem::take(&mut self.slots), std::mem::take(&mut self.samplers), seed);
    }

    pub(crate) fn has_jobs(&self) -> bool {
        !self.jobs.is_empty()
    }

    pub(crate) fn vacancies(&self) -> u32 {
        u64::from((!(self.playing | self.ended)).count()).saturating_sub(self.jobs.unstarted) as u32
    }

    pub(crate) fn submit(&mut self, job: Job) {
        if job.line_from.is_some() {
            self.history.get_or_insert_default();
        }
        self.jobs.add(job, self.samplers.len());
    }

    /// Plays until some lanes have been scored. Everything that it calls on words must be inlined,
    /// to get the caller's instruction set.
    #[inline(always)]
    fn advance(
        &mut self,
        gates: &Gates,
        budget: &Budget,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<(), Error> {
        self.start_games(gates, outcomes);
        let step_gates =
            1 + gates.legal_program.gates() + gates.next_program.gates() + gates.facts.len();
        let mut work = 0;
        while work < GATES_PER_CALL {
            work +=
                1 + gates.facts.len() + gates.legal_program.run_within(&mut self.slots, budget)?;
            self.choose_moves(gates);
            // Scoring may cost as much as many steps, so it waits until the work that idle lanes
            // have wasted exceeds that cost.
            self.waited += self.ended.count() as usize;
            let is_scoring_due =
                self.waited * step_gates > gates.goal_program.gates() * LANES as usize;
            let scores = is_scoring_due || self.playing.is_empty();
            if scores {
                gates.goal_program.run_within(&mut self.slots, budget)?;
                self.score(gates, outcomes);
            }
            work += gates.next_program.run_within(&mut self.slots, budget)?;
            for (&next, fact) in gates.next.iter().zip(1..) {
                self.slots[fact] =
                    self.playing.blend(Word::read(&self.slots, next), self.slots[fact]);
            }
            self.step += 1;
            if scores {
                break;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn start_games(&mut self, gates: &Gates, outcomes: &mut Vec<Outcome>) {
        let (busy, facts) = (self.playing | self.ended, &mut self.slots[1..=gates.facts.len()]);
        if self.jobs.queue.is_empty() || (!busy).is_empty() {
            return;
        }
        for fact in &mut *facts {
            word::keep_words_whole();
            *fact = *fact & busy;
        }
        let mut free = (!busy).lanes();
        while let Some(&job) = self.jobs.queue.front() {
            let (running, mut taken) = (self.jobs.get(job), Word::NONE);
            for lane in free.by_ref().take(running.unstarted as usize) {
                self.lanes[lane] = Lane { job, start: self.step, end: self.step };
                taken.flip(lane);
            }
            for fact in true_facts(&running.job.state) {
                facts[fact] = facts[fact] | taken;
            }
            self.playing = self.playing | taken;
            running.unstarted -= taken.count();
            let is_started = running.unstarted == 0;
            self.jobs.unstarted -= u64::from(taken.count());
            if !is_started {
                return;
            }
            self.jobs.queue.pop_front();
            self.jobs.close_if_done(job, outcomes);
        }
    }

    /// Ends the games that cannot go on, and sets a move of every role in the others.
    #[inline(always)]
    fn choose_moves(&mut self, gates: &Gates) {
        let mut going = self.playing & !Word::read(&self.slots, gates.terminal) & !self.too_long();
        for sampler in &mut self.samplers {
            going = going & sampler.count(&self.slots);
        }
        for (role, sampler) in gates.roles.iter().zip(&mut self.samplers) {
            sampler.draw(going, &mut self.random);
            sampler.select(
                going,
                &mut self.slots,
                role.first_move..role.first_move + role.moves.len(),
            );
        }
        let ending = self.playing & !going;
        ending.lanes().for_each(|lane| self.lanes[lane].end = self.step);
        (self.playing, self.ended) = (going, self.ended | ending);
        if let Some(history) = &mut self.history {
            history.record(self.step, self.oldest, &self.samplers);
        }
    }

    fn too_long(&mut self) -> Word {
        let (mut lanes, limit) = (Word::NONE, u64::from(MAX_MOVES));
        if self.step.is_multiple_of(AGE_CHECK_STEPS) {
            let starts = (self.playing | self.ended).lanes().map(|lane| self.lanes[lane].start);
            self.oldest = starts.fold(self.step, u64::min);
        }
        if self.step - self.oldest >= limit {
            let old =
                self.playing.lanes().filter(|&lane| self.step - self.lanes[lane].start >= limit);
            old.for_each(|lane| lanes.flip(lane));
        }
        lanes
    }

    /// Scores the ended games, once the goal program has run.
    #[inline(always)]
    fn score(&mut self, gates: &Gates, outcomes: &mut Vec<Outcome>) {
        let (terminal, mut bad_goals) = (Word::read(&self.slots, gates.terminal), Word::NONE);
        for role in &gates.roles {
            bad_goals = bad_goals | terminal & Word::read(&self.slots, role.has_bad_goal);
        }
        let (ended, slots) = (std::mem::take(&mut self.ended), &self.slots);
        self.waited = 0;
        ended.lanes().for_each(|lane| {
            let goal = |role: &Role| goal_in(slots, role, lane);
            let Lane { job: number, start, end } = self.lanes[lane];
            let Running { job, outcome, .. } = self.jobs.get(number);
            let totals = &mut outcome.totals;
            totals.playouts += 1;
            totals.moves += end - start;
            totals.unfinished += u64::from(!terminal.has(lane));
            totals.bad_goals += u64::from(bad_goals.has(lane));
            totals
                .goals
                .iter_mut()
                .zip(&gates.roles)
                .for_each(|(sum, role)| *sum += u64::from(goal(role)));
            if let Some(history) = &self.history
                && terminal.has(lane)
                && outcome.wants_line(job, goal(&gates.roles[0]))
            {
                let moves = history.line(lane, start..end, &gates.roles, &self.samplers);
                outcome.line = Some(Line { goal: goal(&gates.roles[0]), moves });
            }
            self.jobs.close_if_done(number, outcomes);
        });
    }
}

/// The goal of `role` in `lane`, once the goal program has run.
#[inline(always)]
fn goal_in(slots: &[Word], role: &Role, lane: usize) -> u8 {
    let digit = |wire: &Wire| slots[wire.node()].has(lane) ^ wire.is_negated();
    let index =
        role.goal_index.iter().rfold(0, |index, wire| index << 1 | usize::from(digit(wire)));
    role.goals[index].0
}
