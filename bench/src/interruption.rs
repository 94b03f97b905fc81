//! The `interruption` command: how long a GUI waits when it ends an analysis.

use std::io::{self, BufRead, BufReader, Write};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::Args;
use go_engine::{Engine, Search, Settings, gtp::Server};
use go_simd::Threaded;
use serde_json::json;

use crate::race::Spread;
use crate::report::Report;

#[derive(Args)]
pub(crate) struct Interruption {
    #[command(flatten)]
    report: Report,
}

impl Interruption {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        for (name, search, batch) in [
            ("mcts", Search::Mcts, None),
            ("mcts, largest batch", Search::Mcts, Some(Settings::MAX_BATCH)),
            ("flat", Search::Flat, None),
        ] {
            let mut settings = Settings::default();
            (settings.search, settings.batch) = (search, batch);
            let waits = milliseconds(settings, self.report.rounds)?;
            let longest = waits.iter().copied().fold(0.0, f64::max);
            let median = Spread::of(waits.into_iter()).median;
            let row = match self.report.json {
                true => {
                    json!({ "name": name, "median_ms": median, "longest_ms": longest }).to_string()
                }
                false => {
                    format!("19x19, {name:20} median {median:5.1} ms, longest {longest:5.1} ms")
                }
            };
            writeln!(io::stdout(), "{row}")?;
        }
        Ok(())
    }
}

/// For each round, the milliseconds from sending `name` during an analysis to reading its reply.
fn milliseconds(settings: Settings, rounds: u32) -> anyhow::Result<Vec<f64>> {
    let mut server = Server::new(Engine::new(Threaded::default(), settings));
    let ((commands, mut input), (replies, output)) = (io::pipe()?, io::pipe()?);
    thread::spawn(move || server.serve(BufReader::new(commands), output, io::sink()));
    let mut lines = BufReader::new(replies).lines().map_while(Result::ok);
    let round = |round: u32| {
        writeln!(input, "lz-analyze 10")?;
        lines.find(|line| line.starts_with("info")).context("the engine stopped")?;
        // Vary the delay, so that the command arrives at every phase of a search's round.
        thread::sleep(Duration::from_millis((7 * round % 50).into()));
        let sent = Instant::now();
        writeln!(input, "name")?;
        lines.find(|line| line == "= Playout").context("the engine stopped")?;
        Ok(1e3 * sent.elapsed().as_secs_f64())
    };
    (0..rounds).map(round).collect()
}
