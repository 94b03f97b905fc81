//! Gates in the order that they run, over words of any width.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::circuit::{FAN_IN, Wire};
use crate::{Budget, Error};

/// The gates between two checks of the clock, which take about a millisecond.
const GATES_PER_CHECK: usize = 1 << 19;

/// One truth value for each of some games. The default is all false.
pub(crate) trait Bits:
    Copy
    + Default
    + PartialEq
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    /// The wire's value, without a branch.
    fn read(slots: &[Self], wire: Wire) -> Self;
}

impl Bits for bool {
    #[inline(always)]
    fn read(slots: &[Self], wire: Wire) -> Self {
        slots[wire.node()] ^ wire.is_negated()
    }
}

/// A gate's output and input slots. The negated inputs come first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub(super) output: u32,
    pub(super) inputs: [u32; FAN_IN],
}

/// A gate's count of inputs, and of those that are negated.
pub(super) type Shape = (u8, u8);

/// Gates that run once, or over and over until no feedback changes.
#[derive(Debug, Default)]
pub(super) struct Stage {
    pub(super) gates: Vec<Gate>,
    /// Gates of one shape run together, so that the loop over them has no branch.
    pub(super) runs: Vec<(Shape, u32)>,
    /// Each feedback's slot, and the wire that feeds it.
    pub(super) feedbacks: Vec<(usize, Wire)>,
}

#[derive(Debug)]
pub(crate) struct Program {
    stages: Vec<Stage>,
    /// One more than the highest slot that a gate names.
    slots: usize,
    gates: usize,
}

impl Program {
    pub(super) fn new(stages: Vec<Stage>) -> Self {
        let gates = stages.iter().flat_map(|stage| &stage.gates);
        let named = gates.clone().flat_map(|gate| gate.inputs.into_iter().chain([gate.output]));
        let (slots, gates) = (named.max().map_or(0, |slot| slot as usize + 1), gates.count());
        Self { stages, slots, gates }
    }

    pub(crate) fn gates(&self) -> usize {
        self.gates
    }

    /// Runs it to its end, however long that takes.
    #[inline(always)]
    pub(crate) fn run<B: Bits>(&self, slots: &mut [B]) {
        let _never_out_of_time = self.run_within(slots, &Budget::default());
    }

    /// Returns how many gates it evaluated, counting a loop's once for each pass. Only loops can take
    /// long, so only they read the clock.
    #[inline(always)]
    pub(crate) fn run_within<B: Bits>(
        &self,
        slots: &mut [B],
        budget: &Budget,
    ) -> Result<usize, Error> {
        let (mut work, mut next_check) = (0, GATES_PER_CHECK);
        assert!(slots.len() >= self.slots, "the program needs more slots");
        for stage in &self.stages {
            for &(slot, _) in &stage.feedbacks {
                slots[slot] = B::default();
            }
            loop {
                // SAFETY: `new` put `self.slots` above every gate's slots, and there are that many.
                #[allow(unsafe_code)]
                unsafe {
                    stage.pass(slots);
                }
                work += stage.gates.len();
                // A cycle has no negation, so values only rise, and the least fixed point is reached.
                let mut risen = B::default();
                for &(slot, wire) in &stage.feedbacks {
                    let value = slots[slot] | B::read(slots, wire);
                    risen = risen | (value ^ slots[slot]);
                    slots[slot] = value;
                }
                if stage.feedbacks.is_empty() || risen == B::default() {
                    break;
                }
                if work >= next_check {
                    budget.check(0)?;
                    next_check = work + GATES_PER_CHECK;
                }
            }
        }
        Ok(work)
    }
}

impl Stage {
    /// # Safety
    ///
    /// Every slot that a gate names must be in `slots`.
    #[inline(always)]
    #[allow(unsafe_code)]
    unsafe fn pass<B: Bits>(&self, slots: &mut [B]) {
        let mut rest = &self.gates[..];
        for &(shape, count) in &self.runs {
            let gates;
            (gates, rest) = rest.split_at(count as usize);
            macro_rules! by_shape {
                ($(($inputs:literal, $negated:literal))*) => {
                    match shape {
                        // SAFETY: the caller's promise covers these gates.
                        $(($inputs, $negated) => unsafe { and::<B, $inputs, $negated>(gates, slots) },)*
                        _ => unreachable!("a gate has two to four inputs"),
                    }
                };
            }
            by_shape!((2, 0)(2, 1)(2, 2)(3, 0)(3, 1)(3, 2)(3, 3)(4, 0)(4, 1)(4, 2)(4, 3)(4, 4));
        }
    }
}

/// # Safety
///
/// Every slot that a gate names must be in `slots`.
#[inline(always)]
#[allow(unsafe_code)]
unsafe fn and<B: Bits, const INPUTS: usize, const NEGATED: usize>(gates: &[Gate], slots: &mut [B]) {
    for gate in gates {
        let mut value = !B::default();
        for index in 0..INPUTS {
            // SAFETY: the caller promises that every gate's slots are in `slots`.
            let input = unsafe { *slots.get_unchecked(gate.inputs[index] as usize) };
            value = value & if index < NEGATED { !input } else { input };
        }
        // SAFETY: the caller promises that every gate's slots are in `slots`.
        unsafe { *slots.get_unchecked_mut(gate.output as usize) = value };
    }
}
