//! Plays a teacher network against itself, and stores each position with the teacher's answer.

mod self_play;
mod shard;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, thread};

use anyhow::{Context, ensure};
use clap::{Parser, ValueEnum, value_parser};
use fastrand::Rng;
use go_core::Size;
use go_net::{Device, Network, Session};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

/// 19x19 gets about two fifths of the work, 9x9 a fifth, and every size from 7 up some of the rest.
const SIZES: &str = "19,9,13,19,7,11,19,9,15,19,8,9,19,10,17,19,9,12,19,14,9,19,16,13,19,9,18,19";

/// A shard's batches are small, and its thread sleeps while a GPU has them.
const GPU_THREADS_PER_CORE: usize = 8;

/// Label positions with a teacher network. Run it again to go on where it stopped
#[derive(Parser)]
#[command(name = "go-label", version)]
struct Options {
    /// The teacher, a .bin.gz or .txt.gz file of KataGo's
    #[arg(long, value_name = "FILE")]
    network: PathBuf,
    /// The folder for the shards
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many shards to make
    #[arg(long, value_name = "N", default_value_t = 280)]
    shards: u32,
    /// The least positions in a shard, times the area of their board
    #[arg(long, value_name = "N", default_value_t = 2_000_000, value_parser = value_parser!(u32).range(1..))]
    points: u32,
    /// The sizes of board, which the shards take in turn
    #[arg(long, value_name = "N,...", value_delimiter = ',', default_value = SIZES)]
    sizes: Vec<Size>,
    /// Chooses the games. Another seed gives other games, to test on
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// How many shards to make at once [default: one for each core, or eight on a GPU]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// What runs the teacher. Both give the same shards
    #[arg(long, value_enum, default_value_t)]
    backend: Backend,
    /// Which GPU the cuda backend uses, from 0 in CUDA's order [default: 0]
    #[arg(long, value_name = "N")]
    device: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Backend {
    #[default]
    Simd,
    Cuda,
}

#[cfg(feature = "cuda")]
fn open_gpu(number: u32, network: &Network) -> anyhow::Result<Arc<dyn Device>> {
    Ok(Arc::new(go_cuda::CudaNetwork::new(number, network)?))
}

#[cfg(not(feature = "cuda"))]
fn open_gpu(_: u32, _: &Network) -> anyhow::Result<Arc<dyn Device>> {
    anyhow::bail!("this build has no GPU support; build one with `--features cuda`")
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let Options { network: file, out, .. } = &options;
    let network =
        Network::open(file).with_context(|| format!("cannot read the network {file:?}"))?;
    let is_on_gpu = options.backend == Backend::Cuda;
    ensure!(is_on_gpu || options.device.is_none(), "--device goes with --backend cuda");
    let gpu = is_on_gpu.then(|| open_gpu(options.device.unwrap_or(0), &network)).transpose()?;
    fs::create_dir_all(out).with_context(|| format!("cannot make the folder {out:?}"))?;
    let teacher = network.name().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let shards = (0..options.shards).zip(options.sizes.iter().cycle()).map(|(index, &size)| {
        let name = format!("{teacher}.seed-{}.{index:06}.{size}x{size}.shard", options.seed);
        (index, size, out.join(name))
    });
    let missing = Vec::from_iter(shards.filter(|(.., path)| !path.exists()));

    let bar = ProgressBar::new(missing.len() as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} shards, {eta} to go")?);
    bar.tick();
    let usual =
        thread::available_parallelism()?.get() * if is_on_gpu { GPU_THREADS_PER_CORE } else { 1 };
    let threads = options.threads.map_or(usual, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    // In order, so that a run which is cut short has the sizes in their proportions.
    let positions = missing.iter().par_bridge().map(|(index, size, path)| {
        let mut rng = Rng::with_seed(u64::from(options.seed) << 32 | u64::from(*index));
        let wanted = (options.points as usize).div_ceil(size.area());
        let mut session = gpu.clone().map_or_else(|| Session::new(&network), Session::on_device);
        let shard = self_play::label(&mut session, *size, wanted, &mut rng)?;
        shard.save(path).with_context(|| format!("cannot write {path:?}"))?;
        bar.inc(1);
        anyhow::Ok(shard.positions())
    });
    let positions = positions.sum::<anyhow::Result<usize>>()?;
    bar.finish_and_clear();
    let kept = options.shards as usize - missing.len();
    eprintln!("labelled {positions} positions in {} shards, and kept {kept} shards", missing.len());
    Ok(())
}
