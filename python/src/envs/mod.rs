//! What the three environments have in common.

mod games;

use numpy::prelude::*;
use playout_env::{Error, Outputs};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::{self, value_error};
use crate::arrays::{self, Array, INTEGERS, Recycler};
pub(crate) use games::{Game2048Env, GdlEnv, GoEnv};

pyo3::create_exception!(
    playout,
    IllegalActionError,
    PyValueError,
    "An action or a move breaks the rules. No game has moved."
);

/// A batch of games that step together: the base of GoEnv, Game2048Env and GdlEnv.
///
/// Every array has the games first. An array that a call returns is yours, and no later call changes it.
#[pyclass(subclass, module = "playout")]
pub(crate) struct Env {
    /// The subclass, which starts each message.
    name: &'static str,
    env: playout_env::Env,
    observations: Recycler<bool>,
    legal: Recycler<bool>,
    rewards: Recycler<f32>,
    done: Recycler<bool>,
    action_shape: Vec<usize>,
    /// A copy, which no other Python thread can change during a step.
    actions: Vec<u32>,
    /// The start of a message about the actions.
    actions_name: String,
}

/// The axes that follow the games'.
struct Axes<'a> {
    observation: &'a [usize],
    players: &'a [usize],
    rewards: &'a [usize],
}

fn exception(name: &str, error: &Error) -> PyErr {
    let message = format!("{name}: {error}");
    match error {
        Error::IllegalAction { .. } => IllegalActionError::new_err(message),
        Error::Memory(_) => PyMemoryError::new_err(message),
        _ => value_error(message),
    }
}

impl Env {
    fn new(name: &'static str, env: playout_env::Env, axes: &Axes<'_>) -> Self {
        let shape = env.shape();
        let after_games = |axes: &[usize]| [&[shape.games], axes].concat();
        Self {
            name,
            env,
            observations: Recycler::new(after_games(axes.observation)),
            legal: Recycler::new(after_games(&[axes.players, &[shape.actions]].concat())),
            rewards: Recycler::new(after_games(axes.rewards)),
            done: Recycler::new(after_games(&[])),
            action_shape: after_games(axes.players),
            actions: vec![0; shape.games * shape.players],
            actions_name: format!("{name}: the actions"),
        }
    }

    fn read_actions(&mut self, actions: &Bound<'_, PyAny>) -> PyResult<()> {
        let actions = arrays::read::<i64>(&self.actions_name, actions, INTEGERS)?;
        arrays::check_shape(&self.actions_name, actions.shape(), &self.action_shape)?;
        let (actions, mut all_bits) = (actions.as_slice()?, 0);
        for (copy, &action) in self.actions.iter_mut().zip(actions) {
            (*copy, all_bits) = (action as u32, all_bits | action);
        }
        if u32::try_from(all_bits).is_ok() {
            return Ok(());
        }
        let (place, shape) = (
            actions.iter().position(|&action| u32::try_from(action).is_err()).unwrap_or(0),
            self.env.shape(),
        );
        let (name, game, action, last) =
            (self.name, place / shape.players, actions[place], shape.actions - 1);
        Err(IllegalActionError::new_err(format!(
            "{name}: game {game}: action {action} is illegal: actions go from 0 to {last}"
        )))
    }

    fn seed(&mut self, seed: &Bound<'_, PyAny>) -> PyResult<()> {
        if seed.len().is_err() {
            self.env.seed(arguments::seed(seed.extract()?)?);
            return Ok(());
        }
        let seeds = seed.try_iter()?.map(|seed| arguments::seed(seed?.extract()?));
        let seeds = seeds.take(self.env.shape().games + 1).collect::<PyResult<Vec<_>>>()?;
        arrays::check_shape(
            &format!("{}: the seeds", self.name),
            &[seed.len()?],
            &[self.env.shape().games],
        )?;
        self.env.seed_each(&seeds).map_err(|error| exception(self.name, &error))
    }
}

#[pymethods]
impl Env {
    /// Starts every game again, and returns (observations, legal).
    ///
    /// `seed` is one number, or one for each game. Without it, the random numbers go on from where they were.
    #[pyo3(signature = (seed=None))]
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<(Array<'py, bool>, Array<'py, bool>)> {
        let (mut observations, mut legal) = (self.observations.take(py)?, self.legal.take(py)?);
        seed.map(|seed| self.seed(seed)).transpose()?;
        let slices = (observations.0.as_slice_mut()?, legal.0.as_slice_mut()?);
        py.detach(|| self.env.reset(slices.0, slices.1))
            .map_err(|error| exception(self.name, &error))?;
        Ok((observations.1, legal.1))
    }

    /// Plays an action in each game, and returns (observations, legal, rewards, done).
    ///
    /// A game that ends starts again: its reward and `done` belong to the old game, and its observation and mask to
    /// the new one, unless autoreset is "next_step". If any action is illegal, IllegalActionError is raised and no
    /// game moves.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        self.read_actions(actions)?;
        let (mut observations, mut legal) = (self.observations.take(py)?, self.legal.take(py)?);
        let (mut rewards, mut done) = (self.rewards.take(py)?, self.done.take(py)?);
        let outputs = Outputs {
            observations: observations.0.as_slice_mut()?,
            legal: legal.0.as_slice_mut()?,
            rewards: rewards.0.as_slice_mut()?,
            done: done.0.as_slice_mut()?,
        };
        py.detach(|| self.env.step(&self.actions, outputs))
            .map_err(|error| exception(self.name, &error))?;
        (observations.1, legal.1, rewards.1, done.1).into_pyobject(py)
    }

    /// Returns random legal actions for `step`, each with the same chance.
    fn sample<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py, i64>> {
        py.detach(|| self.env.sample(&mut self.actions))
            .map_err(|error| exception(self.name, &error))?;
        arrays::array(
            py,
            self.actions.iter().map(|&action| action.into()).collect(),
            &self.action_shape,
        )
    }

    /// How many games there are.
    #[getter]
    fn games(&self) -> usize {
        self.env.shape().games
    }

    /// How many different actions there are, which is the last axis of `legal`.
    #[getter]
    fn action_count(&self) -> usize {
        self.env.shape().actions
    }

    /// The shape of one game's observation.
    #[getter]
    fn observation_shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.observations.shape()[1..])
    }

    fn __repr__(&self) -> String {
        format!("<{} with observations of the shape {:?}>", self.name, self.observations.shape())
    }
}
