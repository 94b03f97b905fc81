//! One thread's means to run a network.

use std::fmt;
use std::sync::Arc;

use go_core::Size;

use crate::evaluate::Staging;
use crate::{
    Device, Features, Isa, MissingIsa, Network, RawOutput, kernels::Kernels, plain,
    tensors::all_finite, tuned::Runner,
};

/// Why a batch could not be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// There is not one output for each input.
    #[error("there are {inputs} inputs, but room for {outputs} outputs")]
    Counts {
        /// How many inputs there are.
        inputs: usize,
        /// How many outputs there are.
        outputs: usize,
    },
    /// An input is for a board of another size.
    #[error("input {index} has {found} spatial features, and this board needs {expected}")]
    Shape {
        /// Its place in the batch.
        index: usize,
        /// How many spatial features it has.
        found: usize,
        /// How many the board needs.
        expected: usize,
    },
    /// The input at this place in the batch has a feature that is infinite or not a number.
    #[error("input {0} has a feature that is not finite")]
    InputNotFinite(usize),
    /// The answer for the input at this place in the batch is infinite or not a number.
    #[error("the network's answer for input {0} is not finite")]
    OutputNotFinite(usize),
    /// The session's [`Device`] failed, for the reason given. A session on the CPU gives the same answers.
    #[error("{0}")]
    Device(&'static str),
}

/// Runs a network on one thread. Make one for each thread: they share the weights.
pub struct Session {
    network: Network,
    /// `None` runs the plain code.
    runner: Option<Runner>,
    /// It takes the runner's place for the network's layers.
    device: Option<Arc<dyn Device>>,
    pub(crate) staging: Staging,
}

impl Session {
    /// A session on the widest instruction set that this CPU has.
    pub fn new(network: &Network) -> Self {
        Self { runner: Some(Runner::new(Kernels::widest())), ..Self::plain(network) }
    }

    /// A session on the given instruction set. All of them give the same bits.
    pub fn with_isa(network: &Network, isa: Isa) -> Result<Self, MissingIsa> {
        let kernels = Kernels::of(isa).ok_or(MissingIsa(isa))?;
        Ok(Self { runner: Some(Runner::new(kernels)), ..Self::plain(network) })
    }

    /// A session on the slow, plain code that the kernels are checked against. It gives the same bits.
    pub fn plain(network: &Network) -> Self {
        Self { network: network.clone(), runner: None, device: None, staging: Staging::default() }
    }

    /// A session that works out the inputs on its own thread, and has `device` run its network.
    pub fn on_device(device: Arc<dyn Device>) -> Self {
        let session = Self::new(device.network());
        Self { device: Some(device), ..session }
    }

    /// The network that this session runs.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The instruction set in use, or `None` for the plain code.
    pub fn isa(&self) -> Option<Isa> {
        self.runner.as_ref().map(|runner| runner.kernels().isa())
    }

    pub(crate) fn kernels(&self) -> Kernels {
        self.runner.as_ref().map_or(Kernels::PORTABLE, Runner::kernels)
    }

    /// The smallest batch that gets nearly the full rate on this board.
    pub fn best_batch(&self, size: Size) -> usize {
        let on_cpu = 300_usize.div_ceil(size.area()).min(8);
        self.device.as_ref().map_or(on_cpu, |device| device.best_batch(size))
    }

    /// Evaluates each input into the output at the same place, reusing the outputs' memory.
    ///
    /// An answer does not depend on what else is in the batch.
    pub fn run(
        &mut self,
        size: Size,
        inputs: &[Features],
        outputs: &mut [RawOutput],
    ) -> Result<(), RunError> {
        if inputs.len() != outputs.len() {
            return Err(RunError::Counts { inputs: inputs.len(), outputs: outputs.len() });
        }
        for (index, input) in inputs.iter().enumerate() {
            let (found, expected) = (input.spatial.len(), size.area() * Features::SPATIAL);
            if found != expected {
                return Err(RunError::Shape { index, found, expected });
            }
            if !(all_finite(&input.spatial) && all_finite(&input.global)) {
                return Err(RunError::InputNotFinite(index));
            }
        }
        match (&self.device, &mut self.runner) {
            (Some(device), _) => device.run(size, inputs, outputs)?,
            (None, Some(runner)) => runner.run(&self.network.packed, size.get(), inputs, outputs),
            (None, None) => {
                for (input, output) in inputs.iter().zip(&mut *outputs) {
                    *output = plain::evaluate(&self.network.model, size.get(), input);
                }
            }
        }
        outputs.iter_mut().for_each(RawOutput::make_zeros_positive);
        outputs
            .iter()
            .position(|output| !output.is_finite())
            .map_or(Ok(()), |index| Err(RunError::OutputNotFinite(index)))
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("network", &self.network).field("isa", &self.isa()).finish()
    }
}
