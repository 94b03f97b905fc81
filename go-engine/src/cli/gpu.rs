//! The options that choose a GPU and a kernel.

use clap::{Args, ValueEnum};
use go_core::Backend;

#[derive(Args)]
pub(crate) struct GpuOptions {
    /// How the cuda backend puts games on threads [default: thread]
    #[arg(long, global = true, value_enum)]
    kernel: Option<KernelName>,
    /// Which GPU the cuda backend uses, from 0 [default: 0]
    #[arg(long, global = true, value_name = "N")]
    device: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum KernelName {
    Thread,
    Block,
}

impl GpuOptions {
    pub(crate) fn is_set(&self) -> bool {
        self.kernel.is_some() || self.device.is_some()
    }

    pub(crate) fn is_block_kernel(&self) -> bool {
        matches!(self.kernel, Some(KernelName::Block))
    }

    #[cfg(feature = "cuda")]
    pub(crate) fn open(&self) -> anyhow::Result<Box<dyn Backend + Send>> {
        let kernel = match self.kernel {
            Some(KernelName::Thread) | None => go_cuda::Kernel::Thread,
            Some(KernelName::Block) => go_cuda::Kernel::Block,
        };
        Ok(Box::new(go_cuda::Cuda::new(self.device.unwrap_or(0), kernel)?))
    }

    #[cfg(not(feature = "cuda"))]
    pub(crate) fn open(&self) -> anyhow::Result<Box<dyn Backend + Send>> {
        anyhow::bail!(
            "this build has no GPU support; build one with \
             `cargo build --release -p go-engine --features cuda`"
        )
    }
}
