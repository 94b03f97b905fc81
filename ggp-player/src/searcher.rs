//! One thread's search, which keeps its tree from move to move.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use gdl::{Budget, Error, Totals};
use ggp_merge::{Child, Progress, Search, SearchError, Task};

use crate::machine::{Machine, Searchable};
use crate::position::Position;
use crate::puzzle::Solution;
use crate::root_stats;
use crate::signals::Signals;
use crate::tree::{PlayoutQueue, Sharing, Tree};

pub(crate) struct Searcher<G: Searchable> {
    game: G,
    signals: Arc<Signals>,
    tree_bytes: usize,
    /// Made on the thread that uses it. The tree holds its states and moves.
    machine: Option<G::Machine>,
    tree: Option<Tree<G::Machine>>,
    solution: Option<Solution>,
}

impl<G: Searchable> Searcher<G> {
    pub(crate) fn new(game: &G, signals: &Arc<Signals>, tree_bytes: usize) -> Self {
        let (game, signals) = (game.clone(), signals.clone());
        Self { game, signals, tree_bytes, machine: None, tree: None, solution: None }
    }

    /// The moves that a search of this position may name.
    pub(crate) fn legal_moves(
        &mut self,
        position: &Position<'_>,
        deadline: Option<Instant>,
    ) -> Result<Vec<String>, Error> {
        let mut machine = self.take_machine(self.game.machine_budget().with_deadline(deadline));
        let moves = state(&mut machine, position)
            .and_then(|state| machine.legal_moves(&state, position.role));
        let spellings =
            moves.map(|moves| moves.into_iter().map(|played| machine.spell(played)).collect());
        self.put_back(machine, &spellings);
        spellings
    }

    /// Takes the fastest reasoner that is ready. Changing reasoners drops the tree, which holds the
    /// old one's states.
    fn take_machine(&mut self, budget: Budget) -> G::Machine {
        let kept = self.machine.take().filter(|old| !self.game.has_better_than(old));
        self.tree.take_if(|_| kept.is_none());
        let mut machine = kept.unwrap_or_else(|| self.game.new_machine());
        machine.set_budget(budget);
        machine
    }

    /// Keeps the machine for the next search, unless it has run out of memory.
    fn put_back<T>(&mut self, machine: G::Machine, outcome: &Result<T, Error>) {
        self.machine = Some(machine).filter(|_| !matches!(outcome, Err(Error::Memory(_))));
    }

    /// Searches the task's position, and shares its tree through `progress`. `go_on` works like [`Progress::go_on`].
    pub(crate) fn run(
        &mut self,
        task: &Task,
        progress: &Progress<'_>,
        go_on: impl Fn(&dyn Fn() -> Vec<Child>) -> bool,
    ) -> Result<Vec<Child>, SearchError> {
        let position = Position::read(&task.position)?;
        let deadline = task.time.and_then(|time| Instant::now().checked_add(time));
        let budget =
            self.game.machine_budget().with_deadline(deadline).with_stop(self.signals.stop.clone());
        loop {
            let mut machine = self.take_machine(budget.clone());
            let outcome = self.grow(&mut machine, &position, task, &budget, (progress, &go_on));
            let (children, has_better_machine) =
                (self.children(&machine, &position.facts), self.game.has_better_than(&machine));
            self.put_back(machine, &outcome);
            match outcome {
                Ok(()) if has_better_machine && !budget.is_out_of_time() => continue,
                Ok(()) | Err(Error::Time) => {}
                Err(error @ Error::Foreign(_)) => return Err(error.into()),
                Err(error) => self.signals.update_report(|report| report.limit = Some(error)),
            }
            return Ok(children);
        }
    }

    fn grow(
        &mut self,
        machine: &mut G::Machine,
        position @ Position { role, facts, .. }: &Position<'_>,
        task: &Task,
        budget: &Budget,
        (progress, go_on): (&Progress<'_>, impl Fn(&dyn Fn() -> Vec<Child>) -> bool),
    ) -> Result<(), Error> {
        let (old, roles) = (self.tree.take(), machine.roles());
        let root = state(machine, position)?;
        if let Some(solution) = &self.solution {
            self.solution = solution.rest_from(machine, &root, facts)?;
        }
        // A puzzle's proofs are worth nothing without the line that goes with them.
        let old = old.filter(|_| roles > 1 || self.solution.is_some());
        self.tree = Some(match old.and_then(|old| old.advanced_to(&root, *role)) {
            Some(tree) => tree,
            None => Tree::new(machine, root, *role, self.tree_bytes)?,
        });
        let mut playout_queue = PlayoutQueue::new(machine, task.seed, task.visits);
        playout_queue.line_from =
            (roles == 1).then(|| self.solution.as_ref().map_or(0, |best| best.goal + 1));
        let mut outcome = Ok(());
        while let Some(tree) = &mut self.tree {
            if tree.is_proven() || self.solution.as_ref().is_some_and(|best| best.goal == 100) {
                // Without a time limit the other threads go on, so that a seed gives the same
                // result every time.
                self.signals.is_done.fetch_or(task.time.is_some(), Relaxed);
                break;
            }
            outcome = playout_queue.run_round(tree, machine, budget);
            // A puzzle needs one good line, and searches that go their own ways try more of them.
            if roles > 1 {
                progress.share(playout_queue.started, &mut Sharing::new(tree, machine));
            }
            if let Some((goal, moves)) = playout_queue.line.take() {
                let moves = moves.into_iter().map(|played| machine.spell(played)).collect();
                self.solution = Some(Solution { goal, facts: facts.clone(), moves });
            }
            let is_over =
                outcome.is_err() || playout_queue.is_spent() || self.game.has_better_than(machine);
            let is_cancelled = self.signals.is_done.load(Relaxed) || budget.is_out_of_time();
            if is_over || is_cancelled || !go_on(&|| self.children(machine, facts)) {
                break;
            }
        }
        self.signals.update_report(|report| {
            report.totals.get_or_insert(Totals::new(roles)).add(&playout_queue.totals)
        });
        outcome
    }

    fn children(&self, machine: &G::Machine, facts: &[String]) -> Vec<Child> {
        let mut children = Vec::new();
        if let Some((arms, root_visits)) = self.tree.as_ref().map(Tree::root) {
            let arms = Vec::from_iter(arms);
            for arm in &arms {
                let spelling = machine.spell(arm.played);
                // A role without a choice keeps no statistics of its own.
                let visits = if arms.len() == 1 { root_visits } else { arm.visits };
                children.push(root_stats::sampled(&spelling, visits, arm.reward()));
                let proven = arm.proven.filter(|_| machine.roles() > 1);
                children.extend(proven.map(|goal| root_stats::proven(&spelling, goal)));
            }
        }
        // If there was no time to follow it, the line still starts at an earlier state.
        let line = self.solution.as_ref().filter(|best| best.facts == facts);
        let line = line.and_then(|best| Some((best.moves.first()?, best.goal)));
        children.extend(line.map(|(first, goal)| root_stats::proven(first, goal)));
        children
    }
}

/// The position's state, if the game has it and its role.
fn state<M: Machine>(machine: &mut M, position: &Position<'_>) -> Result<M::State, Error> {
    match position.role < machine.roles() {
        true => machine.state_of(&position.facts),
        false => Err(Error::Foreign(format!("role {}", position.role))),
    }
}

impl<G: Searchable> Search for Searcher<G> {
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError> {
        self.run(task, progress, |children| progress.go_on(children))
    }
}
