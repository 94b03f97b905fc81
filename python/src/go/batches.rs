//! Batches of playouts.

use std::sync::atomic::Ordering::Relaxed;

use go_core::{Backend, Batch, Color, Job, PointTotals, Policy, Totals};
use go_simd::{Simd, Threaded};
use numpy::PyArrayDyn;
use pyo3::prelude::*;

use super::GoGame;
use crate::arguments::{self, in_range, value_error};
use crate::arrays::array;
use crate::interrupt::interruptible;

/// The playouts that each thread plays between two looks at Ctrl-C.
const PART: u64 = 4096;

/// What `playouts` found. Each array has the games first.
#[pyclass(frozen, get_all, module = "playout")]
pub(crate) struct GoPlayouts {
    /// How many playouts Black won.
    black_wins: Py<PyArrayDyn<i64>>,
    /// How many playouts White won.
    white_wins: Py<PyArrayDyn<i64>>,
    /// Black's mean lead by area, after komi.
    score: Py<PyArrayDyn<f64>>,
    /// [games, size, size], from 1 where Black always owned the point to -1 for White. None unless it was asked for.
    ownership: Option<Py<PyArrayDyn<f32>>>,
}

/// Plays `count` random games to their ends from each of `games`, which have one size.
///
/// `policy` is "uniform", "liberty" or "pattern". Playouts have simple ko and no suicide, and are scored by area. The
/// results depend on the seed, and not on the threads.
#[pyfunction]
#[pyo3(signature = (games, count, *, policy="uniform", ownership=false, seed=0, threads=1))]
pub(crate) fn playouts(
    py: Python<'_>,
    games: Vec<GoGame>,
    count: i128,
    policy: &str,
    ownership: bool,
    seed: i128,
    threads: i128,
) -> PyResult<GoPlayouts> {
    let size = super::engine::common_size("playouts", &games)?;
    let (count, seed) = (
        in_range("count", count, 1..=Batch::MAX_PLAYOUTS / games.len() as u64)?,
        arguments::seed(seed)?,
    );
    let policy: Policy = policy.parse().map_err(value_error)?;
    let mut backend = Threaded::new(Simd::widest(), arguments::threads(threads)?);
    let part = PART * backend.threads().get() as u64;

    let mut totals = vec![Totals::default(); games.len()];
    let mut owned = vec![0_i64; if ownership { games.len() * size.area() } else { 0 }];
    interruptible(py, |stop| {
        // Playout `i` of game `g` has the index `g * count + i`, however the work is cut up.
        let (mut next, end) = (0, count * games.len() as u64);
        while next < end && !stop.load(Relaxed) {
            let (first, played) = ((next / count) as usize, next % count);
            let (komi, most) =
                (games[first].full_komi(), if played > 0 { 1 } else { (part / count).max(1) });
            let together = games[first..]
                .iter()
                .take(most as usize)
                .take_while(|game| game.full_komi() == komi);
            let jobs = Vec::from_iter(
                together.map(|game| Job::new(*game.game.position(), (count - played).min(part))),
            );
            let batch = Batch::new(&jobs).map_err(value_error)?;
            let batch =
                batch.with_policy(policy).with_komi(komi).with_seed(seed).with_first_index(next);
            let mut found = vec![Totals::default(); jobs.len()];
            let mut points = vec![PointTotals::default(); if ownership { jobs.len() } else { 0 }];
            backend.run_with_points(&batch, &mut found, &mut points).map_err(value_error)?;
            totals[first..].iter_mut().zip(found).for_each(|(sum, found)| *sum += found);
            for (game, points) in (first..).zip(&points) {
                for point in size.points() {
                    let [black, white] = Color::BOTH.map(|color| points.owned(color, point) as i64);
                    owned[game * size.area() + point.index(size)] += black - white;
                }
            }
            next += batch.playouts();
        }
        PyResult::Ok(())
    })??;

    let wins = |color| {
        array(py, totals.iter().map(|totals| totals.wins(color) as i64).collect(), &[games.len()])
    };
    let scores = totals
        .iter()
        .zip(&games)
        .map(|(totals, game)| totals.mean_balance() - game.full_komi().get());
    let means = owned.iter().map(|&owned| (owned as f64 / count as f64) as f32);
    let ownership = ownership
        .then(|| array(py, means.collect(), &[games.len(), size.get(), size.get()]))
        .transpose()?;
    Ok(GoPlayouts {
        black_wins: wins(Color::Black)?.unbind(),
        white_wins: wins(Color::White)?.unbind(),
        score: array(py, scores.collect(), &[games.len()])?.unbind(),
        ownership: ownership.map(Bound::unbind),
    })
}
