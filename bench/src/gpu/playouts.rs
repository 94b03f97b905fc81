//! Playouts on the GPU, in large batches and in a search.

use anyhow::Context;
use go_core::{
    Backend, Batch, Job, LeafQueue, PointCounts, PointTotals, Policy, Position, Size, Totals,
};
use go_cuda::{Cuda, Kernel};
use go_engine::{Engine, Settings};
use go_simd::{Simd, Threaded};

use super::{Gpu, check, on_cpu, shifts};
use crate::race::{Clock, Entrant, calibrate, ours, take_turns};
use crate::report::Report;

/// The playouts for each first move whose ownership and first plays are compared.
const DETAILED_PLAYOUTS: u64 = 20;

impl Gpu {
    /// Each policy has its own race, against all the CPU's cores.
    pub(super) fn compare_playouts(&self, report: &Report, size: Size) -> anyhow::Result<()> {
        let cpu = Threaded::default();
        for &policy in Policy::ALL {
            let entrant = ours(cpu, size, policy, Clock::Wall);
            let name = format!("{} x{}", entrant.name, cpu.threads());
            let mut entrants = vec![Entrant { name, ..entrant }];
            let mut enter = |suffix: &str, open: &dyn Fn() -> anyhow::Result<Cuda>| {
                check_equal(open()?, suffix, size, policy)?;
                let entrant = ours(open()?, size, policy, Clock::Wall);
                entrants.push(Entrant { name: entrant.name + suffix, ..entrant });
                anyhow::Ok(())
            };
            enter("", &|| self.open())?;
            if size == Size::NINE {
                enter(", shifts as products", &|| shifts::open(self.device))?;
            }
            if Kernel::Block.check(size, policy).is_ok() {
                enter("", &|| Ok(Cuda::new(self.device, Kernel::Block)?))?;
            }
            report.compare(size, Clock::Wall, entrants, &[])?;
        }
        Ok(())
    }

    /// The base is the GPU's rate in large batches, so the ratio is the share of it that a search gets.
    pub(super) fn compare_searches(&self, report: &Report, size: Size) -> anyhow::Result<()> {
        let raw = ours(self.open()?, size, Policy::Pattern, Clock::Wall);
        let field = vec![
            calibrate(Entrant { name: "search's ceiling: large batches".to_owned(), ..raw })?,
            self.searches(
                "search on the GPU".to_owned(),
                Engine::new(self.open()?, Settings::default()),
                size,
            ),
            self.searches(
                format!("search on the CPU x{}", Threaded::default().threads()),
                on_cpu(),
                size,
            ),
        ];
        Ok(report.print(
            size,
            ("playouts", Clock::Wall),
            &take_turns(field, report.rounds)?,
            &[],
        )?)
    }
}

/// Checks that a flat search of the empty board gives the CPU's results. It does so with each point's sums, both
/// as a batch and through the queue, and then as it will be timed: in three launches, in which every thread
/// plays several games.
fn check_equal(mut gpu: Cuda, suffix: &str, size: Size, policy: Policy) -> anyhow::Result<()> {
    let in_launch = gpu.games_at_once(size, policy)?.saturating_mul(2);
    let mut gpu = gpu.with_games_per_launch(in_launch.try_into()?);
    let what = format!("{}{suffix} on {size}x{size}, {policy}", gpu.name());
    let long = (3 * u64::from(in_launch)).div_ceil(size.area() as u64);
    for (count, is_detailed) in [(DETAILED_PLAYOUTS, true), (long, false)] {
        let positions = size.points().flat_map(|point| Position::new(size).after(point));
        let jobs: Vec<_> = positions.map(|position| Job::new(position, count)).collect();
        let batch = Batch::new(&jobs)?.with_policy(policy);
        let batch = if is_detailed { batch.with_first_plays() } else { batch };
        let results = |backend: &mut dyn Backend| {
            let mut totals = vec![Totals::default(); jobs.len()];
            let mut points = vec![PointTotals::default(); if is_detailed { jobs.len() } else { 0 }];
            backend.run_with_points(&batch, &mut totals, &mut points).map(|()| (totals, points))
        };
        let leaves = |queue: &dyn LeafQueue| {
            let mut totals = vec![Totals::default(); jobs.len()];
            let mut counts =
                vec![PointCounts::default(); jobs.len() * PointCounts::for_each_job(size)];
            queue.play_leaves(&batch, &mut totals, &mut counts).map(|()| (totals, counts))
        };
        let mut is_equal = results(&mut gpu)? == results(&mut Threaded::default())?;
        if is_detailed {
            is_equal &=
                leaves(gpu.queue().context("the GPU has no queue")?)? == leaves(&Simd::widest())?;
        }
        check(is_equal, &what, format_args!("{} playouts", batch.playouts()))?;
    }
    Ok(())
}
