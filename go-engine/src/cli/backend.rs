//! The options that say where playouts run.

use std::num::NonZeroUsize;

use anyhow::{bail, ensure};
use clap::{Args, ValueEnum, value_parser};
use go_core::{Backend, Runner, Scalar};
use go_simd::{Isa, Simd, Threaded};

#[derive(Args)]
#[command(next_help_heading = "Where playouts run")]
pub(crate) struct BackendOptions {
    /// What plays the playouts. All play the same games
    #[arg(long, global = true, value_enum, default_value_t)]
    backend: BackendName,
    /// The vector instructions of the simd backend
    #[arg(long, global = true, value_enum, default_value_t)]
    isa: IsaName,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum BackendName {
    #[default]
    Auto,
    Scalar,
    Simd,
    #[value(hide = true)]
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

impl BackendOptions {
    pub(crate) fn backend(&self) -> anyhow::Result<Box<dyn Backend + Send>> {
        match self.backend {
            BackendName::Auto | BackendName::Simd => Ok(self.on_threads(Simd::new(self.isa())?)),
            BackendName::Scalar => {
                ensure!(self.isa == IsaName::Auto, "--isa goes with --backend simd, not scalar");
                Ok(self.on_threads(Scalar))
            }
            BackendName::Cuda => bail!("this version has no cuda backend; use --backend simd"),
        }
    }

    fn isa(&self) -> Isa {
        match self.isa {
            IsaName::Auto => Isa::widest(),
            IsaName::Portable => Isa::Portable,
            IsaName::Avx2 => Isa::Avx2,
            IsaName::Avx512 => Isa::Avx512,
        }
    }

    fn on_threads(&self, runner: impl Runner + Send + Sync + 'static) -> Box<dyn Backend + Send> {
        Box::new(match self.threads.and_then(|threads| NonZeroUsize::new(threads.into())) {
            Some(threads) => Threaded::new(runner, threads),
            None => Threaded::on_all_cores(runner),
        })
    }
}
