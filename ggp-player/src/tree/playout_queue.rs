//! Feeds a machine's lanes from many leaves at once, and records their playouts as they end.

use fastrand::Rng;
use gdl::{Budget, Error, Totals};

use super::tuning::{MAX_PER_LEAF, MIN_LEAVES, MIN_ROUNDS, MOVES_PER_LEAF};
use super::{Leaf, Step, Tree};
use crate::machine::{Job, Machine, Outcome};

/// The most descents between two advances of the lanes.
const DESCENTS_PER_ROUND: usize = 64;

/// The playouts of one search: those in flight, and the totals of those that have ended.
pub(crate) struct PlayoutQueue<M: Machine> {
    random: Rng,
    /// The paths of the jobs, by their tickets, and the tickets that are free.
    paths: Vec<Vec<Step>>,
    free: Vec<usize>,
    outcomes: Vec<Outcome<M::Move>>,
    limit: u64,
    /// How many visits have begun, and how many of them are still in lanes.
    pub(crate) started: u64,
    in_flight: u64,
    /// The totals of the playouts that have ended. A descent that ends at a proven node is a visit,
    /// but not a playout.
    pub(crate) totals: Totals,
    /// In a puzzle, the least goal that a better line must have.
    pub(crate) line_from: Option<u8>,
    /// The best line so far, from the root, with its goal.
    pub(crate) line: Option<(u8, Vec<M::Move>)>,
}

impl<M: Machine> PlayoutQueue<M> {
    pub(crate) fn new(machine: &mut M, seed: u64, limit: Option<u64>) -> Self {
        let (mut random, totals) = (Rng::with_seed(seed), Totals::new(machine.roles()));
        machine.reset_playouts(random.u64(..));
        let (paths, free, outcomes, started, in_flight, line_from, line) = Default::default();
        let limit = limit.unwrap_or(u64::MAX);
        Self { random, paths, free, outcomes, limit, started, in_flight, totals, line_from, line }
    }

    /// Whether every visit of the limit has been made.
    pub(crate) fn is_spent(&self) -> bool {
        self.started >= self.limit && self.in_flight == 0
    }

    /// One round on a tree that is not proven: selects leaves for the free lanes, advances the
    /// playouts, and backs up those that have ended.
    pub(crate) fn run_round(
        &mut self,
        tree: &mut Tree<M>,
        machine: &mut M,
        budget: &Budget,
    ) -> Result<(), Error> {
        let per_leaf = (MOVES_PER_LEAF * (self.totals.playouts + 1)
            / (self.totals.moves + MOVES_PER_LEAF / 4))
            .min(self.limit / MIN_LEAVES)
            .clamp(1, MAX_PER_LEAF.min(machine.lanes().into()));
        let max_in_flight =
            (self.limit / MIN_ROUNDS).min(self.in_flight + u64::from(machine.vacancies())).max(1);
        for _ in 0..DESCENTS_PER_ROUND.min(machine.lanes() as usize) {
            if self.in_flight >= max_in_flight || self.started >= self.limit || tree.is_proven() {
                break;
            }
            self.start_descent(tree, machine, per_leaf.min(self.limit - self.started))?;
            // In a game with long loops of gates, one descent can take a good part of a second.
            if budget.is_out_of_time() {
                break;
            }
        }
        if self.in_flight > 0 {
            machine.advance(&mut self.outcomes)?;
        }
        while let Some(Outcome { ticket, mut totals, line }) = self.outcomes.pop() {
            self.in_flight -= totals.playouts;
            self.totals.add(&totals);
            line.inspect(|(goal, moves)| self.offer_line(tree, ticket, *goal, moves));
            tree.back_up(&self.paths[ticket], totals.playouts, &mut totals.goals);
            self.free.push(ticket);
        }
        Ok(())
    }

    fn start_descent(
        &mut self,
        tree: &mut Tree<M>,
        machine: &mut M,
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
                self.in_flight += visits;
                machine.submit(Job {
                    state,
                    playouts: visits as u32,
                    ticket,
                    line_from: self.line_from,
                })
            }
            Leaf::Proven(node) => {
                let mut sums = vec![0; self.totals.goals.len()];
                tree.sum_goals(node, visits, &mut sums);
                // In a puzzle a descent avoids proven nodes, so this terminal state is new.
                self.offer_line(tree, ticket, (sums[0] / visits) as u8, &[]);
                tree.back_up(&self.paths[ticket], visits, &mut sums);
                self.free.push(ticket);
                Ok(())
            }
        }
    }

    fn offer_line(&mut self, tree: &Tree<M>, ticket: usize, goal: u8, rest: &[M::Move]) {
        if self.line_from.is_some_and(|least| goal >= least) {
            let moves = tree.moves(&self.paths[ticket]).chain(rest.iter().copied());
            (self.line, self.line_from) = (Some((goal, moves.collect())), Some(goal + 1));
        }
    }
}
