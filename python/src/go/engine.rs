//! The Go engine.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use go_core::{Batch, Size};
use go_engine::go_net::Network;
use go_engine::{Analysis, Choice, Engine, EngineError, Level, NetworkEvaluator, Settings};
use go_simd::{Simd, Threaded};
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use super::{GoAnalysis, GoCount, GoGame, callback};
use crate::arguments::{self, choice, in_range, value_error};
use crate::interrupt::interruptible;

/// Chooses moves, analyses positions and counts games. Ctrl-C stops a search, and the engine can be used again.
///
/// `evaluator` is "network", "playouts", or your own function. The network is the built-in one, or the KataGo file
/// `network`. A search ends at the first of its limits: `visits`, which are playouts if there is no network, and
/// `seconds`. Without either it takes a second or two, or 800 visits with a function. `level` goes from 1 for a beginner
/// to 10. `puct` sets numbers of the search by name, such as {"root_noise": 0.25}.
///
/// A function gets GoEnv's observations, [batch, size, size, 17], and returns (priors, values). Priors are
/// [batch, size² + 1] and not negative; illegal moves are ignored, and the rest are scaled to a sum of 1. Values are
/// [batch], from -1 to 1 for the side to move. It is called on your thread, with up to `batch` leaves from each search.
/// Its exception reaches you. Nothing is kept between searches, so it may go on learning, and each has a new seed.
#[pyclass(module = "playout")]
pub(crate) struct GoEngine {
    /// The lock only makes it `Sync`. With a function, this engine keeps the settings and counts games.
    engine: Mutex<Engine>,
    function: Option<Py<PyAny>>,
}

pub(super) fn common_size(name: &str, games: &[GoGame]) -> PyResult<Size> {
    let size = games
        .first()
        .ok_or_else(|| value_error(format_args!("{name}: there are no games")))?
        .game
        .size();
    match games.iter().position(|game| game.game.size() != size) {
        Some(other) => {
            Err(value_error(format_args!("{name}: game {other} has another size than game 0")))
        }
        None => Ok(size),
    }
}

fn exception(error: EngineError) -> PyErr {
    PyRuntimeError::new_err(format!("GoEngine: {error}"))
}

fn open_network(py: Python<'_>, path: Option<PathBuf>) -> PyResult<NetworkEvaluator> {
    let Some(path) = path else { return Ok(py.detach(NetworkEvaluator::built_in)) };
    std::fs::File::open(&path).map_err(|error| arguments::os_error(&error, &path))?;
    let network = py.detach(|| Network::open(&path));
    network
        .map(NetworkEvaluator::new)
        .map_err(|cause| value_error(format_args!("cannot read the network {path:?}: {cause}")))
}

fn analyze(engine: &mut Engine, game: &GoGame, stop: &AtomicBool) -> Result<Analysis, EngineError> {
    engine.analyze_while(&game.game, game.color(), game.full_komi(), |_| !stop.load(Relaxed))
}

impl GoEngine {
    fn engine(&mut self) -> &mut Engine {
        self.engine.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// There is a result for each game.
    fn search_all<T: Send>(
        &mut self,
        py: Python<'_>,
        games: &[GoGame],
        search: impl Fn(&mut Engine, &GoGame, &AtomicBool) -> Result<T, EngineError> + Sync,
    ) -> PyResult<Vec<T>> {
        let (function, engine) =
            (self.function.as_ref().map(|function| function.bind(py).clone()), self.engine());
        let results = match function {
            Some(function) => {
                let settings = engine.settings_mut();
                let results = callback::search_all(
                    &function,
                    settings,
                    (common_size("GoEngine", games)?, games),
                    search,
                )?;
                settings.seed = settings.seed.wrapping_add(games.len() as u64);
                results
            }
            None => interruptible(py, |stop| {
                games
                    .iter()
                    .take_while(|_| !stop.load(Relaxed))
                    .map(|game| search(engine, game, stop))
                    .collect()
            })?,
        };
        results.into_iter().map(|result| result.map_err(exception)).collect()
    }
}

#[pymethods]
impl GoEngine {
    #[new]
    #[pyo3(signature = (
        evaluator=None, *, network=None, visits=None, seconds=None, level=10, threads=1, seed=0, batch=None, puct=None
    ))]
    #[pyo3(
        text_signature = "(evaluator='network', *, network=None, visits=None, seconds=None, level=10, \
        threads=1, seed=0, batch=None, puct=None)"
    )]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python<'_>,
        evaluator: Option<Bound<'_, PyAny>>,
        network: Option<PathBuf>,
        visits: Option<i128>,
        seconds: Option<f64>,
        level: i128,
        threads: i128,
        seed: i128,
        batch: Option<i128>,
        puct: Option<BTreeMap<String, f32>>,
    ) -> PyResult<Self> {
        let mut settings = Settings::default();
        // The first visit is the root's, so it takes two to have a move.
        settings.visits =
            visits.map(|visits| in_range("visits", visits, 2..=Batch::MAX_PLAYOUTS)).transpose()?;
        (settings.playouts, settings.time) =
            (settings.visits, seconds.map(arguments::seconds).transpose()?);
        settings.level =
            Level::new(in_range("level", level, 1..=Level::FULL.get())?).map_err(value_error)?;
        settings.batch =
            batch.map(|batch| in_range("batch", batch, 1..=Settings::MAX_BATCH)).transpose()?;
        settings.seed = arguments::seed(seed)?;
        puct.iter()
            .flatten()
            .try_for_each(|(name, &value)| settings.puct.set(name, value))
            .map_err(value_error)?;

        let (uses_network, function) = match evaluator {
            None => (true, None),
            Some(function) if function.is_callable() => (false, Some(function.unbind())),
            Some(name) => {
                let name: String = name
                    .extract()
                    .map_err(|_| PyTypeError::new_err("evaluator is a name or a function"))?;
                (choice("evaluator", &name, &[("network", true), ("playouts", false)])?, None)
            }
        };
        if network.is_some() && !uses_network {
            return Err(value_error("network needs the evaluator \"network\""));
        }
        if !uses_network && function.is_none() && (settings.level < Level::FULL || puct.is_some()) {
            return Err(value_error(
                "level and puct need a network or a function, and not playouts",
            ));
        }
        let mut engine =
            Engine::new(Threaded::new(Simd::widest(), arguments::threads(threads)?), settings);
        if uses_network {
            engine = engine.with_evaluator(open_network(py, network)?);
        }
        Ok(Self { engine: Mutex::new(engine), function })
    }

    /// The action to play. It passes once the game is settled. With `resign`, a hopeless game gives None.
    #[pyo3(signature = (game, *, resign=false))]
    fn choose(&mut self, py: Python<'_>, game: GoGame, resign: bool) -> PyResult<Option<usize>> {
        self.engine().settings_mut().resign_below =
            if resign { Settings::default().resign_below } else { 0.0 };
        let size = game.game.size();
        let choices = self.search_all(py, &[game], |engine, game, stop| {
            engine.choose_while(&game.game, game.color(), game.full_komi(), |_| !stop.load(Relaxed))
        })?;
        Ok(match choices[0].choice {
            Choice::Move(play) => Some(play.index(size)),
            Choice::Resign => None,
        })
    }

    /// Searches a position to the limits.
    fn analyze(&mut self, py: Python<'_>, game: GoGame) -> PyResult<GoAnalysis> {
        Ok(self.analyze_many(py, vec![game])?.remove(0))
    }

    /// Analyses each game. With a function they must have one size, and up to 256 are searched at once and share its
    /// calls, which makes self-play far faster.
    fn analyze_many(&mut self, py: Python<'_>, games: Vec<GoGame>) -> PyResult<Vec<GoAnalysis>> {
        let analyses =
            if games.is_empty() { Vec::new() } else { self.search_all(py, &games, analyze)? };
        games
            .iter()
            .zip(analyses)
            .map(|(game, analysis)| GoAnalysis::new(py, game.game.size(), analysis))
            .collect()
    }

    /// Finds the dead stones of a finished game, and counts it under its rules. With a function, playouts find them.
    fn count(&mut self, py: Python<'_>, game: GoGame) -> PyResult<GoCount> {
        let engine = self.engine();
        GoCount::new(
            py,
            &interruptible(py, |_| engine.final_count(&game.game, game.full_komi()))?
                .map_err(exception)?,
        )
    }

    // A model that holds its engine makes a cycle, which Python can collect only through these.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.function)
    }

    fn __clear__(&mut self) {
        self.function = None;
    }
}
