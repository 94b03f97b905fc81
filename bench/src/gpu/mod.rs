//! The `gpu` command. It first checks that the GPU gives the CPU's answers, and then times and plays the two.

mod games;
mod networks;
mod playouts;
mod shifts;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{Args, value_parser};
use go_core::{Color, Game, Komi, Size};
use go_cuda::{Cuda, Kernel};
use go_engine::{Engine, Settings, built_in_network};
use go_net::Network;
use go_simd::Threaded;

use crate::race::Turn;
use crate::report::Report;

#[derive(Args)]
pub(crate) struct Gpu {
    /// A size to measure; repeat it for more
    #[arg(long, value_name = "N", default_values_t = [Size::NINE, Size::THIRTEEN, Size::NINETEEN])]
    size: Vec<Size>,
    /// A network to measure beside the built-in one; repeat it for more
    #[arg(long, value_name = "FILE")]
    network: Vec<PathBuf>,
    /// The time of each search that is measured. A move of a game gets half of it
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u64).range(1..))]
    milliseconds: u64,
    /// Each of the two matches starts games for this long
    #[arg(long, value_name = "S", default_value_t = 90)]
    match_seconds: u64,
    /// Which GPU to use, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    device: u32,
    #[command(flatten)]
    report: Report,
}

impl Gpu {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let open =
            |file| Network::open(file).with_context(|| format!("cannot read the network {file:?}"));
        let networks = [Ok(built_in_network())].into_iter().chain(self.network.iter().map(open));
        let networks = networks.collect::<anyhow::Result<Vec<_>>>()?;
        let name = self.open()?.device_name().to_owned();
        crate::log(format_args!("GPU {}: {name}", self.device));
        let report = Report { gpu: Some(name), ..self.report.clone() };
        for &size in &self.size {
            self.compare_playouts(&report, size)?;
            self.compare_searches(&report, size)?;
            networks
                .iter()
                .try_for_each(|network| self.compare_networks(&report, network, size))?;
        }
        self.play(&report, "playouts", [Engine::new(self.open()?, Settings::default()), on_cpu()])?;
        self.play(&report, networks[0].name(), self.network_engines(&networks[0])?)
    }

    fn open(&self) -> anyhow::Result<Cuda> {
        Ok(Cuda::new(self.device, Kernel::Thread)?)
    }

    /// Each turn searches the empty board with a new tree, and gives its playouts or visits a second.
    fn searches(&self, name: String, mut engine: Engine, size: Size) -> Turn<'static> {
        engine.settings_mut().time = Some(Duration::from_millis(self.milliseconds));
        let run = move || {
            engine.forget();
            engine.settings_mut().seed += 1;
            let decision = engine.choose(&Game::new(size), Color::Black, Komi::default())?;
            Ok(decision.playouts() as f64 / decision.elapsed.as_secs_f64())
        };
        (name, Box::new(run))
    }
}

/// An engine on all the CPU's cores.
fn on_cpu() -> Engine {
    Engine::new(Threaded::default(), Settings::default())
}

fn check(is_equal: bool, what: &str, count: impl std::fmt::Display) -> anyhow::Result<()> {
    ensure!(is_equal, "{what} does not give the CPU's answers");
    crate::log(format_args!("{what}: equal to the CPU in {count}"));
    Ok(())
}
