//! The `gpu` command.

use anyhow::ensure;
use clap::Args;
use go_core::{Backend, Batch, Job, PointTotals, Policy, Position, Size, Totals};
use go_cuda::{Cuda, Kernel};
use go_simd::Threaded;

use crate::race::{Clock, Entrant, ours};
use crate::report::Report;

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
        crate::log(format_args!(
            "GPU {}: {}",
            self.device,
            Cuda::new(self.device, Kernel::Thread)?.device_name()
        ));
        self.size.iter().try_for_each(|&size| self.compare(size))
    }

    fn compare(&self, size: Size) -> anyhow::Result<()> {
        let cpu = Threaded::default();
        let entrant = ours(cpu, size, Policy::Uniform, Clock::Wall);
        let name = format!("{} x{}", entrant.name, cpu.threads());
        let (mut entrants, mut skipped) = (vec![Entrant { name, ..entrant }], Vec::new());
        for kernel in [Kernel::Thread, Kernel::Block] {
            for &policy in Policy::ALL {
                let gpu = Cuda::new(self.device, kernel)?;
                if kernel.check(size, policy).is_err() {
                    skipped.push((format!("{} ({policy})", gpu.name()), "it does not play this"));
                    continue;
                }
                self.check_equal(kernel, size, policy)?;
                entrants.push(ours(gpu, size, policy, Clock::Wall));
            }
        }
        self.report.compare(size, Clock::Wall, entrants, &skipped)
    }

    /// A flat search of the empty board gives the CPU's results: in detail, and then as it is timed,
    /// in three launches in which every thread takes several games.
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
