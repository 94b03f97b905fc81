//! The backend that plays on a GPU.

use std::{fmt, num::NonZeroU32};

use go_core::{Backend, BackendError, Batch, Playout, PointTotals, Policy, Size, Summary, Totals};

use super::gpu::Gpu;
use super::pipeline::{Device, Pipeline};
use crate::{CudaError, Kernel};

/// Playouts on one NVIDIA GPU. It keeps its buffers from batch to batch.
pub struct Cuda(Pipeline<Gpu>);

impl Cuda {
    /// Opens GPU number `device`, counting from 0, and loads the kernels.
    pub fn new(device: u32, kernel: Kernel) -> Result<Self, CudaError> {
        Ok(Self(Pipeline::new(Gpu::open(device, kernel)?, kernel)))
    }

    /// Fixes the most games in a launch, which is otherwise chosen to last up to about 0.1 s. The results do
    /// not depend on it.
    #[must_use]
    pub fn with_games_per_launch(mut self, games: NonZeroU32) -> Self {
        self.0.games_per_launch = Some(games);
        self
    }

    /// How many games the GPU plays at the same time. A batch needs several times as many to keep it
    /// busy.
    pub fn games_at_once(&mut self, size: Size, policy: Policy) -> Result<u32, BackendError> {
        self.kernel().check(size, policy)?;
        self.0.device.games_at_once(size, policy)
    }

    /// The GPU's name.
    pub fn device_name(&self) -> &str {
        &self.0.device.name
    }

    /// The kernel in use.
    pub fn kernel(&self) -> Kernel {
        self.0.kernel
    }

    /// Plays the batch, and calls `visit` for each playout in the order of their indices. Every final board is
    /// copied from the device, so this is much slower than [`run`](Backend::run).
    pub fn for_each(
        &mut self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(&Playout<'_>),
    ) -> Result<(), BackendError> {
        self.0.play(batch, Some(visit)).map(drop)
    }
}

impl Backend for Cuda {
    fn name(&self) -> &str {
        match self.kernel() {
            Kernel::Thread => "cuda-thread",
            Kernel::Block => "cuda-block",
        }
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        self.0.run(batch, totals, points)
    }

    fn summarize(
        &mut self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(u64, &Summary),
    ) -> Result<(), BackendError> {
        self.for_each(batch, &mut |playout| visit(batch.place_of(playout), &playout.summary()))
    }

    fn wants_large_batches(&self) -> bool {
        true
    }
}

impl fmt::Debug for Cuda {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (device, kernel) = (self.device_name(), self.kernel());
        f.debug_struct("Cuda").field("device", &device).field("kernel", &kernel).finish()
    }
}
