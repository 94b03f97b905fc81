//! Running a network somewhere other than on the calling thread.

use go_core::Size;

use crate::{Features, Network, RawOutput, RunError};

/// Something that holds a network and runs it for many [sessions](crate::Session::on_device) at once, such as
/// go-cuda's GPU.
pub trait Device: Send + Sync {
    /// The network that it holds.
    fn network(&self) -> &Network;

    /// Evaluates each input into the output at the same place. The session has checked their counts and shapes.
    fn run(
        &self,
        size: Size,
        inputs: &[Features],
        outputs: &mut [RawOutput],
    ) -> Result<(), RunError>;

    /// The batch for each of several dozen sessions that keeps it busy on this board.
    fn best_batch(&self, size: Size) -> usize;
}
