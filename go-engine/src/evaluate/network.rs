//! A network in KataGo's format, as an evaluator.

use std::mem;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use go_core::Size;
use go_net::{Isa, MissingIsa, Network, Prediction, Query, Session};

use crate::{Evaluation, Evaluator, EvaluatorError, Leaf};

/// Without a limit, a move gets `DEFAULT_WORK / (weights * area)` visits: a second or two on one core.
const DEFAULT_WORK: u64 = 200_000_000_000;

/// On smaller boards, the built-in network is no stronger than playouts.
const BUILT_IN_MIN_SIZE: usize = 7;

/// The project's own small network. `docs/training.md` says how it was made.
pub fn built_in_network() -> Network {
    static NETWORK: LazyLock<Network> = LazyLock::new(|| {
        let file = include_bytes!("../../networks/built-in.bin.gz");
        Network::from_bytes(file).expect("the tests read this very file")
    });
    NETWORK.clone()
}

/// Evaluates leaves with a [`go_net::Network`], on the threads that ask.
///
/// ```no_run
/// use go_engine::{Builder, NetworkEvaluator, go_net::Network};
///
/// let network = Network::open("b6c96.bin.gz")?;
/// let engine = Builder::default().build()?.with_evaluator(NetworkEvaluator::new(network));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct NetworkEvaluator {
    network: Network,
    isa: Isa,
    min_size: usize,
    /// One is made for each thread that evaluates at the same time as the others.
    idle: Mutex<Vec<(Session, Vec<Prediction>)>>,
}

impl NetworkEvaluator {
    /// Runs `network` on the widest instruction set that this CPU has.
    pub fn new(network: Network) -> Self {
        Self { network, isa: Isa::widest(), min_size: 0, idle: Mutex::default() }
    }

    /// Runs [the built-in network](built_in_network), and leaves boards smaller than 7x7 to playouts.
    pub fn built_in() -> Self {
        Self { min_size: BUILT_IN_MIN_SIZE, ..Self::new(built_in_network()) }
    }

    /// Runs the network on the given instruction set. All of them give the same answers.
    pub fn with_isa(self, isa: Isa) -> Result<Self, MissingIsa> {
        isa.is_available()
            .then(|| Self { isa, idle: Mutex::default(), ..self })
            .ok_or(MissingIsa(isa))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Session, Vec<Prediction>)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_session<T>(&self, work: impl FnOnce(&mut Session, &mut Vec<Prediction>) -> T) -> T {
        let idle = self.idle().pop();
        let (mut session, mut predictions) = idle.unwrap_or_else(|| {
            let session = Session::with_isa(&self.network, self.isa);
            (session.expect("`with_isa` checked the instruction set"), Vec::new())
        });
        let result = work(&mut session, &mut predictions);
        self.idle().push((session, predictions));
        result
    }
}

impl Evaluator for NetworkEvaluator {
    fn evaluate(
        &self,
        leaves: &[Leaf<'_>],
        evaluations: &mut [Evaluation],
    ) -> Result<(), EvaluatorError> {
        // Where players agree on dead stones, the network must not expect a count of the board as it stands.
        let queries = Vec::from_iter(leaves.iter().map(|leaf| {
            let query = Query::new(leaf.game, leaf.komi).with_symmetry(leaf.symmetry);
            query.with_conservative_pass(leaf.game.rules().friendly_pass)
        }));
        self.with_session(|session, predictions| {
            predictions.resize_with(leaves.len(), Prediction::default);
            session.evaluate(&queries, predictions)?;
            for (evaluation, prediction) in evaluations.iter_mut().zip(predictions) {
                mem::swap(&mut evaluation.priors, &mut prediction.policy);
                mem::swap(&mut evaluation.ownership, &mut prediction.ownership);
                (evaluation.win_rate, evaluation.score) = (prediction.win_rate, prediction.lead);
                evaluation.score_stdev = prediction.score_stdev;
            }
            Ok(())
        })
    }

    fn name(&self) -> &str {
        self.network.name()
    }

    fn suits(&self, size: Size) -> bool {
        size.get() >= self.min_size
    }

    fn batch_size(&self, size: Size) -> usize {
        self.with_session(|session, _| session.best_batch(size))
    }

    fn default_visits(&self, size: Size) -> u64 {
        let work = self.network.parameters() as u64 * size.area() as u64;
        (DEFAULT_WORK / work.max(1)).clamp(16, 1600)
    }
}
