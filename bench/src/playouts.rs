//! The `playouts` command.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;

use clap::Args;
use go_core::{Policy, Scalar, Size};
use go_simd::{Isa, Simd, Threaded};

use crate::libego::{self, Libego};
use crate::race::{Clock, Entrant, ours};
use crate::report::Report;
use crate::{peer_path, rust_peer};

#[derive(Args)]
pub(crate) struct Playouts {
    /// A size to measure; repeat it for more
    #[arg(long, value_name = "N", default_values_t = [Size::NINE, Size::THIRTEEN, Size::NINETEEN])]
    size: Vec<Size>,
    /// libego=PATH, a build of its `engine` program; repeat it for each size
    #[arg(long, value_name = "NAME=PATH", value_parser = |text: &str| peer_path("libego", text))]
    peer: Vec<PathBuf>,
    #[command(flatten)]
    report: Report,
}

impl Playouts {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let libegos = self.peer.iter().map(|path| Libego::new(path));
        let libegos = libegos.collect::<Result<Vec<_>, _>>()?;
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
        self.report.compare(size, Clock::Cpu, entrants, &skipped)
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
        self.report.compare(size, Clock::Wall, entrants.collect(), &[])
    }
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
