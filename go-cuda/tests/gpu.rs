//! The real PTX, through the driver: on a GPU, or on a simulator that stands in for its library.

use std::cell::RefCell;
use std::num::NonZeroU32;

use go_core::{Backend, Batch, Job, Policy, Position, Scalar, Size};
use go_cuda::{Cuda, CudaError, Kernel};
use go_oracle::arbitrary::{self, for_all, for_all_batches};
use go_oracle::conformance::{Expected, check_backends};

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
        let totals = std::thread::scope(|scope| scope.spawn(move || gpu.run_one(&batch)).join());
        assert_eq!(totals.unwrap(), Scalar.run_one(&batch));
    }
}

#[test]
#[ignore = "needs a GPU or ptx-sim"]
fn a_missing_device_is_named() {
    let error = Cuda::new(99, Kernel::Thread).unwrap_err();
    assert!(matches!(error, CudaError::NoSuchDevice { number: 99, .. }), "{error}");
}
