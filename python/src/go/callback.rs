//! Searches whose evaluator is a Python function.
//!
//! Each search runs on a thread of its own, and sends its leaves to the caller's thread. That waits until every search
//! has sent some or has ended, and calls the function once for all. So batches are large even where searches are small,
//! they are the same in every run, and the function sees the caller's thread-local state, such as `torch.no_grad`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use go_core::{Color, Size};
use go_engine::{Engine, EngineError, Evaluation, Evaluator, EvaluatorError, Leaf, Settings};
use go_simd::Simd;
use numpy::prelude::*;
use playout_env::{GO_PLANES, observe_go};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::GoGame;
use crate::arguments::value_error;
use crate::arrays::{self, NUMBERS};
use crate::interrupt::{join, receive, spawn};

/// The most searches at once. Further games wait their turn.
const MAX_SEARCHES: usize = 256;

/// The most leaves from one search at once, unless the settings say otherwise.
const BATCH: usize = 32;

/// More than a node and its entry in the cache take on any board.
const BYTES_PER_VISIT: u64 = 16 << 10;

/// A tanh may overshoot by a rounding error.
const MAX_VALUE: f32 = 1.001;

enum Message {
    Leaves(Request),
    Ended,
}

struct Request {
    search: usize,
    observations: Vec<bool>,
    /// Gets the priors and the values.
    reply: Sender<(Vec<f32>, Vec<f32>)>,
}

struct Relay {
    search: usize,
    messages: Sender<Message>,
}

impl Evaluator for Relay {
    fn evaluate(
        &self,
        leaves: &[Leaf<'_>],
        evaluations: &mut [Evaluation],
    ) -> Result<(), EvaluatorError> {
        let area = leaves[0].game.size().area();
        let mut observations = vec![false; leaves.len() * area * GO_PLANES];
        leaves
            .iter()
            .zip(observations.chunks_mut(area * GO_PLANES))
            .for_each(|(leaf, out)| observe_go(leaf.game, out));
        let (reply, replies) = mpsc::channel();
        // If the caller has given up, `reply` is dropped, and the next line fails.
        drop(self.messages.send(Message::Leaves(Request {
            search: self.search,
            observations,
            reply,
        })));
        let (priors, values) = replies.recv()?;
        for ((leaf, evaluation), (priors, value)) in
            leaves.iter().zip(evaluations).zip(priors.chunks(area + 1).zip(values))
        {
            evaluation.priors.copy_from_slice(priors);
            let for_black =
                if leaf.game.position().to_move() == Color::Black { value } else { -value };
            evaluation.win_rate = 0.5 + 0.5 * for_black.clamp(-1.0, 1.0);
        }
        Ok(())
    }

    fn batch_size(&self, _: Size) -> usize {
        BATCH
    }
}

/// Tells the caller's thread that a search thread has ended, also by a panic.
struct EndOnDrop(Sender<Message>);

impl Drop for EndOnDrop {
    fn drop(&mut self) {
        drop(self.0.send(Message::Ended));
    }
}

/// Calls `search` on each of the `games`, with an engine that asks `function`. Each gets a new engine, since the function
/// may have learned since it was last called. Game `i` has the seed `settings.seed + i`.
pub(super) fn search_all<T: Send>(
    function: &Bound<'_, PyAny>,
    settings: &Settings,
    (size, games): (Size, &[GoGame]),
    search: impl Fn(&mut Engine, &GoGame, &AtomicBool) -> Result<T, EngineError> + Sync,
) -> PyResult<Vec<Result<T, EngineError>>> {
    let (py, function, searches) =
        (function.py(), function.as_unbound(), games.len().min(MAX_SEARCHES));
    let (stop, mut settings) = (&AtomicBool::new(false), settings.clone());
    // A new engine clears its cache, which for a small search would otherwise take longer than the search.
    let needed =
        settings.visits.map(|visits| visits.saturating_add(16).saturating_mul(BYTES_PER_VISIT));
    settings.memory = needed.unwrap_or(u64::MAX).min(settings.memory / searches as u64);

    let work = |number: usize, end: EndOnDrop| {
        let mine = games
            .iter()
            .enumerate()
            .skip(number)
            .step_by(searches)
            .take_while(|_| !stop.load(Relaxed));
        Vec::from_iter(mine.map(|(place, game)| {
            let mut settings = settings.clone();
            settings.seed = settings.seed.wrapping_add(place as u64);
            let relay = Relay { search: number, messages: end.0.clone() };
            (
                place,
                search(
                    &mut Engine::new(Simd::widest(), settings).with_evaluator(relay),
                    game,
                    stop,
                ),
            )
        }))
    };
    py.detach(|| {
        thread::scope(|scope| {
            let ((sender, messages), mut workers) = (mpsc::channel(), Vec::new());
            let spawned = (0..searches).try_for_each(|number| {
                let (end, work) = (EndOnDrop(sender.clone()), &work);
                spawn(scope, move || work(number, end)).map(|worker| workers.push(worker))
            });
            let served = spawned.and_then(|()| serve(function, size, &messages, searches));
            // After an error, this ends the searches that are left.
            stop.store(true, Relaxed);
            drop(messages);
            let results = Vec::from_iter(workers.into_iter().map(join));
            served?;
            let mut results = Vec::from_iter(
                results.into_iter().collect::<PyResult<Vec<_>>>()?.into_iter().flatten(),
            );
            results.sort_by_key(|&(place, _)| place);
            Ok(results.into_iter().map(|(_, result)| result).collect())
        })
    })
}

/// Answers leaves until all the `running` searches have ended.
fn serve(
    function: &Py<PyAny>,
    size: Size,
    messages: &Receiver<Message>,
    mut running: usize,
) -> PyResult<()> {
    let mut waiting = Vec::new();
    while running > 0 {
        match receive(messages)? {
            Some(Message::Leaves(request)) => waiting.push(request),
            Some(Message::Ended) | None => running -= 1,
        }
        if running > 0 && waiting.len() == running {
            waiting.sort_by_key(|request| request.search);
            Python::attach(|py| answer(function.bind(py), size, &std::mem::take(&mut waiting)))?;
        }
    }
    Ok(())
}

fn answer(function: &Bound<'_, PyAny>, size: Size, requests: &[Request]) -> PyResult<()> {
    function.py().check_signals()?;
    let observations =
        Vec::from_iter(requests.iter().map(|request| &request.observations[..])).concat();
    let (cells, actions) = (size.area() * GO_PLANES, size.area() + 1);
    let leaves = observations.len() / cells;
    let answer = function.call1((arrays::array(
        function.py(),
        observations,
        &[leaves, size.get(), size.get(), GO_PLANES],
    )?,))?;
    let pair: (Bound<'_, PyAny>, Bound<'_, PyAny>) = answer.extract().map_err(|_| {
        PyTypeError::new_err("GoEngine: the evaluator must return a tuple, (priors, values)")
    })?;
    let read = |name, object, shape: &[usize], range: std::ops::RangeInclusive<f32>, in_words| {
        let what = format!("GoEngine: the evaluator's {name}");
        let array = arrays::read::<f32>(&what, object, NUMBERS)?;
        arrays::check_shape(&what, array.shape(), shape)?;
        match array.as_slice()?.iter().find(|number| !range.contains(number)) {
            Some(number) => {
                Err(value_error(format_args!("{what} must be {in_words}, and one is {number}")))
            }
            None => Ok(array.to_vec()?),
        }
    };
    let priors = read(
        "priors",
        &pair.0,
        &[leaves, actions],
        0.0..=f32::MAX,
        "finite and 0 or more, as after a softmax",
    )?;
    let values = read("values", &pair.1, &[leaves], -MAX_VALUE..=MAX_VALUE, "from -1 to 1")?;
    let mut first = 0;
    for request in requests {
        let end = first + request.observations.len() / cells;
        drop(
            request.reply.send((
                priors[first * actions..end * actions].to_vec(),
                values[first..end].to_vec(),
            )),
        );
        first = end;
    }
    Ok(())
}
