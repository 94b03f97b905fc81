//! Leela Zero's two commands, whose replies are written while the search runs.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use go_core::Color;

use super::arguments::{Failure, count};
use super::excerpt;
use super::session::{Reply, Session};
use crate::{Analysis, Variation, interval};

/// What a command asked for, which the server has still to run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stream {
    color: Color,
    interval: Duration,
    most_moves: usize,
    ends_in_move: bool,
}

impl Session {
    /// Reads the arguments, in any order.
    pub(super) fn ask_for_stream(&mut self, words: &[&str], ends_in_move: bool) -> Reply {
        let (color, interval) = (self.game.position().to_move(), Duration::from_secs(1));
        let mut stream = Stream { color, interval, most_moves: usize::MAX, ends_in_move };
        let hundredths = |count: u32| Duration::from_millis(10) * count.max(1);
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let mut value = || count(words.next().unwrap_or(&""));
            match (&*word.to_ascii_lowercase(), word.parse(), word.parse()) {
                (_, Ok(color), _) => stream.color = color,
                (_, _, Ok(number)) => stream.interval = hundredths(number),
                ("interval", ..) => stream.interval = hundredths(value()?),
                ("maxmoves", ..) => stream.most_moves = value()?.max(1) as usize,
                // Every move that has a playout is shown anyway.
                ("minmoves", ..) => _ = value()?,
                _ => {
                    return Err(Failure::new(format_args!(
                        "syntax error: {}: the arguments are a colour, an interval, minmoves N and maxmoves N",
                        excerpt(word)
                    )));
                }
            }
        }
        self.stream = Some(stream);
        Ok(String::new())
    }

    /// Writes the lines between a reply's first and its blank one. Unless the stream ends in a move, it
    /// lasts until `await_input` returns.
    pub(super) fn run_stream(
        &mut self,
        stream: Stream,
        output: &mut (impl Write + Send),
        await_input: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<Result<(), Failure>> {
        let reporter = Reporter { stream, state: Mutex::new((Ok(output), None)) };
        if stream.ends_in_move {
            let choice = self.genmove_observed(stream.color, &|analysis| reporter.offer(analysis));
            let output = reporter.into_output()?;
            if let Ok((choice, analysis)) = &choice {
                writeln!(output, "{}\nplay {choice}", stream.line(analysis))?;
            }
            return Ok(choice.map(drop));
        }
        let (komi, has_input) = (self.area_komi(), AtomicBool::new(false));
        let Self { engine, game, .. } = self;
        let searched = thread::scope(|scope| {
            let go_on = |analysis: &dyn Fn() -> Analysis| {
                reporter.offer(analysis) && !has_input.load(Ordering::Relaxed)
            };
            let ponder = move || engine.ponder(game, stream.color, komi, go_on);
            let search = thread::Builder::new().spawn_scoped(scope, ponder)?;
            let waited = await_input();
            has_input.store(true, Ordering::Relaxed);
            waited.map(|()| search.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        })?;
        let output = reporter.into_output()?;
        if let Ok(analysis) = &searched {
            writeln!(output, "{}", stream.line(analysis))?;
        }
        Ok(searched.map(drop).map_err(Failure::from))
    }
}

/// Shared by the threads of a search.
struct Reporter<W> {
    stream: Stream,
    /// The output or its failure, and when the interval under way began.
    state: Mutex<(io::Result<W>, Option<Instant>)>,
}

impl<W: Write> Reporter<W> {
    /// Writes a line if one is due, and says whether anyone still listens.
    fn offer(&self, analysis: &dyn Fn() -> Analysis) -> bool {
        let (output, since) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(out) = output
            && since.get_or_insert_with(Instant::now).elapsed() >= self.stream.interval
        {
            let line = self.stream.line(&analysis()) + "\n";
            if let Err(error) = out.write_all(line.as_bytes()).and_then(|()| out.flush()) {
                *output = Err(error);
            }
            *since = Some(Instant::now());
        }
        output.is_ok()
    }

    fn into_output(self) -> io::Result<W> {
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).0
    }
}

impl Stream {
    /// It is never empty, since a search always makes a playout.
    fn line(&self, analysis: &Analysis) -> String {
        let info = |(order, variation): (usize, &Variation)| {
            let Variation { play, totals, prior, .. } = variation;
            let (visits, rate) = (totals.playouts, totals.win_rate(self.color));
            let [least, _] = interval::wilson(rate * visits as f64, visits as f64);
            let [rate, prior, least] =
                [rate, *prior, least].map(|share| (share * 1e4).round() as u32);
            let moves = String::from_iter(variation.moves().map(|play| format!(" {play}")));
            format!(
                "info move {play} visits {visits} winrate {rate} prior {prior} lcb {least} order {order} pv{moves}"
            )
        };
        let shown = analysis.variations.iter().take(self.most_moves);
        Vec::from_iter(shown.enumerate().map(info)).join(" ")
    }
}
