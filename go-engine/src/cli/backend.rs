//! The options that say where playouts and networks run.

use std::num::NonZeroUsize;

use anyhow::ensure;
use clap::{Args, ValueEnum, value_parser};
use go_engine::{BackendKind, Builder, GpuKernel, Search};
use go_simd::Isa;

use crate::log;

#[derive(Args)]
#[command(next_help_heading = "Where it runs")]
pub(crate) struct BackendOptions {
    /// What plays the playouts and runs the network. All give the same answers. auto keeps a tree search and a
    /// network on the CPU
    #[arg(long, global = true, value_enum, default_value_t)]
    backend: BackendName,
    /// The vector instructions of the simd backend, and of a network
    #[arg(long, global = true, value_enum, default_value_t)]
    isa: IsaName,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// How the cuda backend puts games on threads [default: thread]
    #[arg(long, global = true, value_enum)]
    kernel: Option<KernelName>,
    /// Which GPU the cuda backend uses, from 0 in CUDA's order, which may not be nvidia-smi's [default: 0]
    #[arg(long, global = true, value_name = "N")]
    device: Option<u32>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum BackendName {
    #[default]
    Auto,
    Scalar,
    Simd,
    Cuda,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum IsaName {
    #[default]
    Auto,
    Portable,
    Avx2,
    Avx512,
}

#[derive(Clone, Copy, ValueEnum)]
enum KernelName {
    Thread,
    Block,
}

impl BackendOptions {
    /// The builder for one of `engines` that share the machine.
    pub(crate) fn builder(&self, search: Search, engines: NonZeroUsize) -> anyhow::Result<Builder> {
        let is_for_cpu = matches!(self.backend, BackendName::Scalar | BackendName::Simd);
        let names_gpu = self.kernel.is_some() || self.device.is_some();
        ensure!(!(is_for_cpu && names_gpu), "--kernel and --device go with --backend cuda");
        ensure!(
            !matches!(self.backend, BackendName::Scalar) || self.isa == IsaName::Auto,
            "--isa goes with --backend simd, not scalar"
        );
        let mut builder = Builder::default();
        builder.backend = match self.backend {
            BackendName::Auto => BackendKind::Auto,
            BackendName::Scalar => BackendKind::Scalar,
            BackendName::Simd => BackendKind::Simd,
            BackendName::Cuda => BackendKind::Cuda,
        };
        builder.isa = self.isa();
        builder.kernel = self.kernel.map(|kernel| match kernel {
            KernelName::Thread => GpuKernel::Thread,
            KernelName::Block => GpuKernel::Block,
        });
        builder.threads = Some(self.threads().unwrap_or_else(|| cores_divided_by(engines)));
        (builder.device, builder.search) = (self.device, search);
        builder.warn = Some(|line| log(line));
        Ok(builder)
    }

    fn isa(&self) -> Option<Isa> {
        match self.isa {
            IsaName::Auto => None,
            IsaName::Portable => Some(Isa::Portable),
            IsaName::Avx2 => Some(Isa::Avx2),
            IsaName::Avx512 => Some(Isa::Avx512),
        }
    }

    /// An option that is given, and only makes sense for playouts.
    pub(crate) fn playout_option(&self) -> Option<&'static str> {
        let is_scalar = matches!(self.backend, BackendName::Scalar);
        self.kernel.map(|_| "--kernel").or(is_scalar.then_some("--backend scalar"))
    }

    fn threads(&self) -> Option<NonZeroUsize> {
        NonZeroUsize::new(self.threads?.into())
    }

    /// How many engines can search at once without slowing each other.
    pub(crate) fn room_for_engines(&self, search: Search) -> anyhow::Result<NonZeroUsize> {
        let wants_gpu = self.builder(search, NonZeroUsize::MIN)?.wants_gpu();
        Ok(self.threads().filter(|_| !wants_gpu).map_or(NonZeroUsize::MIN, cores_divided_by))
    }
}

fn cores_divided_by(parts: NonZeroUsize) -> NonZeroUsize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    NonZeroUsize::new(cores / parts).unwrap_or(NonZeroUsize::MIN)
}
