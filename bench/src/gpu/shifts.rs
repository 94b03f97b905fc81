//! A candidate tuning of the `thread` kernel, which is raced beside it.
//!
//! That kernel fills the GPU's logic units, and leaves its multipliers idle. So here `x >> 1` becomes the high half
//! of `x * 2^31`. The factor is loaded, since an assembler would turn a constant back into a shift.

use go_cuda::{Cuda, Kernel};

#[allow(unsafe_code)]
pub(super) fn open(device: u32) -> anyhow::Result<Cuda> {
    // SAFETY: each instruction that changes gives the same result as before.
    Ok(unsafe { Cuda::with_ptx(device, Kernel::Thread, &as_products(Cuda::PTX)) }?)
}

fn as_products(ptx: &str) -> String {
    let mut is_tuned = false;
    let rewrite = |line: &str| {
        is_tuned = line.starts_with(".visible .entry thread_small") || is_tuned && line != "}";
        let shifted = line.strip_prefix("\tshr.u32 \t").and_then(|rest| rest.strip_suffix(", 1;"));
        match shifted {
            Some(registers) if is_tuned => format!("\tmul.hi.u32 \t{registers}, %half;\n"),
            _ if is_tuned && line == "{" => {
                "{\n\t.reg .b32 \t%half;\n\tld.const.u32 \t%half, [half_range];\n".into()
            }
            _ if line.starts_with(".address_size") => {
                format!("{line}\n.const .align 4 .u32 half_range = 2147483648;\n")
            }
            _ => format!("{line}\n"),
        }
    };
    ptx.lines().map(rewrite).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_small_kernel_gets_its_factor_and_its_products() {
        let ptx = super::as_products(super::Cuda::PTX);
        let kernels = ptx.split(".visible .entry ").filter(|one| one.contains("[half_range]"));
        let counts = Vec::from_iter(kernels.map(|one| one.matches(", %half;").count()));
        assert!(counts.len() == 3 && counts.iter().all(|&count| count > 5), "{counts:?}");
    }
}
