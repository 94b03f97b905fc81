//! Makes each of the three environments.

#![expect(clippy::too_many_arguments, reason = "they are Python's keywords")]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gdl::{Budget, Network, Numbering, Rules};
use go_core::KoRule;
use playout_env::{Autoreset, GO_PLANES, GoRules, IdleSlide, Options, TILE_PLANES};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::{Axes, Env, exception};
use crate::arguments::{self, choice, in_range, value_error};
use crate::interrupt::interruptible;

fn options(games: i128, seed: i128, threads: i128, autoreset: &str) -> PyResult<Options> {
    let mut options = Options::new(in_range("games", games, 1..=Options::MAX_GAMES)?);
    (options.seed, options.threads) = (arguments::seed(seed)?, arguments::threads(threads)?);
    let modes = [("same_step", Autoreset::SameStep), ("next_step", Autoreset::NextStep)];
    options.autoreset = choice("autoreset", autoreset, &modes)?;
    Ok(options)
}

/// A batch of games of Go, without suicide, scored by area as they stand.
///
/// An action is a point from the top left in reading order, or size² for the pass. `legal` is [games, size² + 1].
/// Observations are pgx's [games, size, size, 17]: plane 2k has the stones of the side to move as they were k moves
/// ago, plane 2k + 1 its opponent's, and plane 16 is set if White is to move. Rewards are [games, 2], Black's and then
/// White's: 1 for a win, -1 for a loss, and otherwise 0.
///
/// `ko` is "simple", or the superko "positional" or "situational". A game ends after two passes or `max_moves`, which
/// is 2 * size² by default. With `autoreset="next_step"`, a step that ends a game shows its end, and the next step
/// ignores that game's action and starts it again. `seed` is for `sample`.
#[pyclass(extends = Env, module = "playout")]
pub(crate) struct GoEnv(GoRules);

#[pymethods]
impl GoEnv {
    #[new]
    #[pyo3(signature = (size=9, games=1024, komi=7.5, seed=0, threads=1, *, ko="simple", max_moves=None, autoreset="same_step"))]
    fn new(
        py: Python<'_>,
        size: i128,
        games: i128,
        komi: f64,
        seed: i128,
        threads: i128,
        ko: &str,
        max_moves: Option<i128>,
        autoreset: &str,
    ) -> PyResult<PyClassInitializer<Self>> {
        let mut rules = GoRules::new(arguments::size(size)?);
        let kos = [
            ("simple", KoRule::Simple),
            ("positional", KoRule::Positional),
            ("situational", KoRule::Situational),
        ];
        (rules.komi, rules.ko) = (arguments::komi(komi)?, choice("ko", ko, &kos)?);
        rules.max_moves =
            in_range("max_moves", max_moves.unwrap_or(rules.max_moves.into()), 1..=u16::MAX)?;
        let (options, side) = (options(games, seed, threads, autoreset)?, rules.size.get());
        let env = py
            .detach(|| playout_env::Env::go(rules, &options))
            .map_err(|error| exception("GoEnv", &error))?;
        let axes = Axes { observation: &[side, side, GO_PLANES], players: &[], rewards: &[2] };
        Ok(PyClassInitializer::from(Env::new("GoEnv", env, &axes)).add_subclass(Self(rules)))
    }

    /// The side of the board.
    #[getter]
    fn size(&self) -> usize {
        self.0.size.get()
    }

    /// White's points for moving second.
    #[getter]
    fn komi(&self) -> f64 {
        self.0.komi.get()
    }
}

/// A batch of games of 2048.
///
/// The actions 0 to 3 slide left, up, right and down, as in pgx. Observations are [games, 4, 4, 31]: a cell has plane 0
/// set if it is empty, and plane r for the tile 2**r. Rewards are [games]: the sum of the tiles that the slide made.
///
/// A slide that moves nothing is illegal. With `ignore_illegal` it leaves its game as it is instead. `autoreset` is as
/// in GoEnv.
#[pyclass(extends = Env, module = "playout")]
pub(crate) struct Game2048Env;

#[pymethods]
impl Game2048Env {
    #[new]
    #[pyo3(signature = (games=1024, seed=0, threads=1, *, ignore_illegal=false, autoreset="same_step"))]
    fn new(
        py: Python<'_>,
        games: i128,
        seed: i128,
        threads: i128,
        ignore_illegal: bool,
        autoreset: &str,
    ) -> PyResult<PyClassInitializer<Self>> {
        let options = options(games, seed, threads, autoreset)?;
        let idle_slide = if ignore_illegal { IdleSlide::Ignored } else { IdleSlide::Refused };
        let env = py.detach(|| playout_env::Env::game2048(idle_slide, &options));
        let env = env.map_err(|error| exception("Game2048Env", &error))?;
        let axes = Axes { observation: &[4, 4, TILE_PLANES], players: &[], rewards: &[] };
        Ok(PyClassInitializer::from(Env::new("Game2048Env", env, &axes)).add_subclass(Self))
    }
}

/// A batch of games whose rules are in Game Description Language.
///
/// `rules` is the sheet's text or bytes, or its path. A str is the text if it has a bracket and names no file. The sheet must
/// ground within `memory` MiB.
///
/// Every role acts in every step, so actions are [games, roles], and are places in `moves[role]`. `legal` is
/// [games, roles, action_count]. Observations are [games, len(facts)]. Rewards are [games, roles]: each role's goal
/// divided by 100 when the game ends. `autoreset` is as in GoEnv, and `seed` is for `sample`.
#[pyclass(extends = Env, module = "playout")]
pub(crate) struct GdlEnv {
    /// The roles' names.
    #[pyo3(get)]
    roles: Vec<String>,
    numbering: Numbering,
}

#[pymethods]
impl GdlEnv {
    #[new]
    #[pyo3(signature = (rules, games=1024, seed=0, threads=1, *, memory=512, autoreset="same_step"))]
    fn new(
        rules: &Bound<'_, PyAny>,
        games: i128,
        seed: i128,
        threads: i128,
        memory: i128,
        autoreset: &str,
    ) -> PyResult<PyClassInitializer<Self>> {
        let (py, options) = (rules.py(), options(games, seed, threads, autoreset)?);
        let budget = Budget::default()
            .with_memory(in_range("memory", memory, 1..=8192_usize)?.saturating_mul(1 << 20));
        let (rules, name) = read_rules(rules)?;
        let network =
            interruptible(py, |stop| Network::ground(&rules, &budget.with_stop(Arc::clone(stop))))?
                .map_err(|cause| {
                    value_error(format_args!(
                        "{name}: cannot list the game's facts and moves: {cause}"
                    ))
                })?;
        let (env, numbering) =
            py.detach(|| (playout_env::Env::gdl(&network, &options), network.numbering()));
        let (env, roles) = (env.map_err(|error| exception(&name, &error))?, rules.roles().to_vec());
        let axes = Axes {
            observation: &[numbering.facts().len()],
            players: &[roles.len()],
            rewards: &[roles.len()],
        };
        Ok(PyClassInitializer::from(Env::new("GdlEnv", env, &axes))
            .add_subclass(Self { roles, numbering }))
    }

    /// The fact in each place of an observation, as the rules spell it. They are sorted.
    #[getter]
    fn facts(&self) -> &[String] {
        self.numbering.facts()
    }

    /// For each role, the move that each action stands for. They are sorted.
    #[getter]
    fn moves(&self) -> Vec<&[String]> {
        self.numbering.moves().collect()
    }
}

/// The rules, and how a message about them starts.
fn read_rules(rules: &Bound<'_, PyAny>) -> PyResult<(Rules, String)> {
    let (py, mut name) = (rules.py(), "GdlEnv".to_owned());
    let is_text = |text: &String| text.contains('(') && !Path::new(text).exists();
    let bytes = if let Ok(bytes) = rules.cast::<PyBytes>() {
        bytes.as_bytes().to_vec()
    } else if let Some(text) = rules.extract().ok().filter(is_text) {
        text.into_bytes()
    } else {
        let path: PathBuf = rules.extract()?;
        name = format!("GdlEnv: {}", path.display());
        arguments::read_file(py, &path, gdl::kif::MAX_BYTES)?
    };
    if bytes.len() > gdl::kif::MAX_BYTES {
        return Err(value_error(format_args!(
            "{name}: the sheet is over the limit of {} MiB",
            gdl::kif::MAX_BYTES >> 20
        )));
    }
    let rules = py.detach(|| encoding_rs::UTF_8.decode(&bytes).0.parse::<Rules>());
    let rules = rules.map_err(|cause| value_error(format_args!("{name}: {cause}")))?;
    for warning in rules.warnings() {
        arguments::warn(py, &format!("{name}: {warning}"))?;
    }
    Ok((rules, name))
}
