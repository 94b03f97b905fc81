//! The evaluations a second that a whole search keeps, with its tree, its cache and its small first batches.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use cpu_time::ThreadTime;
use go_core::{Game, Komi, Scalar, Size};
use go_engine::{Engine, Evaluation, Evaluator, EvaluatorError, Leaf, NetworkEvaluator, Settings};
use go_net::Network;

use crate::race::Turn;

/// As long as each of KataGo's searches.
const SECONDS: f64 = 0.4;

struct Counting {
    network: NetworkEvaluator,
    count: Arc<AtomicU64>,
}

impl Evaluator for Counting {
    fn evaluate(&self, leaves: &[Leaf<'_>], out: &mut [Evaluation]) -> Result<(), EvaluatorError> {
        self.count.fetch_add(leaves.len() as u64, Ordering::Relaxed);
        self.network.evaluate(leaves, out)
    }

    fn batch_size(&self, size: Size) -> usize {
        self.network.batch_size(size)
    }
}

/// Each turn searches `game` on this thread, with an empty tree and cache.
pub(super) fn entrant<'a>(network: &Network, game: &'a Game) -> Turn<'a> {
    let count = Arc::new(AtomicU64::new(0));
    let evaluator =
        Counting { network: NetworkEvaluator::new(network.clone()), count: Arc::clone(&count) };
    let mut engine = Engine::new(Scalar, Settings::default()).with_evaluator(evaluator);
    engine.settings_mut().time = Some(std::time::Duration::from_secs_f64(SECONDS));
    let run = move || {
        engine.forget();
        let start = ThreadTime::try_now()?;
        engine.analyze(game, game.position().to_move(), Komi::default())?;
        Ok(count.swap(0, Ordering::Relaxed) as f64 / start.try_elapsed()?.as_secs_f64())
    };
    ("our search".to_owned(), Box::new(run))
}
