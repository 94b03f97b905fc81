//! The analysis commands, whose replies are written while the search runs.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use go_core::Color;

use super::arguments::Failure;
use super::pondering::ponder_until_input;
use super::session::{Reply, Session};
use super::stream_options::{Dialect, Stream};
use crate::search::{Purpose, Request};
use crate::{Analysis, PredictedOwnership};

/// The playouts behind the ownership that the playout search shows. Its standard error is about 0.04.
const OWNERSHIP_PLAYOUTS: u64 = 512;

impl Session {
    pub(super) fn ask_for_stream(
        &mut self,
        words: &[&str],
        dialect: Dialect,
        ends_in_move: bool,
    ) -> Reply {
        self.stream = Some(Stream::read(words, &self.game, dialect, ends_in_move)?);
        Ok(String::new())
    }

    /// Writes the lines between a reply's first and its blank one. Unless the stream ends in a move, it
    /// lasts until `await_input` returns.
    pub(super) fn run_stream(
        &mut self,
        stream: &Stream,
        output: &mut (impl Write + Send),
        await_input: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<Result<(), Failure>> {
        let ownership = self.ownership_by_playouts(stream);
        let line = |analysis: &Analysis| stream.line(analysis, ownership.as_ref());
        let reporter = Reporter { stream, state: Mutex::new((Ok(output), None)) };
        let observer = |analysis: &dyn Fn() -> Analysis| reporter.offer(|| line(&analysis()));
        let last_lines = if stream.ends_in_move {
            let moved = self.genmove_observed(stream, &observer);
            moved.map(|(choice, analysis)| format!("{}\nplay {choice}", line(&analysis)))
        } else {
            let request = stream.shape(Request::new(
                &self.game,
                stream.color,
                self.full_komi(),
                Purpose::Pondering,
            ));
            let searched = ponder_until_input(&mut self.engine, request, &observer, await_input)?;
            searched.map(|analysis| line(&analysis)).map_err(Failure::from)
        };
        let output = reporter.into_output()?;
        if let Ok(lines) = &last_lines {
            writeln!(output, "{lines}")?;
        }
        Ok(last_lines.map(drop))
    }

    /// The playout search keeps no ownership, so a stream that wants one gets it beforehand. A backend that
    /// fails here fails in the search too, which reports it.
    fn ownership_by_playouts(&mut self, stream: &Stream) -> Option<PredictedOwnership> {
        if self.engine.evaluator_on(self.game.size()).is_some()
            || !(stream.extras.ownership || stream.extras.ownership_stdev)
        {
            return None;
        }
        let position = self.game.position().with_to_move(stream.color);
        let owners = self.engine.ownership(position, OWNERSHIP_PLAYOUTS).ok()?;
        let (size, mut ownership) =
            (position.size(), PredictedOwnership { mean: Vec::new(), stdev: Vec::new() });
        for point in (0..).map_while(|index| go_core::Point::from_index(index, size)) {
            let [black, white] = Color::BOTH
                .map(|color| owners.owned(color, point) as f32 / owners.playouts() as f32);
            ownership.mean.push(black - white);
            ownership.stdev.push((black + white - (black - white).powi(2)).max(0.0).sqrt());
        }
        Some(ownership)
    }
}

impl Stream {
    /// `request`, with what this stream asks of the search.
    pub(super) fn shape<'a>(&'a self, request: Request<'a>) -> Request<'a> {
        let wants_moves_ownership =
            self.extras.moves_ownership || self.extras.moves_ownership_stdev;
        Request { wants_moves_ownership, ..request.restricted(&self.restrictions) }
    }
}

/// Shared by the threads of a search.
struct Reporter<'a, W> {
    stream: &'a Stream,
    /// The output or its failure, and when the interval under way began.
    state: Mutex<(io::Result<W>, Option<Instant>)>,
}

impl<W: Write> Reporter<'_, W> {
    /// Writes a line if one is due, and says whether anyone still listens.
    fn offer(&self, line: impl FnOnce() -> String) -> bool {
        let (output, since) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(out) = output
            && since.get_or_insert_with(Instant::now).elapsed() >= self.stream.interval
        {
            if let Err(error) = out.write_all((line() + "\n").as_bytes()).and_then(|()| out.flush())
            {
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
