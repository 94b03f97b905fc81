//! Feeds a machine's lanes from many leaves at once, and records their playouts as they end.

use fastrand::Rng;
use gdl::{Budget, Error, Job, Move, Outcome, StateMachine, Totals};

use super::tuning::{LEAST_LEAVES, LEAST_ROUNDS, MOST_PER_LEAF, MOVES_PER_LEAF};
use super::{Leaf, Step, Tree};

/// The most walks between two advances of the lanes.
const WALKS_PER_TURN: usize = 64;

/// One search's playouts.
#[derive(Debug)]
pub(crate) struct Flight {
    random: Rng,
    /// The paths of the jobs, by their tickets, and the tickets that are free.
    paths: Vec<Vec<Step>>,
    free: Vec<usize>,
    outcomes: Vec<Outcome>,
    limit: u64,
    /// The visits that have begun, and those that are still in lanes.
    started: u64,
    flying: u64,
    /// Of the playouts that have ended. A walk that ends at a proven node is a visit, but none of these.
    pub(crate) totals: Totals,
    /// In a puzzle, the least goal that a better line must have.
    pub(crate) line_from: Option<u8>,
    /// The best such line so far, from the root.
    pub(crate) line: Option<(u8, Vec<Move>)>,
}

impl Flight {
    pub(crate) fn new(machine: &mut dyn StateMachine, seed: u64, limit: Option<u64>) -> Self {
        let (mut random, totals) =
            (Rng::with_seed(seed), Totals::new(machine.rules().roles().len()));
        machine.reset_playouts(random.u64(..));
        let (paths, free, outcomes, started, flying, line_from, line) = Default::default();
        let limit = limit.unwrap_or(u64::MAX);
        Self { random, paths, free, outcomes, limit, started, flying, totals, line_from, line }
    }

    /// Whether every visit of the limit has been made.
    pub(crate) fn is_spent(&self) -> bool {
        self.started >= self.limit && self.flying == 0
    }

    /// Does a moment's work on a tree that is not proven.
    pub(crate) fn turn(
        &mut self,
        tree: &mut Tree,
        machine: &mut dyn StateMachine,
        budget: &Budget,
    ) -> Result<(), Error> {
        let per_leaf = (MOVES_PER_LEAF * (self.totals.playouts + 1)
            / (self.totals.moves + MOVES_PER_LEAF / 4))
            .min(self.limit / LEAST_LEAVES)
            .clamp(1, MOST_PER_LEAF.min(machine.lanes().into()));
        let most_flying =
            (self.limit / LEAST_ROUNDS).min(self.flying + u64::from(machine.vacancies())).max(1);
        for _ in 0..WALKS_PER_TURN.min(machine.lanes() as usize) {
            if self.flying >= most_flying || self.started >= self.limit || tree.is_proven() {
                break;
            }
            self.walk(tree, machine, per_leaf.min(self.limit - self.started))?;
            // In a game with long loops of gates, one walk can take a good part of a second.
            if budget.is_out_of_time() {
                break;
            }
        }
        if self.flying > 0 {
            machine.advance(&mut self.outcomes)?;
        }
        while let Some(Outcome { ticket, mut totals, line, .. }) = self.outcomes.pop() {
            self.flying -= totals.playouts;
            self.totals.add(&totals);
            line.inspect(|line| self.offer(tree, ticket, line.goal, &line.moves));
            tree.back_up(&self.paths[ticket], totals.playouts, &mut totals.goals);
            self.free.push(ticket);
        }
        Ok(())
    }

    fn walk(
        &mut self,
        tree: &mut Tree,
        machine: &mut dyn StateMachine,
        visits: u64,
    ) -> Result<(), Error> {
        let ticket = self.free.pop().unwrap_or_else(|| {
            self.paths.push(Vec::new());
            self.paths.len() - 1
        });
        self.paths[ticket].clear();
        self.started += visits;
        match tree.descend(machine, &mut self.random, &mut self.paths[ticket])? {
            Leaf::Open(state) => {
                let mut job = Job::new(state, visits as u32);
                (job.ticket, job.line_from) = (ticket, self.line_from);
                self.flying += visits;
                machine.submit(job)
            }
            Leaf::Proven(node) => {
                let mut sums = vec![0; self.totals.goals.len()];
                tree.sum_goals(node, visits, &mut sums);
                // In a puzzle a walk avoids what is proven, so this is a new end.
                self.offer(tree, ticket, (sums[0] / visits) as u8, &[]);
                tree.back_up(&self.paths[ticket], visits, &mut sums);
                self.free.push(ticket);
                Ok(())
            }
        }
    }

    fn offer(&mut self, tree: &Tree, ticket: usize, goal: u8, rest: &[Move]) {
        if self.line_from.is_some_and(|least| goal >= least) {
            let moves = tree.moves(&self.paths[ticket]).chain(rest.iter().copied());
            (self.line, self.line_from) = (Some((goal, moves.collect())), Some(goal + 1));
        }
    }
}
