//! The real PTX, through the driver: on a GPU, or on a simulator that stands in for its library.

use std::cell::RefCell;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::{ptr, thread};

use go_core::{Backend, Batch, Job, Policy, Position, Scalar, Size};
use go_cuda::{Cuda, CudaError, CudaNetwork, Kernel};
use go_net::random::{Recipe, agrees};
use go_net::{Network, Session};
use go_oracle::arbitrary::{self, for_all, for_all_batches};
use go_oracle::conformance::{Expected, check_backends, check_queue};

fn open(kernel: Kernel) -> Cuda {
    Cuda::new(0, kernel).unwrap()
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn both_kernels_end_every_playout_as_the_oracle_does() {
    let gpus = RefCell::new([Kernel::Thread, Kernel::Block].map(open));
    for_all_batches(2, 3, |batch| {
        let expected = Expected::new(batch);
        for gpu in &mut *gpus.borrow_mut() {
            let plays = batch.size().unwrap().get() <= 15 && batch.policy() != Policy::Pattern;
            if gpu.kernel() == Kernel::Thread || plays {
                let name = gpu.name().to_owned();
                expected.check(&name, |visit| gpu.for_each(batch, visit).unwrap());
            }
        }
    });
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn any_cut_into_launches_gives_the_scalar_totals() {
    let cut = |(kernel, games)| {
        let gpu = open(kernel).with_games_per_launch(NonZeroU32::new(games).unwrap());
        Box::new(gpu) as Box<dyn Backend>
    };
    let cuts = [(Kernel::Thread, 33), (Kernel::Thread, u32::MAX), (Kernel::Block, 300)];
    let gpus = RefCell::new(cuts.map(cut));
    for &policy in Policy::ALL {
        for_all(1, 3, arbitrary::case(Size::new(4).unwrap(), policy, 500), |case| {
            let kernels = if policy == Policy::Pattern { ..2 } else { ..3 };
            check_backends(&mut gpus.borrow_mut()[kernels], &case.batch());
        });
    }
}

/// Three launches, in each of which every thread or block takes several games.
#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn long_launches_from_another_thread_give_the_scalar_totals() {
    let size = Size::new(5).unwrap();
    for mut gpu in [Kernel::Thread, Kernel::Block].map(open) {
        let games = 3 * gpu.games_at_once(size, Policy::Uniform).unwrap();
        let mut gpu = gpu.with_games_per_launch(NonZeroU32::new(games).unwrap());
        let jobs = [Job::new(Position::new(size), 3 * u64::from(games))];
        let batch = Batch::new(&jobs).unwrap();
        let totals = thread::scope(|scope| scope.spawn(move || gpu.run_one(&batch)).join());
        assert_eq!(totals.unwrap(), Scalar.run_one(&batch));
    }
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn a_missing_device_is_named() {
    let error = Cuda::new(99, Kernel::Thread).unwrap_err();
    assert!(matches!(error, CudaError::NoSuchDevice { number: 99, .. }), "{error}");
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn a_leafs_counts_are_the_sums_of_its_playouts_for_every_thread() {
    let gpu = open(Kernel::Thread);
    let queue = gpu.queue().unwrap();
    for_all_batches(1, 3, |batch| check_queue(queue, batch));
    for_all(1, 3, arbitrary::case(Size::new(4).unwrap(), Policy::Pattern, 300), |case| {
        thread::scope(|scope| {
            for thread in 0..12 {
                let batch = case.batch().with_first_plays().with_first_index(1000 * thread);
                scope.spawn(move || check_queue(queue, &batch));
            }
        });
    });
}

fn on_gpu(recipe: &Recipe) -> Session {
    let network = Network::from_bytes(&recipe.file()).unwrap();
    Session::on_device(Arc::new(CudaNetwork::new(0, &network).unwrap()))
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn any_network_gives_the_bits_of_the_cpu() {
    for_all(2, 16, (0..u64::MAX, 2..=19_usize, 1..6_usize), |(seed, side, count)| {
        let size = Size::new(side).unwrap();
        assert_eq!(agrees(&mut on_gpu(&Recipe::any(seed)), seed, size, count), Ok(true));
    });
    // The last batch outnumbers the simulator's blocks.
    let mut session = on_gpu(&Recipe::default());
    for (size, count) in Size::all().map(|size| (size, 2)).chain([(Size::NINE, 70)]) {
        assert_eq!(agrees(&mut session, 1, size, count), Ok(true), "{size}");
    }
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
#[allow(unsafe_code)]
fn the_callers_context_stays_current() {
    use cust::context::legacy::{Context, ContextFlags};
    let current = || {
        let mut handle = ptr::null_mut();
        // SAFETY: it writes one handle.
        unsafe { cust::sys::cuCtxGetCurrent(&mut handle) };
        handle
    };
    let use_the_gpu = || {
        let callers = current();
        let check = || assert_eq!(current(), callers);
        let (mut gpu, mut session) = (open(Kernel::Thread), on_gpu(&Recipe::default()));
        check();
        let jobs = [Job::new(Position::new(Size::MIN), 5)];
        let batch = Batch::new(&jobs).unwrap();
        assert_eq!(gpu.run_one(&batch), Scalar.run_one(&batch));
        check();
        check_queue(gpu.queue().unwrap(), &batch);
        check();
        assert_eq!(agrees(&mut session, 1, Size::MIN, 1), Ok(true));
        check();
        drop((gpu, session));
        check();
        callers
    };
    assert!(use_the_gpu().is_null());
    let device = cust::device::Device::get_device(0).unwrap();
    let _own = Context::create_and_push(ContextFlags::SCHED_AUTO, device).unwrap();
    assert!(!use_the_gpu().is_null());
}
