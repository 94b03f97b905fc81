//! The entry point that evaluates a network.

use core::cell::Cell;
use core::ptr;
use core::slice::from_raw_parts;

use go_cuda::device::network::{
    self, Group, Launch, Quad, QuadThreads, Step, Work, input_words, output_numbers,
};

use crate::intrinsics::thread::block_idx_x;
use crate::threads::Gpu;

impl QuadThreads for Gpu {
    #[inline(always)]
    fn load(&self, quad: &Quad<Cell<f32>>) -> [f32; 4] {
        // SAFETY: a cell is laid out as what it holds.
        unsafe { ptr::from_ref(quad).cast::<Quad>().read() }.0
    }

    #[inline(always)]
    fn store(&self, quad: &Quad<Cell<f32>>, values: [f32; 4]) {
        // SAFETY: as above, and all of its bytes are in cells.
        unsafe { ptr::from_ref(quad).cast::<Quad>().cast_mut().write(Quad(values)) }
    }
}

/// # Safety
///
/// The pointers lead to as many items as `launch` says, with `memory` for each of its blocks, which have the
/// threads that `network` asks for.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn evaluate_network(
    launch: Launch,
    steps: *const Step,
    weights: *const Quad,
    memory: *const Group,
    inputs: *const u32,
    outputs: *const Cell<f32>,
) {
    let (side, boards, groups) =
        (launch.side as usize, launch.boards as usize, launch.memory as usize);
    // SAFETY: the caller's promise.
    let work = unsafe {
        Work {
            launch,
            steps: from_raw_parts(steps, launch.steps as usize),
            weights: from_raw_parts(weights, launch.weights as usize),
            memory: from_raw_parts(memory.add(block_idx_x() as usize * groups), groups),
            inputs: from_raw_parts(inputs, boards * input_words(side)),
            outputs: from_raw_parts(outputs, boards * output_numbers(side)),
        }
    };
    network::evaluate(&Gpu, &work, block_idx_x());
}
