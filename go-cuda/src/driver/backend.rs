//! The backend that plays on a GPU.

use std::{fmt, num::NonZeroU32, sync::Arc};

use cust::error::CudaResult;
use go_core::{
    Backend, BackendError, Batch, LeafQueue, Playout, PointTotals, Policy, Size, Summary, Totals,
};

use super::gpu::Gpu;
use super::playouts::Player;
use crate::host::leaves::Leaves;
use crate::host::pipeline::{self, Device, Pipeline, Sink};
use crate::host::queue;
use crate::{CudaError, Kernel};

/// Playouts on one NVIDIA GPU. It keeps its buffers from batch to batch.
pub struct Cuda {
    pipeline: Pipeline<Player>,
    leaves: Leaves<Player>,
}

impl Cuda {
    #[doc(hidden)]
    pub const PTX: &str = include_str!("../../ptx/kernels.ptx");

    /// Opens GPU number `device`, counting from 0, and loads the kernels.
    pub fn new(device: u32, kernel: Kernel) -> Result<Self, CudaError> {
        // SAFETY: these are the kernels.
        unsafe { Self::with_ptx(device, kernel, Self::PTX) }
    }

    /// Loads a variant of the kernels, for a benchmark.
    ///
    /// # Safety
    ///
    /// The entry points of `ptx` take the same arguments as those of [`Self::PTX`], and keep to their memory.
    #[doc(hidden)]
    pub unsafe fn with_ptx(device: u32, kernel: Kernel, ptx: &str) -> Result<Self, CudaError> {
        let gpu = Arc::new(Gpu::open(device, ptx)?);
        let player = |slots| Player::new(&gpu, kernel, slots);
        let handles: CudaResult<Vec<_>> = (0..queue::SLOTS).map(|_| player(1)).collect();
        Ok(Self {
            leaves: Leaves::new(handles.map_err(CudaError::from_driver)?, kernel),
            pipeline: Pipeline::new(
                player(pipeline::SLOTS).map_err(CudaError::from_driver)?,
                kernel,
            ),
        })
    }

    /// Fixes the most games in a launch, which is otherwise chosen to last up to about 0.1 s. The results do
    /// not depend on it.
    #[must_use]
    pub fn with_games_per_launch(mut self, games: NonZeroU32) -> Self {
        self.pipeline.games_per_launch = Some(games);
        self
    }

    /// How many games the GPU plays at the same time. A batch needs several times as many to keep it
    /// busy.
    pub fn games_at_once(&mut self, size: Size, policy: Policy) -> Result<u32, BackendError> {
        self.kernel().check(size, policy)?;
        self.pipeline.device.games_at_once(size, policy).map_err(BackendError::Failed)
    }

    /// The GPU's name.
    pub fn device_name(&self) -> &str {
        &self.pipeline.device.gpu.name
    }

    /// The kernel in use.
    pub fn kernel(&self) -> Kernel {
        self.pipeline.kernel
    }

    /// Plays the batch, and calls `visit` for each playout in the order of their indices. Every final board is
    /// copied from the device, so this is much slower than [`run`](Backend::run).
    pub fn for_each(
        &mut self,
        batch: &Batch<'_>,
        visit: &mut dyn FnMut(&Playout<'_>),
    ) -> Result<(), BackendError> {
        self.pipeline.play(batch, Sink::Visitor(visit)).map(drop)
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
        self.pipeline.run(batch, totals, points)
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

    fn queue(&self) -> Option<&(dyn LeafQueue + Sync)> {
        Some(&self.leaves)
    }
}

impl fmt::Debug for Cuda {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (device, kernel) = (self.device_name(), self.kernel());
        f.debug_struct("Cuda").field("device", &device).field("kernel", &kernel).finish()
    }
}
