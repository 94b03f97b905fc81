//! A network in KataGo's format, as an evaluator.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::{fmt, mem};

use go_core::{Game, Komi, Size};
use go_net::{Device, Isa, MissingIsa, Network, Prediction, Query, RunError, Session};

use super::cache::mix;
use crate::{Evaluation, Evaluator, EvaluatorError, Leaf};

/// Without a limit, a move gets `DEFAULT_WORK / (weights * area)` visits: a second or two on one core.
const DEFAULT_WORK: u64 = 200_000_000_000;

/// A device gets this many times the visits.
const DEVICE_FACTOR: u64 = 10;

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

/// Evaluates leaves with a [`go_net::Network`], on the threads that ask or on a device.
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
    idle: Sessions,
    device: Option<OnDevice>,
    fingerprint: OnceLock<Option<u64>>,
}

#[derive(Debug, Default)]
struct Sessions(Mutex<Vec<(Session, Vec<Prediction>)>>);

struct OnDevice {
    device: Arc<dyn Device>,
    idle: Sessions,
    /// It is set by the first failure, which alone is reported.
    has_failed: OnceLock<()>,
    warn: Box<dyn Fn(&RunError) + Send + Sync>,
}

impl fmt::Debug for OnDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OnDevice").field("has_failed", &self.has_failed).finish_non_exhaustive()
    }
}

impl Sessions {
    fn lock(&self) -> MutexGuard<'_, Vec<(Session, Vec<Prediction>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_one<T>(
        &self,
        make: impl FnOnce() -> Session,
        work: impl FnOnce(&mut Session, &mut Vec<Prediction>) -> T,
    ) -> T {
        let idle = self.lock().pop();
        let (mut session, mut predictions) = idle.unwrap_or_else(|| (make(), Vec::new()));
        let result = work(&mut session, &mut predictions);
        self.lock().push((session, predictions));
        result
    }
}

impl NetworkEvaluator {
    /// Runs `network` on the widest instruction set that this CPU has.
    pub fn new(network: Network) -> Self {
        let (min_size, idle, device, fingerprint) = Default::default();
        Self { network, isa: Isa::widest(), min_size, idle, device, fingerprint }
    }

    /// Runs [the built-in network](built_in_network), and leaves boards smaller than 7x7 to playouts.
    pub fn built_in() -> Self {
        Self { min_size: BUILT_IN_MIN_SIZE, ..Self::new(built_in_network()) }
    }

    /// Runs the network on the given instruction set. All of them give the same answers.
    pub fn with_isa(self, isa: Isa) -> Result<Self, MissingIsa> {
        isa.is_available()
            .then(|| Self { isa, idle: Sessions::default(), ..self })
            .ok_or(MissingIsa(isa))
    }

    /// Runs `device`'s network there, in place of this evaluator's own. If the device ever fails, the evaluator
    /// calls `warn` once, and goes on with the CPU.
    #[must_use]
    pub fn with_device(
        self,
        device: Arc<dyn Device>,
        warn: impl Fn(&RunError) + Send + Sync + 'static,
    ) -> Self {
        let (network, (idle, has_failed)) = (device.network().clone(), Default::default());
        let device = Some(OnDevice { device, idle, has_failed, warn: Box::new(warn) });
        Self { network, device, idle: Sessions::default(), fingerprint: OnceLock::new(), ..self }
    }

    /// The network.
    pub fn network(&self) -> &Network {
        &self.network
    }

    fn working_device(&self) -> Option<&OnDevice> {
        self.device.as_ref().filter(|device| device.has_failed.get().is_none())
    }

    fn on_cpu<T>(&self, work: impl FnOnce(&mut Session, &mut Vec<Prediction>) -> T) -> T {
        let make = || Session::with_isa(&self.network, self.isa);
        self.idle.with_one(|| make().expect("`with_isa` checked the instruction set"), work)
    }

    /// Says whether a device has answered.
    fn on_device(
        &self,
        leaves: &[Leaf<'_>],
        evaluations: &mut [Evaluation],
    ) -> Result<bool, RunError> {
        let Some(OnDevice { device, idle, has_failed, warn }) = self.working_device() else {
            return Ok(false);
        };
        let make = || Session::on_device(Arc::clone(device));
        match idle.with_one(make, |session, predictions| {
            answer(session, predictions, leaves, evaluations)
        }) {
            Err(error @ RunError::Device(_)) => {
                has_failed.get_or_init(|| warn(&error));
                Ok(false)
            }
            outcome => outcome.map(|()| true),
        }
    }
}

fn answer(
    session: &mut Session,
    predictions: &mut Vec<Prediction>,
    leaves: &[Leaf<'_>],
    evaluations: &mut [Evaluation],
) -> Result<(), RunError> {
    // Where players agree on dead stones, the network must not expect a count of the board as it stands.
    let queries = Vec::from_iter(leaves.iter().map(|leaf| {
        let query = Query::new(leaf.game, leaf.komi).with_symmetry(leaf.symmetry);
        query.with_conservative_pass(leaf.game.rules().friendly_pass)
    }));
    predictions.resize_with(leaves.len(), Prediction::default);
    session.evaluate(&queries, predictions)?;
    for (evaluation, prediction) in evaluations.iter_mut().zip(predictions) {
        mem::swap(&mut evaluation.priors, &mut prediction.policy);
        mem::swap(&mut evaluation.ownership, &mut prediction.ownership);
        (evaluation.win_rate, evaluation.score) = (prediction.win_rate, prediction.lead);
        evaluation.score_stdev = prediction.score_stdev;
    }
    Ok(())
}

impl Evaluator for NetworkEvaluator {
    fn evaluate(
        &self,
        leaves: &[Leaf<'_>],
        evaluations: &mut [Evaluation],
    ) -> Result<(), EvaluatorError> {
        if !self.on_device(leaves, evaluations)? {
            self.on_cpu(|session, predictions| answer(session, predictions, leaves, evaluations))?;
        }
        Ok(())
    }

    fn evaluate_on_clock(
        &self,
        leaves: &[Leaf<'_>],
        evaluations: &mut [Evaluation],
    ) -> Result<bool, EvaluatorError> {
        if self.is_on_device() {
            return Ok(self.on_device(leaves, evaluations)?);
        }
        self.evaluate(leaves, evaluations).map(|()| true)
    }

    fn is_on_device(&self) -> bool {
        self.working_device().is_some()
    }

    fn name(&self) -> &str {
        self.network.name()
    }

    /// A hash of its answer for a small position. A network has the same bits everywhere, and no other has them.
    fn fingerprint(&self) -> Option<u64> {
        *self.fingerprint.get_or_init(|| {
            let game = Game::new(Size::new(5).ok()?);
            let answer = self
                .on_cpu(|session, _| session.predict(Query::new(&game, Komi::default())))
                .ok()?;
            let numbers = answer
                .policy
                .iter()
                .chain(&answer.ownership)
                .chain([&answer.win_rate, &answer.lead]);
            Some(numbers.map(|number| number.to_bits().into()).fold(0, mix))
        })
    }

    fn suits(&self, size: Size) -> bool {
        size.get() >= self.min_size
    }

    fn batch_size(&self, size: Size) -> usize {
        let on_cpu = || self.on_cpu(|session, _| session.best_batch(size));
        self.working_device().map_or_else(on_cpu, |working| working.device.best_batch(size))
    }

    fn default_visits(&self, size: Size) -> u64 {
        let work = self.network.parameters() as u64 * size.area() as u64;
        (DEFAULT_WORK / work.max(1)).clamp(16, 1600)
            * if self.is_on_device() { DEVICE_FACTOR } else { 1 }
    }
}
