//! A rule sheet, and its network as soon as another thread has grounded it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use gdl::{Budget, Error, Interpreter, Network, Rules, StateMachine};

use crate::{PlayError, Reasoner, Settings};

/// How often a thread that waits for grounding checks its own limits.
const POLL: Duration = Duration::from_millis(1);

/// A game that is ready to be played at once. Clones share it, and dropping the last stops its
/// grounding.
#[derive(Clone, Debug)]
pub struct Game(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    rules: Rules,
    settings: Settings,
    /// Unset while grounding runs, and set to `None` if grounding never started.
    grounding: Arc<OnceLock<Option<Result<Network, Error>>>>,
    is_dropped: Arc<AtomicBool>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.is_dropped.store(true, Relaxed);
    }
}

impl Game {
    /// Starts to ground the rules, unless the settings ask for the interpreter.
    pub fn new(rules: Rules, settings: &Settings) -> Self {
        let (grounding, is_dropped) = (Arc::new(OnceLock::new()), Arc::<AtomicBool>::default());
        let budget = settings.grounding_budget().with_stop(is_dropped.clone());
        let (own_rules, outcome) = (rules.clone(), grounding.clone());
        let ground = move || drop(outcome.set(Some(Network::ground(&own_rules, &budget))));
        if settings.reasoner == Reasoner::Interpreter
            || thread::Builder::new().spawn(ground).is_err()
        {
            grounding.get_or_init(|| None);
        }
        Self(Arc::new(Shared { rules, settings: settings.clone(), grounding, is_dropped }))
    }

    /// The game's rules.
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The network or why there is none, once grounding has ended.
    pub fn grounding(&self) -> Option<&Result<Network, Error>> {
        self.0.grounding.get()?.as_ref()
    }

    /// Waits until grounding ends or the budget's time runs out. It fails only if the settings
    /// require a network and grounding has failed.
    pub fn wait(&self, budget: &Budget) -> Result<(), PlayError> {
        while self.0.grounding.get().is_none() && !budget.is_out_of_time() {
            thread::sleep(POLL);
        }
        self.check()
    }

    /// A new machine: on the network if that is ready, and otherwise an interpreter.
    pub fn machine(&self) -> Box<dyn StateMachine> {
        if let Some(Ok(network)) = self.grounding() {
            return Box::new(network.machine());
        }
        let mut interpreter = Interpreter::new(self.rules());
        interpreter.set_budget(self.budget());
        Box::new(interpreter)
    }

    pub(crate) fn check(&self) -> Result<(), PlayError> {
        match (self.0.settings.reasoner, self.grounding()) {
            (Reasoner::Network, Some(Err(error))) => Err(PlayError::Grounding(error.clone())),
            _ => Ok(()),
        }
    }

    /// The budget that each of its machines starts with: a share of the memory, and no deadline.
    pub fn budget(&self) -> Budget {
        self.0.settings.interpreter_budget()
    }

    /// The budget for one turn of a referee.
    pub(crate) fn turn_budget(&self) -> Budget {
        self.budget().with_deadline(self.0.settings.query_deadline())
    }

    /// Whether `machine` is an interpreter, and the network has become ready.
    pub(crate) fn has_better_reasoner(&self, machine: &dyn StateMachine) -> bool {
        machine.name() != "network" && matches!(self.grounding(), Some(Ok(_)))
    }
}
