//! The report's experiment: a game's first moves, for each strategy on more and more threads.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;
use std::{fs, iter, thread};

use anyhow::{Context, anyhow, ensure};
use clap::{Args, value_parser};
use game2048::{Board, Game, Settings, Solver, Strategy};
use serde_json::json;

use super::model::{self, Costs, Prediction};
use super::plot::{self, Curve};
use crate::race::{Record, Turn, take_turns};
use crate::report::Report;

const PARALLEL: [Strategy; 4] =
    [Strategy::Naive, Strategy::Dynamic, Strategy::Static, Strategy::Auto];

#[derive(Args)]
pub(crate) struct Scaling {
    /// How much of the game is played
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u64).range(1..))]
    moves: u64,
    /// Moves to play first, untimed, for the deeper searches of a later stage
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: u64,
    /// The game's seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Draw both tables in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
}

impl Scaling {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let (solver, mut start) = (Solver::new(Settings::default())?, Game::new(self.seed));
        while start.moves() < self.skip
            && let Some((direction, _)) = solver.choose(start.board())
        {
            start.play(direction)?;
        }
        ensure!(!start.board().is_over(), "that game ends after {} moves", start.moves());
        let (boards, _) = self.play(&start, super::one_thread())?;
        let (measured, seconds) = self.measure(&start, &boards)?;
        let modelled = self.model(&boards, seconds)?;
        if let Some(file) = &self.svg {
            let svg = plot::speed_ups(boards.len(), &measured, &modelled)?;
            fs::write(file, svg).with_context(|| format!("cannot write {}", file.display()))?;
        }
        Ok(())
    }

    /// Plays the game, and returns the boards that it searched and `1 / wall-clock seconds`.
    fn play(&self, start: &Game, settings: Settings) -> anyhow::Result<(Vec<Board>, f64)> {
        let solver = Solver::new(settings)?;
        solver.run(|| {
            let (mut game, mut boards, clock) = (start.clone(), Vec::new(), Instant::now());
            while game.moves() - start.moves() < self.moves {
                let Some(direction) = solver.evaluate(game.board()).best() else { break };
                boards.push(game.board());
                game.play(direction)?;
            }
            Ok((boards, 1.0 / clock.elapsed().as_secs_f64()))
        })
    }

    /// Measures each strategy's speed-ups. Also returns the sequential game's seconds.
    fn measure(&self, start: &Game, boards: &[Board]) -> anyhow::Result<(Vec<Curve>, f64)> {
        let rate = |settings| {
            let (played, rate) = self.play(start, settings)?;
            ensure!(played == boards, "a strategy played another game");
            Ok(rate)
        };
        let entrants = entrants();
        let mut field: Vec<Turn<'_>> = Vec::new();
        for (name, settings) in &entrants {
            field.push((name.clone(), Box::new(|| rate(settings.clone()))));
        }
        // Games that share nothing show the most that the machine allows.
        let cores = Settings::default().threads.get();
        let apart = || {
            thread::scope(|scope| {
                let games: Vec<_> =
                    (0..cores).map(|_| scope.spawn(|| rate(super::one_thread()))).collect();
                games
                    .into_iter()
                    .map(|game| game.join().map_err(|_| anyhow!("a game failed"))?)
                    .sum()
            })
        };
        field.push(("separate games".into(), Box::new(apart)));
        let records = take_turns(field, self.report.rounds)?;

        let threads = entrants.iter().map(|(_, settings)| settings.threads.get()).chain([cores]);
        let rows: Vec<_> = records.iter().zip(threads).collect();
        self.print_measured(&rows, boards.len())?;
        let curve = |strategy: Strategy| {
            let own = rows.iter().filter(|(record, _)| record.name == strategy.name());
            let point =
                |&(record, threads): &(&Record, _)| (threads, record.ratio_to(&records[0]).median);
            Curve { strategy, points: own.map(point).collect() }
        };
        Ok((PARALLEL.map(curve).into(), 1.0 / records[0].rate().median))
    }

    fn print_measured(&self, rows: &[(&Record, usize)], moves: usize) -> io::Result<()> {
        let mut out = io::stdout().lock();
        if !self.report.json {
            writeln!(
                out,
                "\nMeasured: {moves} moves, median of {} rounds (quartiles)",
                self.report.rounds
            )?;
            writeln!(out, "{:28}threads  seconds  speed-up", "")?;
        }
        for &(record, threads) in rows {
            let (name, seconds) = (&record.name, 1.0 / record.rate().median);
            let ratio = record.ratio_to(rows[0].0);
            if self.report.json {
                let row = json!({
                    "kind": "measured", "name": name, "threads": threads, "seconds": seconds,
                    "speed_up": ratio.median, "quartiles": ratio.quartiles,
                });
                writeln!(out, "{row}")?;
            } else {
                writeln!(out, "{name:28}{threads:7}{seconds:9.3}  {ratio}")?;
            }
        }
        Ok(())
    }

    fn model(&self, boards: &[Board], seconds: f64) -> anyhow::Result<Vec<Curve>> {
        let traces = model::record(boards);
        let costs = Costs::measure(&traces, seconds)?;
        let cores = || (1..=model::MAX_CORES.ilog2()).map(|power| 1 << power);
        let mut out = io::stdout().lock();
        if !self.report.json {
            writeln!(
                out,
                "\nA model, not a measurement: speed-up (work done, over one core's)\n{costs}"
            )?;
            writeln!(
                out,
                "cores   {}",
                String::from_iter(cores().map(|cores| format!("{cores:13}")))
            )?;
        }
        let mut curves = Vec::new();
        for strategy in PARALLEL {
            let (mut row, mut points) = (format!("{strategy:8}"), Vec::new());
            for cores in cores() {
                let Prediction { speed_up, work } = model::predict(&traces, costs, strategy, cores);
                points.push((cores, speed_up));
                row += &format!("{speed_up:6.1} ({work:.2})");
                if self.report.json {
                    let row = json!({
                        "kind": "model", "name": strategy.name(), "threads": cores,
                        "speed_up": speed_up, "work": work,
                    });
                    writeln!(out, "{row}")?;
                }
            }
            if !self.report.json {
                writeln!(out, "{row}")?;
            }
            curves.push(Curve { strategy, points });
        }
        Ok(curves)
    }
}

/// `sequential` first, and then the others at 1, 2, 4... threads and at all the cores.
fn entrants() -> Vec<(String, Settings)> {
    let cores = Settings::default().threads;
    let entrant = |name: &str, strategy, threads| {
        let mut settings = Settings::default();
        (settings.strategy, settings.threads) = (strategy, threads);
        (name.to_owned(), settings)
    };
    let mut entrants = vec![entrant("sequential", Strategy::Sequential, NonZeroUsize::MIN)];
    let doubled = |threads: &NonZeroUsize| threads.checked_add(threads.get());
    let fewer =
        iter::successors(Some(NonZeroUsize::MIN), doubled).take_while(|&threads| threads < cores);
    for threads in fewer.chain([cores]) {
        entrants.extend(PARALLEL.map(|strategy| entrant(strategy.name(), strategy, threads)));
        let mut unpadded = entrant("static, no padding", Strategy::Static, threads);
        unpadded.1.pads_results = false;
        let mut restarted = entrant("static, new threads a move", Strategy::Static, threads);
        restarted.1.reuses_threads = false;
        entrants.extend([unpadded, restarted]);
    }
    entrants
}
