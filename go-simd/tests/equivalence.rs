//! Every instruction set that this CPU has plays the oracle's games, on any number of threads.

use std::num::NonZeroUsize;

use go_core::{Backend, Batch, Job, Policy, Position, Runner, Scalar, Size, Totals};
use go_oracle::arbitrary::{self, for_all, for_all_batches_in_parallel};
use go_oracle::conformance::{check_backends, check_runners};
use go_simd::{Isa, MissingIsa, Simd, Threaded};

fn every_simd() -> Vec<Simd> {
    let each = isas_of_this_cpu().into_iter().map(|isa| Simd::new(isa).unwrap());
    let mut simds: Vec<_> = each.flat_map(|simd| [simd, simd.without_extensions()]).collect();
    simds.dedup();
    simds
}

fn every_backend() -> Vec<Box<dyn Backend>> {
    every_simd().into_iter().map(|simd| Box::new(simd) as _).collect()
}

#[test]
fn every_instruction_set_equals_the_oracle() {
    let simds = every_simd();
    for_all_batches_in_parallel(3, 3, |batch| {
        check_runners(&Vec::from_iter(simds.iter().map(|simd| simd as &dyn Runner)), batch);
    });
}

/// Each layout gets more playouts than it has in flight. It is small enough to run on an emulated CPU.
#[test]
fn every_instruction_set_refills_all_its_vectors() {
    for (size, count) in [(Size::NINE, 150), (Size::THIRTEEN, 80), (Size::NINETEEN, 40)] {
        for &policy in Policy::ALL {
            let jobs = [Job::new(Position::new(size), count)];
            let batch = Batch::new(&jobs).unwrap().with_policy(policy).with_first_plays();
            check_backends(&mut every_backend(), &batch);
        }
    }
}

/// The counts run from none to several times the lanes, so lanes idle, refill and change jobs.
#[test]
fn any_count_gives_the_scalar_totals() {
    for_all_batches_in_parallel(2, 90, |batch| {
        check_backends(&mut every_backend(), batch);
    });
}

#[test]
fn any_number_of_threads_gives_the_scalar_totals() {
    let threaded = |threads| {
        let threads = NonZeroUsize::new(threads).unwrap();
        Box::new(Threaded::new(Simd::widest(), threads)) as Box<dyn Backend>
    };
    for (side, policy) in [(5, Policy::Liberty), (9, Policy::Uniform), (10, Policy::Uniform)] {
        for_all(1, 4, arbitrary::case(Size::new(side).unwrap(), policy, 1500), |case| {
            check_backends(&mut [1, 2, 3, 7, usize::MAX].map(threaded), &case.batch());
        });
    }
}

/// The instruction sets that this CPU has, read from CPUID and XCR0 by the bit numbers in Intel's
/// manual. It shares no code with `Isa::is_available`, nor with the `std` macro that it calls.
#[cfg(target_arch = "x86_64")]
fn isas_of_this_cpu() -> Vec<Isa> {
    use std::arch::x86_64::{__cpuid, __cpuid_count, _xgetbv};

    let has = |register: u32, bit: u32| register >> bit & 1 == 1;
    let basic = __cpuid(1).ecx;
    let extended = if __cpuid(0).eax >= 7 { __cpuid_count(7, 0).ebx } else { 0 };
    let (popcnt, osxsave) = (has(basic, 23), has(basic, 27));
    let (avx2, avx512f, avx512bw) = (has(extended, 5), has(extended, 16), has(extended, 30));
    // SAFETY: OSXSAVE says that the instruction may be used.
    #[allow(unsafe_code)]
    let saved_state = if osxsave { unsafe { _xgetbv(0) } } else { 0 };
    // The system must also save the wide registers when it switches threads.
    let (saves_ymm, saves_zmm) = (saved_state & 0x06 == 0x06, saved_state & 0xe6 == 0xe6);

    let mut isas = vec![Isa::Portable];
    isas.extend((popcnt && avx2 && saves_ymm).then_some(Isa::Avx2));
    isas.extend((popcnt && avx512f && avx512bw && saves_zmm).then_some(Isa::Avx512));
    isas
}

#[cfg(not(target_arch = "x86_64"))]
fn isas_of_this_cpu() -> Vec<Isa> {
    vec![Isa::Portable]
}

#[test]
fn only_what_the_cpu_has_can_be_chosen() {
    let present = isas_of_this_cpu();
    for &isa in Isa::ALL {
        let expected = if present.contains(&isa) { Ok(isa) } else { Err(MissingIsa(isa)) };
        assert_eq!(Simd::new(isa).map(|simd| simd.isa()), expected);
    }
    assert_eq!(Some(&Simd::widest().isa()), present.last());
    assert_eq!(Vec::from_iter(Isa::available()), present);
}

#[test]
fn playouts_allocate_nothing() {
    for size in [Size::NINE, Size::THIRTEEN, Size::NINETEEN] {
        for &policy in Policy::ALL {
            let jobs = [Job::new(Position::new(size), 40)];
            let batch = Batch::new(&jobs).unwrap().with_policy(policy);
            let (mut simds, mut totals) = (every_simd(), [Totals::default()]);
            let allocations = allocation_counter::measure(|| {
                Scalar.run(&batch, &mut totals).unwrap();
                simds.iter_mut().for_each(|simd| simd.run(&batch, &mut totals).unwrap());
            });
            assert_eq!(allocations.count_total, 0);
            assert_eq!(totals[0].playouts, 40 * (1 + simds.len() as u64));
        }
    }
}
