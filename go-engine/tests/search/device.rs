//! Searches on a device that all threads share, and that fails while batches are in flight.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;

use go_core::{
    Backend, BackendError, Batch, Color, Game, Komi, LeafQueue, PointCounts, PointTotals, Size,
    Totals,
};
use go_engine::go_net::{self, Device, Features, Network, RawOutput, RunError, Session};
use go_engine::{Decision, Engine, NetworkEvaluator, Settings};
use go_simd::{Simd, Threaded};

use crate::settings;

/// Serves so many batches, holds the next ones until they are all in flight, and fails from then on.
struct Fault {
    after: u64,
    in_flight: (u64, Barrier),
    batches: AtomicU64,
    /// The playouts or the positions of the batches that succeeded.
    served: AtomicU64,
    warnings: AtomicU64,
    /// The playout indices of every batch.
    indices: Mutex<Vec<(u64, u64)>>,
}

impl Fault {
    fn new(after: u64, in_flight: usize) -> Arc<Self> {
        let (batches, served, warnings, indices) = Default::default();
        let in_flight = (in_flight as u64, Barrier::new(in_flight));
        Arc::new(Self { after, in_flight, batches, served, warnings, indices })
    }

    fn admit(&self, work: u64) -> Result<(), &'static str> {
        let Some(late) = self.batches.fetch_add(1, SeqCst).checked_sub(self.after) else {
            self.served.fetch_add(work, SeqCst);
            return Ok(());
        };
        if late < self.in_flight.0 {
            self.in_flight.1.wait();
        }
        Err("on purpose")
    }
}

struct Playouts(Arc<Fault>);

impl LeafQueue for Playouts {
    fn play_leaves(
        &self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        counts: &mut [PointCounts],
    ) -> Result<(), BackendError> {
        // A failed batch leaves results behind, which must not be counted.
        Simd::widest().play_leaves(batch, totals, counts)?;
        self.0.indices.lock().unwrap().push((batch.first_index(), batch.playouts()));
        self.0.admit(batch.playouts()).map_err(BackendError::Failed)
    }
}

impl Backend for Playouts {
    fn name(&self) -> &str {
        "device"
    }

    fn run_with_points(
        &mut self,
        _: &Batch<'_>,
        _: &mut [Totals],
        _: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        Err(BackendError::Unsupported("a search uses only the queue"))
    }

    fn queue(&self) -> Option<&(dyn LeafQueue + Sync)> {
        Some(self)
    }
}

struct Positions(Arc<Fault>, Network);

impl Device for Positions {
    fn network(&self) -> &Network {
        &self.1
    }

    fn run(
        &self,
        size: Size,
        inputs: &[Features],
        outputs: &mut [RawOutput],
    ) -> Result<(), RunError> {
        self.0.admit(inputs.len() as u64).map_err(RunError::Device)?;
        Session::new(&self.1).run(size, inputs, outputs)
    }

    fn best_batch(&self, _: Size) -> usize {
        4
    }
}

fn cpu(cores: usize) -> Threaded<Simd> {
    Threaded::new(Simd::widest(), NonZeroUsize::new(cores).unwrap())
}

fn on_queue(fault: &Arc<Fault>, cores: usize, settings: Settings) -> Engine {
    let warned = Arc::clone(fault);
    Engine::new(Playouts(Arc::clone(fault)), settings)
        .with_fallback(Box::new(cpu(cores)), move |_| _ = warned.warnings.fetch_add(1, SeqCst))
}

fn on_device(fault: &Arc<Fault>, cores: usize, settings: Settings) -> Engine {
    let (network, warned) = (tiny_network(), Arc::clone(fault));
    let device = Arc::new(Positions(Arc::clone(fault), network.clone()));
    let evaluator = NetworkEvaluator::new(network)
        .with_device(device, move |_| _ = warned.warnings.fetch_add(1, SeqCst));
    Engine::new(cpu(cores), settings).with_evaluator(evaluator)
}

fn tiny_network() -> Network {
    Network::from_bytes(&go_net::random::file(1)).unwrap()
}

fn first_move(engine: &mut Engine) -> Decision {
    engine.choose(&Game::new(Size::new(5).unwrap()), Color::Black, Komi::default()).unwrap()
}

/// A clock that never runs out.
const LONG: Option<Duration> = Some(Duration::from_secs(1 << 30));

#[test]
fn one_thread_searches_on_a_device_as_it_does_on_the_cpu() {
    let settings = settings(|s| {
        (s.playouts, s.visits, s.batch, s.playouts_per_leaf) =
            (Some(4000), Some(200), Some(4), Some(8));
    });
    let fault = Fault::new(u64::MAX, 1);
    let mut plain = Engine::new(cpu(1), settings.clone());
    assert_eq!(
        first_move(&mut on_queue(&fault, 1, settings.clone())).candidates,
        first_move(&mut plain).candidates
    );
    assert_eq!(fault.served.swap(0, SeqCst), 4000);
    let mut plain = plain.with_evaluator(NetworkEvaluator::new(tiny_network()));
    assert_eq!(
        first_move(&mut on_device(&fault, 1, settings)).candidates,
        first_move(&mut plain).candidates
    );
    assert!(fault.served.load(SeqCst) > 100);
}

#[test]
fn a_fault_with_playouts_in_flight_costs_a_warning_and_counts_nothing_twice() {
    for (after, time) in [(0, None), (9, None), (9, LONG)] {
        let fault = Fault::new(after, 4);
        let settings =
            settings(|s| (s.playouts, s.time, s.playouts_per_leaf) = (Some(6000), time, Some(4)));
        let mut engine = on_queue(&fault, 2, settings);
        let decision = first_move(&mut engine);
        assert_eq!((decision.playouts(), fault.warnings.load(SeqCst)), (6000, 1));
        assert!(engine.backend_name().starts_with("simd"));
        let mut indices = fault.indices.lock().unwrap().clone();
        indices.sort_unstable();
        assert!(indices.windows(2).all(|pair| pair[0].0 + pair[0].1 <= pair[1].0), "{indices:?}");
    }
}

#[test]
fn a_fault_with_positions_in_flight_costs_a_warning_and_no_visit() {
    for (after, in_flight, time) in [(0, 1, LONG), (1, 1, LONG), (40, 2, None), (40, 2, LONG)] {
        let fault = Fault::new(after, in_flight);
        let mut engine = on_device(&fault, 2, settings(|s| (s.visits, s.time) = (Some(400), time)));
        // The root's own visit is no candidate's.
        assert_eq!((first_move(&mut engine).playouts(), fault.warnings.load(SeqCst)), (399, 1));
        assert!(!engine.evaluator().unwrap().is_on_device());
    }
}

#[test]
fn without_a_spare_a_failed_queue_is_an_error() {
    let mut engine = Engine::new(Playouts(Fault::new(3, 1)), Settings::default());
    let error = engine.choose(&Game::new(Size::NINE), Color::Black, Komi::default()).unwrap_err();
    assert_eq!(error.to_string(), "on purpose");
}
