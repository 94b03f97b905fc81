//! The `gpu` command.

use anyhow::ensure;
use clap::Args;
use go_core::{Backend, Batch, Game, Job, PointTotals, Policy, Position, Size, Totals};
use go_cuda::{Cuda, Kernel};
use go_simd::{Simd, Threaded};

use crate::race::{Clock, Entrant, ours};
use crate::report::Report;
use crate::search::searches;

/// The playouts for each first move whose final boards and first plays are compared.
const DETAILED_PLAYOUTS: u64 = 20;

#[derive(Args)]
pub(crate) struct Gpu {
    /// A size to measure; repeat it for more
    #[arg(long, value_name = "N", default_values_t = [Size::NINE, Size::THIRTEEN, Size::NINETEEN])]
    size: Vec<Size>,
    /// Which GPU to use, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    device: u32,
    #[command(flatten)]
    report: Report,
}

impl Gpu {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let name = Cuda::new(self.device, Kernel::Thread)?.device_name().to_owned();
        crate::log(format_args!("GPU {}: {name}", self.device));
        let report = Report { gpu: Some(name), ..self.report.clone() };
        self.size.iter().try_for_each(|&size| {
            self.compare_playouts(&report, size)?;
            self.compare_searches(&report, size)
        })
    }

    /// Each policy has its own race, against all the CPU's cores.
    fn compare_playouts(&self, report: &Report, size: Size) -> anyhow::Result<()> {
        let cpu = Threaded::default();
        for &policy in Policy::ALL {
            let entrant = ours(cpu, size, policy, Clock::Wall);
            let name = format!("{} x{}", entrant.name, cpu.threads());
            let mut entrants = vec![Entrant { name, ..entrant }];
            for kernel in [Kernel::Thread, Kernel::Block] {
                if kernel.check(size, policy).is_ok() {
                    self.check_equal(kernel, size, policy)?;
                    entrants.push(ours(Cuda::new(self.device, kernel)?, size, policy, Clock::Wall));
                }
            }
            report.compare(size, Clock::Wall, entrants, &[])?;
        }
        Ok(())
    }

    fn compare_searches(&self, report: &Report, size: Size) -> anyhow::Result<()> {
        let (cpu, game) = (Threaded::default(), &Game::new(size));
        let entrants = vec![
            searches(format!("search on the CPU x{}", cpu.threads()), cpu, game),
            searches("search on one core".to_owned(), Simd::widest(), game),
            searches("search on the GPU".to_owned(), Cuda::new(self.device, Kernel::Thread)?, game),
        ];
        report.compare(size, Clock::Wall, entrants, &[])
    }

    /// Checks that a flat search of the empty board gives the CPU's results. It does so first with
    /// per-point totals, and then as it will be timed: in three launches, in which every thread
    /// plays several games.
    fn check_equal(&self, kernel: Kernel, size: Size, policy: Policy) -> anyhow::Result<()> {
        let mut gpu = Cuda::new(self.device, kernel)?;
        let in_launch = gpu.games_at_once(size, policy)?.saturating_mul(2);
        let mut gpu = gpu.with_games_per_launch(in_launch.try_into()?);
        let what = format!("{} on {size}x{size}, {policy}", gpu.name());
        let long = (3 * u64::from(in_launch)).div_ceil(size.area() as u64);
        for (count, is_detailed) in [(DETAILED_PLAYOUTS, true), (long, false)] {
            let positions = size.points().flat_map(|point| Position::new(size).after(point));
            let jobs: Vec<_> = positions.map(|position| Job::new(position, count)).collect();
            let batch = Batch::new(&jobs)?.with_policy(policy);
            let batch = if is_detailed { batch.with_first_plays() } else { batch };
            let results = |backend: &mut dyn Backend| {
                let mut totals = vec![Totals::default(); jobs.len()];
                let mut points =
                    vec![PointTotals::default(); if is_detailed { jobs.len() } else { 0 }];
                backend.run_with_points(&batch, &mut totals, &mut points).map(|()| (totals, points))
            };
            let is_equal = results(&mut gpu)? == results(&mut Threaded::default())?;
            ensure!(is_equal, "{what} does not play the CPU's games");
            crate::log(format_args!("{what}: equal to the CPU in {} playouts", batch.playouts()));
        }
        Ok(())
    }
}
