//! The options that say where playouts run.

use std::num::NonZeroUsize;

use anyhow::ensure;
use clap::{Args, ValueEnum, value_parser};
use go_core::{Backend, BackendError, Policy, Runner, Scalar};
use go_engine::{Engine, Failover, Settings};
use go_simd::{Isa, Simd, Threaded};

use crate::gpu::GpuOptions;
use crate::log;

#[derive(Args)]
#[command(next_help_heading = "Where playouts run")]
pub(crate) struct BackendOptions {
    /// What plays the playouts. All play the same games. auto keeps a tree search on the CPU
    #[arg(long, global = true, value_enum, default_value_t)]
    backend: BackendName,
    /// The vector instructions of the simd backend
    #[arg(long, global = true, value_enum, default_value_t)]
    isa: IsaName,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    #[command(flatten)]
    gpu: GpuOptions,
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

/// What a backend is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Work {
    LargeBatches,
    /// Each round waits for the last, and a GPU takes long over any one game. A few cores are faster.
    TreeSearch,
}

impl BackendOptions {
    /// The backends for one of `users` that share the machine.
    pub(crate) fn choose(&self, work: Work, users: NonZeroUsize) -> anyhow::Result<Backends> {
        let threads = self.threads().unwrap_or_else(|| cores_over(users));
        let simd = || anyhow::Ok(on_threads(Simd::new(self.isa())?, threads));
        let alone =
            |main| Backends { main, spare: None, is_required: true, is_block_kernel: false };
        let is_block_kernel = self.gpu.is_block_kernel();
        let on_gpu = |spare, main| Backends { spare: Some(spare), is_block_kernel, ..alone(main) };
        let is_for_cpu = matches!(self.backend, BackendName::Scalar | BackendName::Simd);
        ensure!(!(is_for_cpu && self.gpu.is_set()), "--kernel and --device go with --backend cuda");
        Ok(match self.backend {
            BackendName::Scalar => {
                ensure!(self.isa == IsaName::Auto, "--isa goes with --backend simd, not scalar");
                alone(on_threads(Scalar, threads))
            }
            BackendName::Simd => alone(simd()?),
            BackendName::Cuda => on_gpu(simd()?, self.gpu.open()?),
            BackendName::Auto if !self.wants_gpu(work) => alone(simd()?),
            BackendName::Auto => match (simd()?, self.gpu.open()) {
                (spare, Ok(main)) => Backends { is_required: false, ..on_gpu(spare, main) },
                (simd, Err(why)) => {
                    log(format_args!("using {}, because {why}", simd.name()));
                    alone(simd)
                }
            },
        })
    }

    fn isa(&self) -> Isa {
        match self.isa {
            IsaName::Auto => Isa::widest(),
            IsaName::Portable => Isa::Portable,
            IsaName::Avx2 => Isa::Avx2,
            IsaName::Avx512 => Isa::Avx512,
        }
    }

    fn threads(&self) -> Option<NonZeroUsize> {
        NonZeroUsize::new(self.threads?.into())
    }

    fn wants_gpu(&self, work: Work) -> bool {
        match self.backend {
            // Naming an instruction set asks for the CPU.
            BackendName::Auto => {
                let suits_gpu = work == Work::LargeBatches && self.isa == IsaName::Auto;
                self.gpu.is_set() || (suits_gpu && cfg!(feature = "cuda"))
            }
            named => matches!(named, BackendName::Cuda),
        }
    }

    /// How many engines can search at once without slowing each other.
    pub(crate) fn room_for_engines(&self, work: Work) -> NonZeroUsize {
        self.threads().filter(|_| !self.wants_gpu(work)).map_or(NonZeroUsize::MIN, cores_over)
    }
}

fn cores_over(parts: NonZeroUsize) -> NonZeroUsize {
    let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
    NonZeroUsize::new(cores / parts).unwrap_or(NonZeroUsize::MIN)
}

fn on_threads(
    runner: impl Runner + Send + Sync + 'static,
    threads: NonZeroUsize,
) -> Box<dyn Backend + Send> {
    Box::new(Threaded::new(runner, threads))
}

/// A backend, and the one that takes over if its device fails.
pub(crate) struct Backends {
    main: Box<dyn Backend + Send>,
    spare: Option<Box<dyn Backend + Send>>,
    /// Whether the user asked for the main one by name.
    is_required: bool,
    is_block_kernel: bool,
}

impl Backends {
    pub(crate) fn strongest_policy(&self) -> Policy {
        if self.is_block_kernel { Policy::Uniform } else { Policy::Pattern }
    }

    /// A game always goes on.
    pub(crate) fn into_engine(self, settings: Settings) -> Engine {
        let engine = Engine::from_boxed(self.main, settings);
        match self.spare {
            Some(spare) => engine.with_fallback(spare, warn_of_failure),
            None => engine,
        }
    }

    /// A measurement of a backend that was asked for by name does not move to another.
    pub(crate) fn into_measured(self) -> Failover {
        let spare = self.spare.filter(|_| !self.is_required);
        Failover::new(self.main, spare.map(|spare| (spare, Box::new(warn_of_failure) as _)))
    }
}

fn warn_of_failure(error: &BackendError) {
    log(format_args!("warning: going on with the CPU, because {error}"));
}
