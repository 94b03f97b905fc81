//! Game records.

use std::collections::BTreeMap;
use std::path::PathBuf;

use go_sgf::{Collection, Node, Replay};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};

use super::game::{GoGame, ruleset};
use crate::arguments::{self, in_range, value_error};

/// The games in the text or the bytes of an SGF, GIB or NGF file, in any encoding. str() gives them as clean SGF, with
/// their variations and comments, and len() counts them.
#[pyclass(frozen, module = "playout")]
pub(crate) struct GoRecord {
    record: Collection,
    /// How a message about it starts.
    name: String,
}

impl GoRecord {
    fn parse(py: Python<'_>, bytes: &[u8], name: String) -> PyResult<Self> {
        match py.detach(|| Collection::read(bytes)) {
            Ok(record) => Ok(Self { record, name }),
            Err(cause) => Err(value_error(format_args!("{name}: {cause}"))),
        }
    }

    fn root(&self, index: i128) -> PyResult<Node<'_>> {
        let root = usize::try_from(index).ok().and_then(|index| self.record.games().nth(index));
        root.ok_or_else(|| {
            value_error(format_args!(
                "{}: index is from 0 to {}, and not {index}",
                self.name,
                self.__len__() - 1
            ))
        })
    }
}

#[pymethods]
impl GoRecord {
    #[new]
    fn new(data: &Bound<'_, PyAny>) -> PyResult<Self> {
        let bytes = match (data.cast::<PyBytes>(), data.cast::<PyString>()) {
            (Ok(bytes), _) => bytes.as_bytes(),
            (_, Ok(text)) => text.to_str()?.as_bytes(),
            _ => {
                return Err(PyTypeError::new_err(
                    "GoRecord takes str or bytes, and GoRecord.read takes a path",
                ));
            }
        };
        Self::parse(data.py(), bytes, "GoRecord".into())
    }

    /// Reads a file.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Self::parse(
            py,
            &arguments::read_file(py, &path, Collection::MAX_BYTES)?,
            path.display().to_string(),
        )
    }

    /// The values of each property in the first node of game `index`, such as {"PB": ["Go Seigen"], "RE": ["B+R"]}.
    #[pyo3(signature = (index=0))]
    fn properties(&self, index: i128) -> PyResult<BTreeMap<&str, Vec<String>>> {
        let properties = self.root(index)?.properties();
        Ok(properties
            .map(|property| {
                (
                    property.name(),
                    property.values().map(|value| value.text().into_owned()).collect(),
                )
            })
            .collect())
    }

    /// Game `index` after so many `moves` of its main line, or at its end.
    ///
    /// `komi` and `rules` replace the record's. Without any komi, a game has 7.5, or 0.5 with handicap stones.
    #[pyo3(signature = (moves=None, *, index=0, komi=None, rules=None))]
    fn game(
        &self,
        py: Python<'_>,
        moves: Option<i128>,
        index: i128,
        komi: Option<f64>,
        rules: Option<&str>,
    ) -> PyResult<GoGame> {
        let refusal = |cause| value_error(format_args!("{}: {cause}", self.name));
        let mut replay = Replay::new(self.root(index)?).map_err(refusal)?;
        if let Some(rules) = rules {
            replay = replay.with_rules(ruleset(rules)?);
        } else if let Err(unknown) = replay.ruleset() {
            let warning =
                format!("{}: {unknown}; taking {} rules", self.name, replay.game().rules());
            arguments::warn(py, &warning)?;
        }
        let wanted = moves.and_then(|moves| usize::try_from(moves).ok()).unwrap_or(usize::MAX);
        py.detach(|| replay.advance_to(wanted)).map_err(refusal)?;
        moves.map(|moves| in_range("moves", moves, 0..=replay.moves_played())).transpose()?;
        let handicap = replay.handicap_stones();
        let komi = match komi {
            Some(komi) => arguments::komi(komi)?,
            None => replay.komi().map_err(refusal)?.unwrap_or(replay.usual_komi()),
        };
        Ok(GoGame { game: replay.into_game(), komi, handicap })
    }

    fn __len__(&self) -> usize {
        self.record.games().count()
    }

    fn __str__(&self) -> String {
        self.record.to_string()
    }
}
