//! What goes into a network, and what comes out.

/// One position, as version 7 of KataGo's input features.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// [`Self::SPATIAL`] numbers for each point, in reading order from the top left.
    pub spatial: Vec<f32>,
    /// What holds for the whole board, such as komi and the rules.
    pub global: [f32; Self::GLOBAL],
}

impl Features {
    /// How many features each point has.
    pub const SPATIAL: usize = 22;
    /// How many features the whole board has.
    pub const GLOBAL: usize = 19;
}

/// A network's answer for the player to move, before softmax and scaling.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawOutput {
    /// A logit for each point, in reading order from the top left, and then one for passing.
    pub policy: Vec<f32>,
    /// The logits of a win, a loss and no result.
    pub value: [f32; 3],
    /// The score's mean and deviation, the lead, the variance time, and the short-term errors of value and
    /// score. Model version 8 lacks the last two, which are then zero.
    pub misc: [f32; 6],
    /// Each point's ownership before `tanh`, in reading order from the top left.
    pub ownership: Vec<f32>,
}

impl RawOutput {
    /// The kernels skip some terms that are zero and add others, which can change a zero's sign.
    pub(crate) fn make_zeros_positive(&mut self) {
        for numbers in [&mut self.policy[..], &mut self.value, &mut self.misc, &mut self.ownership]
        {
            numbers.iter_mut().for_each(|number| *number += 0.0);
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        [&self.policy[..], &self.value, &self.misc, &self.ownership].into_iter().all(all_finite)
    }
}

/// Looks at every number, because a loop with no early exit is vectorised.
pub(crate) fn all_finite(numbers: &[f32]) -> bool {
    numbers.iter().fold(true, |finite, number| finite & number.is_finite())
}
