//! A network's search on the GPU, and on all the CPU's cores.

use std::sync::Arc;

use go_core::Size;
use go_cuda::CudaNetwork;
use go_engine::{Engine, NetworkEvaluator};
use go_net::{Network, RunError, Session, random};
use go_simd::Threaded;

use super::{Gpu, check, on_cpu};
use crate::race::{Clock, take_turns};
use crate::report::Report;

impl Gpu {
    pub(super) fn compare_networks(
        &self,
        report: &Report,
        network: &Network,
        size: Size,
    ) -> anyhow::Result<()> {
        let name = format!("network {}", network.name());
        let mut session = Session::on_device(Arc::new(CudaNetwork::new(self.device, network)?));
        // The last block is not full.
        let count = session.best_batch(size) / 4 + 1;
        let is_equal = random::agrees(&mut session, 1, size, count)?;
        check(is_equal, &format!("{name} on {size}x{size}"), format_args!("{count} positions"))?;

        let [gpu, cpu] = self.network_engines(network)?;
        let field = vec![
            self.searches(
                format!("{name} on the CPU x{}", Threaded::default().threads()),
                cpu,
                size,
            ),
            self.searches(format!("{name} on the GPU"), gpu, size),
        ];
        Ok(report.print(size, ("visits", Clock::Wall), &take_turns(field, report.rounds)?, &[])?)
    }

    /// One on the GPU, and one on the CPU.
    pub(super) fn network_engines(&self, network: &Network) -> anyhow::Result<[Engine; 2]> {
        let device = Arc::new(CudaNetwork::new(self.device, network)?);
        // Going on would give the CPU's figures as the GPU's.
        let stop = |error: &RunError| {
            crate::log(format_args!("error: {error}"));
            std::process::exit(1)
        };
        let evaluator = || NetworkEvaluator::new(network.clone());
        Ok([evaluator().with_device(device, stop), evaluator()]
            .map(|one| on_cpu().with_evaluator(one)))
    }
}
