//! The `playouts` command.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::thread;
use std::time::Instant;

use clap::{Args, value_parser};
use cpu_time::ProcessTime;
use go_core::{Backend, Batch, Job, Policy, Position, Scalar, Size};
use go_simd::{Isa, Simd, Threaded};
use serde_json::json;

use crate::libego::{self, Libego};
use crate::race::{Entrant, Record, race};
use crate::{Peer, rust_peer};

#[derive(Args)]
pub(crate) struct Playouts {
    /// A size to measure; repeat it for more
    #[arg(long, value_name = "N", default_values_t = [Size::NINE, Size::THIRTEEN, Size::NINETEEN])]
    size: Vec<Size>,
    /// libego=PATH, a build of its `engine` program; repeat it for each size
    #[arg(long, value_name = "NAME=PATH")]
    peer: Vec<Peer>,
    /// How often each entrant is timed
    #[arg(long, value_name = "N", default_value_t = 11, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
enum Clock {
    Cpu,
    Wall,
}

impl Playouts {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let libegos = self.peer.iter().map(|Peer::Libego(path)| Libego::new(path));
        let libegos = libegos.collect::<Result<Vec<_>, _>>()?;
        if cfg!(debug_assertions) {
            eprintln!("warning: this is not a release build, so the figures mean little");
        }
        for &size in &self.size {
            self.compare_backends(size, libegos.iter().find(|libego| libego.size == size))?;
        }
        self.compare_threads(self.size[0])
    }

    /// The first entrant is the peer that the ratios refer to.
    fn compare_backends(&self, size: Size, libego: Option<&Libego>) -> anyhow::Result<()> {
        let mut skipped = Vec::new();
        let mut entrants = Vec::from_iter(libego.map(Libego::entrant));
        if libego.is_none() {
            skipped.push((libego::NAME.to_owned(), "no --peer for this size"));
        }
        entrants.push(rust_peer::entrant(size));
        entrants.push(ours(Scalar, size, Policy::Uniform, Clock::Cpu));
        for &isa in Isa::ALL {
            match Simd::new(isa) {
                Ok(simd) => entrants.push(ours(simd, size, Policy::Uniform, Clock::Cpu)),
                Err(_) => skipped.push((format!("simd-{isa}"), "this CPU lacks it")),
            }
        }
        entrants.push(ours(Simd::widest(), size, Policy::Liberty, Clock::Cpu));
        Ok(self.report(size, Clock::Cpu, &race(entrants, self.rounds)?, &skipped)?)
    }

    fn compare_threads(&self, size: Size) -> anyhow::Result<()> {
        let cores = Threaded::default().threads();
        let doublings =
            (0..).map_while(|power| NonZeroUsize::new(1 << power).filter(|&n| n < cores));
        let entrants = doublings.chain([cores]).map(|threads| {
            let backend = Threaded::new(Simd::widest(), threads);
            let entrant = ours(backend, size, Policy::Uniform, Clock::Wall);
            Entrant { name: format!("{} x{threads}", entrant.name), ..entrant }
        });
        let entrants = entrants.chain([unshared(size, cores)]);
        Ok(self.report(size, Clock::Wall, &race(entrants.collect(), self.rounds)?, &[])?)
    }

    fn report(
        &self,
        size: Size,
        clock: Clock,
        records: &[Record],
        skipped: &[(String, &str)],
    ) -> io::Result<()> {
        let (mut out, base) = (io::stdout().lock(), &records[0]);
        let unit = if matches!(clock, Clock::Cpu) { "CPU-second" } else { "second" };
        if !self.json {
            let (rounds, base) = (self.rounds, &base.name);
            writeln!(out, "\n{size}x{size}, median of {rounds} rounds (quartiles)")?;
            writeln!(out, "{:24}{:>24}  ratio to {base}", "", format!("playouts per {unit}"))?;
        }
        for record in records {
            let (name, rate, ratio) = (&record.name, record.rate().median, record.ratio_to(base));
            if self.json {
                let row = json!({
                    "size": size.get(), "name": name, "rate": rate, "per": unit,
                    "base": base.name, "ratio": ratio.median, "quartiles": ratio.quartiles,
                });
                writeln!(out, "{row}")?;
            } else {
                let (median, [low, high]) = (ratio.median, ratio.quartiles);
                writeln!(out, "{name:24}{rate:24.0}  {median:5.2} ({low:.2} to {high:.2})")?;
            }
        }
        skipped.iter().try_for_each(|(name, reason)| match self.json {
            true => {
                writeln!(out, "{}", json!({ "size": size.get(), "name": name, "skipped": reason }))
            }
            false => writeln!(out, "{name:24}{:>24}  {reason}", "skipped"),
        })
    }
}

/// Each turn plays new games, so that the CPU cannot learn their branches.
fn ours(mut backend: impl Backend + 'static, size: Size, policy: Policy, clock: Clock) -> Entrant {
    let name = match policy {
        Policy::Uniform => backend.name().to_owned(),
        _ => format!("{} ({policy})", backend.name()),
    };
    let mut seed = 0;
    let run = move |count| {
        seed += 1;
        let jobs = [Job::new(Position::new(size), count)];
        let batch = Batch::new(&jobs)?.with_policy(policy).with_seed(seed);
        let (cpu, wall) = (ProcessTime::try_now()?, Instant::now());
        let totals = backend.run_one(&batch)?;
        let elapsed = if matches!(clock, Clock::Cpu) { cpu.try_elapsed()? } else { wall.elapsed() };
        Ok(totals.playouts as f64 / elapsed.as_secs_f64())
    };
    Entrant { name, run: Box::new(run) }
}

/// The machine's own ceiling: a run on each core, sharing nothing, with their rates added up.
fn unshared(size: Size, cores: NonZeroUsize) -> Entrant {
    let run = move |count: u64| {
        let share = count / cores.get() as u64;
        let alone = || (ours(Simd::widest(), size, Policy::Uniform, Clock::Wall).run)(share);
        thread::scope(|scope| {
            let runs: Vec<_> = (0..cores.get()).map(|_| scope.spawn(alone)).collect();
            runs.into_iter().map(|run| run.join().expect("playouts do not panic")).sum()
        })
    };
    Entrant { name: format!("{cores} separate runs"), run: Box::new(run) }
}
