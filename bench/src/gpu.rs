//! The `gpu` command.

use anyhow::ensure;
use clap::Args;
use go_core::{Backend, Batch, Job, PointTotals, Policy, Position, Size, Totals};
use go_cuda::{Cuda, Kernel};
use go_simd::Threaded;

use crate::race::{Clock, Entrant, ours};
use crate::report::Report;

#[derive(Args)]
pub(crate) struct Gpu {
    /// A size to measure; repeat it for more
    #[arg(long, value_name = "N", default_values_t = [Size::NINE, Size::THIRTEEN, Size::NINETEEN])]
    size: Vec<Size>,
    /// Which GPU to use, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    device: u32,
    /// The playouts for each first move in the check of equivalence
    #[arg(long, value_name = "N", default_value_t = 20)]
    check: u32,
    #[command(flatten)]
    report: Report,
}

impl Gpu {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        eprintln!("GPU {}: {}", self.device, Cuda::new(self.device, Kernel::Thread)?.device_name());
        self.size.iter().try_for_each(|&size| self.compare(size))
    }

    fn compare(&self, size: Size) -> anyhow::Result<()> {
        let cpu = Threaded::default();
        let entrant = ours(cpu, size, Policy::Uniform, Clock::Wall);
        let name = format!("{} x{}", entrant.name, cpu.threads());
        let (mut entrants, mut skipped) = (vec![Entrant { name, ..entrant }], Vec::new());
        for kernel in [Kernel::Thread, Kernel::Block] {
            for &policy in Policy::ALL {
                let mut gpu = Cuda::new(self.device, kernel)?;
                if kernel.check(size, policy).is_err() {
                    skipped.push((format!("{} ({policy})", gpu.name()), "it does not play this"));
                    continue;
                }
                self.check_equal(&mut gpu, size, policy)?;
                entrants.push(ours(gpu, size, policy, Clock::Wall));
            }
        }
        self.report.compare(size, Clock::Wall, entrants, &skipped)
    }

    /// A flat search of the empty board gives the CPU's totals, digests and points.
    fn check_equal(&self, gpu: &mut Cuda, size: Size, policy: Policy) -> anyhow::Result<()> {
        let positions = size.points().flat_map(|point| Position::new(size).after(point));
        let jobs: Vec<_> =
            positions.map(|position| Job::new(position, self.check.into())).collect();
        let batch = Batch::new(&jobs)?.with_policy(policy).with_first_plays();
        let results = |backend: &mut dyn Backend| {
            let mut totals = vec![Totals::default(); jobs.len()];
            let mut points = vec![PointTotals::default(); jobs.len()];
            backend.run_with_points(&batch, &mut totals, &mut points).map(|()| (totals, points))
        };
        let is_equal = results(gpu)? == results(&mut Threaded::default())?;
        let what = format!("{} on {size}x{size}, {policy}", gpu.name());
        ensure!(is_equal, "{what} does not play the CPU's games");
        eprintln!("{what}: equal to the CPU in {} playouts", batch.playouts());
        Ok(())
    }
}
