//! The two ways to put games on threads.

use go_core::{BackendError, Policy, Size};

/// How games are laid on the GPU's threads. Both play the very same games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// A game for each thread, with its board in registers. It is the fast one.
    #[default]
    Thread,
    /// A block for each game and a thread for each point, as in Zachary Clifford's report.
    Block,
}

impl Kernel {
    /// Says why not, if the kernel does not play this size or policy.
    pub fn check(self, size: Size, policy: Policy) -> Result<(), BackendError> {
        match (self, policy) {
            (Self::Block, _) if size.get() > crate::device::block::MAX_SIDE => {
                Err(BackendError::Unsupported(
                    "the block kernel plays up to 15x15; use the thread kernel",
                ))
            }
            (_, Policy::Uniform | Policy::Liberty) | (Self::Thread, Policy::Pattern) => Ok(()),
            (Self::Block, _) => Err(BackendError::Unsupported(
                "the block kernel plays only the uniform and liberty policies; use the thread kernel",
            )),
            _ => Err(BackendError::Unsupported("the thread kernel does not play this policy")),
        }
    }
}
