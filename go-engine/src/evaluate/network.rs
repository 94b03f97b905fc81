//! A network in KataGo's format, as an evaluator.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use go_core::Size;
use go_net::{Isa, MissingIsa, Network, Prediction, Query, Session};

use crate::{Evaluation, Evaluator, EvaluatorError, Leaf};

/// Without a limit, a move gets `DEFAULT_WORK / (weights * area)` visits: a second or two on one core.
const DEFAULT_WORK: u64 = 200_000_000_000;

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
    /// One is made for each thread that evaluates at the same time as the others.
    idle: Mutex<Vec<(Session, Vec<Prediction>)>>,
}

impl NetworkEvaluator {
    /// Runs `network` on the widest instruction set that this CPU has.
    pub fn new(network: Network) -> Self {
        Self { network, isa: Isa::widest(), idle: Mutex::default() }
    }

    /// Runs `network` on the given instruction set. All of them give the same answers.
    pub fn with_isa(network: Network, isa: Isa) -> Result<Self, MissingIsa> {
        isa.is_available().then(|| Self { isa, ..Self::new(network) }).ok_or(MissingIsa(isa))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Session, Vec<Prediction>)>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_session<T>(&self, work: impl FnOnce(&mut Session, &mut Vec<Prediction>) -> T) -> T {
        let idle = self.idle().pop();
        let (mut session, mut predictions) = idle.unwrap_or_else(|| {
            let session = Session::with_isa(&self.network, self.isa);
            (session.expect("the constructors checked the instruction set"), Vec::new())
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

    fn batch_size(&self, size: Size) -> usize {
        self.with_session(|session, _| session.best_batch(size))
    }

    fn default_visits(&self, size: Size) -> u64 {
        let work = self.network.parameters() as u64 * size.area() as u64;
        (DEFAULT_WORK / work.max(1)).clamp(16, 1600)
    }
}
