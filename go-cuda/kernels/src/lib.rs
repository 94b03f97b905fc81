//! The kernels' entry points. Their logic is in `go_cuda::device`.
//!
//! The feature `network` chooses between two modules of PTX, so that the driver compiles only what is used.

#![no_std]
#![feature(abi_ptx, asm_experimental_arch, stdarch_nvptx)]

#[cfg_attr(feature = "network", expect(dead_code, reason = "it uses no shared memory"))]
mod intrinsics;
#[cfg(feature = "network")]
mod network;
#[cfg(not(feature = "network"))]
mod playouts;
mod threads;

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    intrinsics::trap()
}
