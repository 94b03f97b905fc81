//! Chooses and opens an engine's backend.

use std::num::NonZeroUsize;
use std::sync::Arc;

use go_core::{Backend, BackendError, Policy, Runner, Scalar};
use go_net::{Device, Network};
use go_simd::{Isa, MissingIsa, Simd, Threaded};

use crate::{Engine, Failover, NetworkEvaluator, Search, Settings};

type BoxedBackend = Box<dyn Backend + Send>;

/// What plays the playouts. All play the same games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackendKind {
    /// The CPU's vector lanes. A GPU, if the build and the machine have one, takes the large batches of
    /// flat search. A tree search and a network stay on the CPU.
    #[default]
    Auto,
    /// One game at a time on each thread.
    Scalar,
    /// The CPU's vector lanes.
    Simd,
    /// An NVIDIA GPU. It needs the feature `gpu`.
    Cuda,
}

/// How a GPU puts games on its threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum GpuKernel {
    /// A game for each thread.
    #[default]
    Thread,
    /// A game for each block of threads. It is slower, and plays only the uniform policy.
    Block,
}

/// Says where an engine runs, and makes it.
///
/// ```
/// use go_engine::{BackendKind, Builder};
///
/// let mut builder = Builder::default();
/// builder.backend = BackendKind::Scalar;
/// let mut engine = builder.build()?;
/// engine.settings_mut().playouts = Some(1000);
/// assert_eq!(engine.backend_name(), "scalar");
/// # Ok::<(), go_engine::BuildError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Builder {
    /// What plays the playouts.
    pub backend: BackendKind,
    /// The vector instructions, or else the widest. With [`BackendKind::Auto`], naming them asks for the CPU.
    pub isa: Option<Isa>,
    /// How many threads to use, or else all cores.
    pub threads: Option<NonZeroUsize>,
    /// Which GPU to use, or else the first. With [`BackendKind::Auto`], naming it asks for the GPU.
    pub device: Option<u32>,
    /// The GPU's kernel. With [`BackendKind::Auto`], naming it asks for the GPU.
    pub kernel: Option<GpuKernel>,
    /// The search that the engine will run.
    pub search: Search,
    /// Gets a line of text when the CPU takes the place of a GPU.
    pub warn: Option<fn(&str)>,
}

impl Builder {
    /// An engine with the default settings, but for its search and the strongest policy that its backend
    /// plays. If its GPU fails, the game goes on with the CPU.
    pub fn build(&self) -> Result<Engine, BuildError> {
        let (main, spare) = self.open()?;
        let mut settings = Settings { search: self.search, ..Settings::default() };
        if spare.is_some() && self.kernel == Some(GpuKernel::Block) {
            settings.policy = Policy::Uniform;
        }
        let engine = Engine::from_boxed(main, settings);
        Ok(match spare {
            Some(spare) => engine.with_fallback(spare, self.failure_warning()),
            None => engine,
        })
    }

    /// The backend alone, for measurements. If a GPU that was asked for by name fails, that is an error.
    pub fn build_backend(&self) -> Result<Box<dyn Backend + Send>, BuildError> {
        let (main, spare) = self.open()?;
        let spare = spare.filter(|_| self.backend == BackendKind::Auto);
        let spare = spare.map(|spare| (spare, Box::new(self.failure_warning()) as _));
        Ok(Box::new(Failover::new(main, spare)))
    }

    /// Makes `evaluator` run where this builder says: on its instruction set, and on a GPU if that is asked for by
    /// name. If the GPU fails, the game goes on with the CPU.
    pub fn place(&self, evaluator: NetworkEvaluator) -> Result<NetworkEvaluator, BuildError> {
        let evaluator = evaluator.with_isa(self.isa.unwrap_or_else(Isa::widest))?;
        let Some(device) = self.network_device(evaluator.network())? else { return Ok(evaluator) };
        let warn = self.warn;
        Ok(evaluator.with_device(device, move |error| warn_of_failure(warn, error)))
    }

    /// The GPU that is asked for by name, if one is, with `network` on it.
    pub fn network_device(&self, network: &Network) -> Result<Option<Arc<dyn Device>>, BuildError> {
        match self.backend {
            BackendKind::Cuda => self.open_network(network).map(Some),
            BackendKind::Auto if self.device.is_some() => {
                let explain = |why: &_| {
                    self.warn.map_or((), |warn| {
                        warn(&format!("using the CPU for the network, because {why}"))
                    })
                };
                Ok(self.open_network(network).inspect_err(explain).ok())
            }
            _ => Ok(None),
        }
    }

    /// Whether building will try to open a GPU.
    pub fn wants_gpu(&self) -> bool {
        let is_named = self.device.is_some() || self.kernel.is_some();
        let is_faster = cfg!(feature = "gpu") && self.search == Search::Flat && self.isa.is_none();
        match self.backend {
            BackendKind::Auto => is_named || is_faster,
            named => named == BackendKind::Cuda,
        }
    }

    /// The backend and, if that is a GPU, the CPU that takes over if it fails.
    fn open(&self) -> Result<(BoxedBackend, Option<BoxedBackend>), BuildError> {
        if self.backend == BackendKind::Scalar {
            return Ok((self.on_threads(Scalar), None));
        }
        let simd = self.on_threads(Simd::new(self.isa.unwrap_or_else(Isa::widest))?);
        if !self.wants_gpu() {
            return Ok((simd, None));
        }
        match (self.open_gpu(), self.backend) {
            (Ok(gpu), _) => Ok((gpu, Some(simd))),
            (Err(why), BackendKind::Auto) => {
                self.warn.inspect(|warn| warn(&format!("using {}, because {why}", simd.name())));
                Ok((simd, None))
            }
            (Err(why), _) => Err(why),
        }
    }

    fn on_threads(&self, runner: impl Runner + Send + Sync + 'static) -> BoxedBackend {
        Box::new(match self.threads {
            Some(threads) => Threaded::new(runner, threads),
            None => Threaded::on_all_cores(runner),
        })
    }

    fn failure_warning(&self) -> impl FnOnce(&BackendError) + Send + 'static {
        let warn = self.warn;
        move |error| warn_of_failure(warn, error)
    }

    #[cfg(feature = "gpu")]
    fn open_gpu(&self) -> Result<BoxedBackend, BuildError> {
        let kernel = match self.kernel.unwrap_or_default() {
            GpuKernel::Thread => go_cuda::Kernel::Thread,
            GpuKernel::Block => go_cuda::Kernel::Block,
        };
        let gpu = go_cuda::Cuda::new(self.device.unwrap_or(0), kernel);
        Ok(Box::new(gpu.map_err(|why| BuildError::Gpu(why.into()))?))
    }

    #[cfg(not(feature = "gpu"))]
    fn open_gpu(&self) -> Result<BoxedBackend, BuildError> {
        Err(BuildError::NoGpuSupport)
    }

    #[cfg(feature = "gpu")]
    fn open_network(&self, network: &Network) -> Result<Arc<dyn Device>, BuildError> {
        let gpu = go_cuda::CudaNetwork::new(self.device.unwrap_or(0), network);
        Ok(Arc::new(gpu.map_err(|why| BuildError::Gpu(why.into()))?))
    }

    #[cfg(not(feature = "gpu"))]
    fn open_network(&self, _: &Network) -> Result<Arc<dyn Device>, BuildError> {
        Err(BuildError::NoGpuSupport)
    }
}

fn warn_of_failure(warn: Option<fn(&str)>, error: &dyn std::error::Error) {
    warn.inspect(|warn| warn(&format!("warning: going on with the CPU, because {error}")));
}

/// Why a [`Builder`] could not open its backend.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The CPU lacks the instruction set.
    #[error(transparent)]
    Isa(#[from] MissingIsa),
    /// The crate was built without the feature `gpu`.
    #[error("this build has no GPU support; build one with `--features cuda`")]
    NoGpuSupport,
    /// The GPU could not be opened.
    #[error(transparent)]
    Gpu(Box<dyn std::error::Error + Send + Sync>),
}
